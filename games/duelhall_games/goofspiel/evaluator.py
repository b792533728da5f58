"""The default evaluator of Goofspiel."""

import math
from collections.abc import Mapping
from typing import ClassVar

from duelhall_games.goofspiel.state import GoofspielState
from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State


class GoofspielEvaluator(Evaluator):
    """Projects a seat's final lead over its mean rival, and divides it by its uncertainty."""

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "points": Parameter(1.0, "a point that has been won"),
        "cards": Parameter(1.0, "a point of value in the hand, when the mean prize left is 7"),
    }

    def value(self, state: State, seat: int) -> float:
        assert isinstance(state, GoofspielState)
        prizes = [state.prize or 0, *state.prizes]
        per_card = self.parameters["cards"] * sum(prizes) / len(prizes) / 7
        projected = [
            0 if each in state.withdrawn else self.parameters["points"] * won + per_card * sum(hand)
            for each, (won, hand) in enumerate(zip(state.points, state.hands, strict=True))
        ]
        lead = projected[seat] - (sum(projected) - projected[seat]) / (len(projected) - 1)
        return lead / math.hypot(1, *prizes) * 2
