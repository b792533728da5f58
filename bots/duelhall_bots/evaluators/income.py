"""The evaluator that `greedy` uses in Token Battle."""

import cython

from duelhall_games.state import Evaluator, State
from duelhall_games.token_battle.state import TokenBattleState


class IncomeGap(Evaluator):
    """Scores a state as the seat's income less the other seat's."""

    def value(self, state: State, seat: cython.int) -> cython.double:
        game: TokenBattleState = state  # type: ignore[assignment]
        return game.board.income(seat) - game.board.income(1 - seat)
