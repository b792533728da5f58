"""The evaluator that `greedy` uses in Token Battle."""

import cython

from duelhall_bots.search.steps import TWO_SEATS, Seating
from duelhall_games.state import Evaluator, State
from duelhall_games.token_battle.state import TokenBattleState


class IncomeGap(Evaluator):
    """Scores a state as the seat's income less the mean income of the rivals that still play."""

    def __init__(self, seating: Seating = TWO_SEATS) -> None:
        super().__init__()
        playing = seating.playing
        self._playing, self._count = (playing + [0] * 8)[:8], len(playing)

    def value(self, state: State, seat: cython.int) -> cython.double:
        game: TokenBattleState = state  # type: ignore[assignment]
        rivals: cython.double = 0
        index: cython.int
        for index in range(self._count):
            if self._playing[index] != seat:
                rivals += game.board.income(self._playing[index])
        return game.board.income(seat) - rivals / max(1, self._count - 1)
