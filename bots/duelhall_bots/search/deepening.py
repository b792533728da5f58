"""Iterative deepening, which `AlphaBeta` and `MaxN` share.

They follow `to_move` and do not alternate seats, because a player may move twice in a row. They
look no further than the first simultaneous step, where the evaluator judges the state.
"""

from typing import NamedTuple

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.outcome import OutcomeEvaluator, is_decisive
from duelhall_bots.search.steps import Seating, expected_moves
from duelhall_games.chance import Chance
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import Evaluator, State

INFINITY = cython.declare(cython.double, float("inf"))


class SearchResult(NamedTuple):
    """The best move found, its value for the mover, and the last depth that was completed."""

    move: int
    value: float
    depth: int
    shallower_value: float | None = None
    """The value that the pass before found, if there was one."""


class OutOfBudgetError(Exception):
    """Unwinds the search when its budget is spent."""


class DeepeningSearch:
    """A depth-first search of one fully known state, repeated ever deeper.

    An instance serves one game only, because it reuses scratch states. `hit_depth_limit` says
    whether the last pass stopped any line for its depth, so that a deeper pass could differ.
    """

    def __init__(self, evaluator: Evaluator, chance: Chance, seating: Seating) -> None:
        self.evaluator = OutcomeEvaluator(evaluator, seating)
        self._chance = chance
        self._seating = seating
        self._out_seats = sum([1 << seat for seat in seating.out])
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
                completed = depth - (len(values) < len(moves))
                shallower = result.value if depth > 1 else None
                result = SearchResult(moves[best], values[best], completed, shallower)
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
        self._may_be_simultaneous = isinstance(state, SimultaneousState)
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
        """Return the state's value for the searching seat, or a bound if outside the window."""
        raise NotImplementedError

    def _visit_is_leaf(self, state: State, depth: cython.int) -> cython.bint:
        """Count a node against the budget, and return whether the search stops there."""
        self.budget.count(1)
        if self.budget.spent and self._may_stop:
            raise OutOfBudgetError
        if state.result is not None or (self._may_be_simultaneous and len(state.movers()) > 1):
            return True
        if depth <= 0 and state.is_quiet():
            self.hit_depth_limit = True
            return True
        return False

    def _moves(self, state: State) -> list[int]:
        if self._out_seats >> state.to_move & 1:
            return expected_moves(state, state.to_move, self._seating, self._chance)
        return state.moves()
