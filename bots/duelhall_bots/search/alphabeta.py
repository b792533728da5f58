"""Alpha-beta search on one fully known state.

It follows `to_move` and does not alternate seats, because a player may move twice in a row.
"""

from typing import NamedTuple

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.ordering import MoveOrdering
from duelhall_bots.search.outcome import OutcomeEvaluator, is_decisive
from duelhall_bots.search.transposition import TranspositionTable
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

INFINITY = cython.declare(cython.double, float("inf"))

# Just above the leaves, the table and a full ordering cost more than they save.
TABLE_DEPTH = cython.declare(cython.int, 2)
ORDERED_NEAR_LEAVES = cython.declare(cython.int, 4)


class SearchResult(NamedTuple):
    """The best move found, its value for the mover, and the last depth that was completed."""

    move: int
    value: float
    depth: int


class OutOfBudgetError(Exception):
    """Unwinds the search when its budget is spent."""


class AlphaBeta:
    """Iterative-deepening alpha-beta, with move ordering and a transposition table.

    An instance serves one game only, because it reuses scratch states. `hit_depth_limit` says
    whether the last pass scored any non-terminal state, so that a deeper pass could differ.
    """

    def __init__(self, evaluator: Evaluator, chance: Chance, nodes: int | None = None) -> None:
        self._evaluator = OutcomeEvaluator(evaluator)
        self._chance = chance
        self._table = TranspositionTable(nodes)
        self._ordering = MoveOrdering()
        self._scratch_states: list[State] = []
        self.budget = Budget(INFINITY)
        self.hit_depth_limit = False

    def search(self, state: State, seconds: float, max_depth: int) -> SearchResult:
        """Search all the legal moves for at most `seconds`."""
        return self.deepen(state, state.moves(), Budget(seconds), max_depth)

    def deepen(
        self, state: State, moves: list[int], budget: Budget, max_depth: int
    ) -> SearchResult:
        """Search ever deeper until the budget is spent or the outcome is known.

        Depth 1 is always completed. `moves` is reordered in place.
        """
        self.budget = budget
        result = SearchResult(moves[0], -INFINITY, 0)
        for depth in range(1, max_depth + 1):
            values = self.values(state, moves, depth, 0)
            if values:
                # The last pass's best comes first, so even a part of a pass improves on it.
                best = values.index(max(values))
                result = SearchResult(moves[best], values[best], depth - (len(values) < len(moves)))
            if self.budget.spent or is_decisive(result.value) or not self.hit_depth_limit:
                break
            # The sort is stable, so a move whose bound merely equals the best stays behind it.
            moves.sort(key=dict(zip(moves, values, strict=True)).__getitem__, reverse=True)
        return result

    def values(
        self, state: State, moves: list[int], depth: cython.int, margin: cython.double
    ) -> list[float]:
        """Return the value of each move at `depth`, or of the first few if the budget runs out.

        A move that is `margin` or more below an earlier one gets only an upper bound.
        """
        self._seat = state.to_move
        self._may_stop = depth > 1
        self.hit_depth_limit = False
        values: list[float] = []
        best: cython.double = -INFINITY
        move: cython.int
        try:
            for move in moves:
                after: State = self._child(state, move, 0)
                value: cython.double = self._value(after, depth - 1, 1, best - margin, INFINITY)
                best = max(best, value)
                values.append(value)
        except OutOfBudgetError:
            pass
        return values

    def _child(self, state: State, move: cython.int, ply: cython.int) -> State:
        """Return the state after a move, in the scratch state of this ply."""
        if ply == len(self._scratch_states):
            self._scratch_states.append(state.copy())
        after: State = state.copy_over(self._scratch_states[ply])
        after.play(move, self._chance, None)
        return after

    def _value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        """Return the state's value for the searching seat, from the table if it is there."""
        self.budget.count(1)
        if self.budget.spent and self._may_stop:
            raise OutOfBudgetError
        if state.result is not None or (depth <= 0 and state.is_quiet()):
            self.hit_depth_limit |= state.result is None
            return self._evaluator.value(state, self._seat)
        if depth < TABLE_DEPTH:
            return self._best_value(state, depth, ply, alpha, beta, -1)
        key: cython.ulonglong = state.key()
        horizon: cython.Py_ssize_t = (state.turn * 1024 + depth) * 2 + self._seat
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
        moves: list[int] = state.moves()
        place: cython.int
        for place in range(len(moves)):
            if place < ORDERED_NEAR_LEAVES or depth >= TABLE_DEPTH:
                self._ordering.bring_forward(moves, place, table_move, ply, state.to_move)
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
                    self._ordering.record_cutoff(move, depth, ply, state.to_move)
                    break
        self._best_move = best_move
        return best
