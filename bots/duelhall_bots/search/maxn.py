"""Max-n search on one fully known state: each seat makes the move that is best for itself."""

import cython

from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.steps import TWO_SEATS, Seating
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State


class MaxN(DeepeningSearch):
    """Iterative-deepening max-n. It can prune nothing, so it sees less far than `AlphaBeta`."""

    def __init__(self, evaluator: Evaluator, chance: Chance, seating: Seating = TWO_SEATS) -> None:
        super().__init__(evaluator, chance, seating)
        self._best_leaves: list[State] = []

    def _value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        return self.evaluator.value(self._leaf(state, depth, ply), self._seat)

    def _leaf(self, state: State, depth: cython.int, ply: cython.int) -> State:
        """Return the state that best play leads to, valid until the next call at this ply.

        Passing a state up, and not a value for each seat, evaluates most leaves only once.
        """
        if self._visit_is_leaf(state, depth):
            return state
        while ply >= len(self._best_leaves):
            self._best_leaves.append(state.copy())
        best: cython.double = -1e18
        move: cython.int
        for move in self._moves(state):
            leaf: State = self._leaf(self._child(state, move, ply), depth - 1, ply + 1)
            value: cython.double = self.evaluator.value(leaf, state.to_move)
            if value > best:
                best = value
                self._best_leaves[ply] = leaf.copy_over(self._best_leaves[ply])
        return self._best_leaves[ply]
