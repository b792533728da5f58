"""The default evaluator of rock-paper-scissors."""

import math
from typing import ClassVar

from duelhall_games.rock_paper_scissors.state import RockPaperScissorsState
from duelhall_games.state import Evaluator, State

_VARIANCE_OF_A_ROUND = 2 / 3


class RockPaperScissorsEvaluator(Evaluator):
    """Scores a seat's lead in standard deviations of what the remaining rounds add by chance."""

    LEAD: ClassVar[float] = 0.674  # The upper quartile of the normal distribution.

    def value(self, state: State, seat: int) -> float:
        assert isinstance(state, RockPaperScissorsState)
        lead = state.wins[seat] - state.wins[1 - seat]
        return lead / math.sqrt(_VARIANCE_OF_A_ROUND * max(state.rounds - state.turn, 1))
