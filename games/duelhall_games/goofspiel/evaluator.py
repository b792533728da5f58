"""The default evaluator of Goofspiel."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import ClassVar

from duelhall_games.goofspiel.state import GoofspielState
from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State


class GoofspielEvaluator(Evaluator):
    """Projects a seat's final lead over its mean rival, and divides it by its uncertainty."""

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "points": Parameter(1.0, "a point that has been won"),
        "cards": Parameter(1.0, "a point that the hand is expected to win"),
    }

    def value(self, state: State, seat: int) -> float:
        assert isinstance(state, GoofspielState)
        prizes = sorted([state.prize or 0, *state.prizes])
        projected = [0.0] * len(state.hands)
        for each in state.movers():
            projected[each] = self.parameters["points"] * state.points[each]
            projected[each] += self.parameters["cards"] * _expected_winnings(state, each, prizes)
        lead = projected[seat] - (sum(projected) - projected[seat]) / (len(projected) - 1)
        # The uncertainty grows with the root of the sum of the squared prizes.
        return 2 * lead / math.hypot(1, *prizes)


def _expected_winnings(state: GoofspielState, seat: int, prizes: list[int]) -> float:
    """Return what a seat wins by pairing its cards with the sorted prizes, against random bids."""
    expected: list[float] = list(prizes)
    for rival in state.movers():
        if rival != seat:
            expected = [
                worth * bisect_left(state.hands[rival], card) / len(prizes)
                for worth, card in zip(expected, state.hands[seat], strict=False)
            ]
    return sum(expected)
