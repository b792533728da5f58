"""Alpha-beta search on one fully known state.

With more than two seats it is the paranoid search: all the rivals play against the searching seat.
"""

import cython

from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.ordering import MoveOrdering
from duelhall_bots.search.steps import TWO_SEATS, Seating
from duelhall_bots.search.transposition import TranspositionTable
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

INFINITY = cython.declare(cython.double, float("inf"))

# Just above the leaves, the table and a full ordering cost more than they save.
TABLE_DEPTH = cython.declare(cython.int, 2)
ORDERED_NEAR_LEAVES = cython.declare(cython.int, 4)


class AlphaBeta(DeepeningSearch):
    """Iterative-deepening alpha-beta, with move ordering and a transposition table."""

    def __init__(
        self,
        evaluator: Evaluator,
        chance: Chance,
        nodes: int | None = None,
        seating: Seating = TWO_SEATS,
    ) -> None:
        super().__init__(evaluator, chance, seating)
        self._table = TranspositionTable(nodes)
        self._ordering = MoveOrdering()

    def _value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        """Return the state's value for the searching seat, from the table if it is there."""
        if self._visit_is_leaf(state, depth):
            return self.evaluator.value(state, self._seat)
        if depth < TABLE_DEPTH:
            return self._best_value(state, depth, ply, alpha, beta, -1)
        key: cython.ulonglong = state.key()
        horizon: cython.Py_ssize_t = (state.turn * 1024 + depth) * 8 + self._seat
        self._table.probe(key, horizon)
        lower: cython.double = self._table.lower
        upper: cython.double = self._table.upper
        if lower >= beta or upper <= alpha or lower == upper:
            return lower if lower >= beta else upper
        value: cython.double = self._best_value(state, depth, ply, alpha, beta, self._table.move)
        if key != 0:
            lower = value if value > alpha else -INFINITY
            upper = value if value < beta else INFINITY
            self._table.store(key, horizon, self._best_move, lower, upper)
        return value

    def _best_value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
        table_move: cython.int,
    ) -> cython.double:
        """Return the value of the mover's best move, and store that move in `_best_move`."""
        ours: cython.bint = state.to_move == self._seat
        best: cython.double = -INFINITY if ours else INFINITY
        best_move: cython.int = -1
        moves: list[int] = self._moves(state)
        place: cython.int
        for place in range(len(moves)):
            if place < ORDERED_NEAR_LEAVES or depth >= TABLE_DEPTH:
                self._ordering.bring_forward(moves, place, table_move, ply, ours)
            move: cython.int = moves[place]
            after: State = self._child(state, move, ply)
            value: cython.double = self._value(after, depth - 1, ply + 1, alpha, beta)
            if value > best if ours else value < best:
                best, best_move = value, move
                if ours:
                    alpha = max(alpha, value)
                else:
                    beta = min(beta, value)
                if alpha >= beta:
                    self._ordering.record_cutoff(move, depth, ply, ours)
                    break
        self._best_move = best_move
        return best
