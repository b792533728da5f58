"""Alpha-beta search that follows only the most promising moves, for a game of two seats.

It suits a good but slow evaluator and many moves. A quick evaluator makes a shortlist of a state's
moves, and the good one picks a few of those. So the search may overlook a move.
"""

from collections.abc import Sequence

import cython

from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.steps import TWO_SEATS
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

INFINITY = cython.declare(cython.double, float("inf"))

SHORTLIST = cython.declare(cython.int, 16)
BEAM = cython.declare(cython.int, 4)


class BeamSearch(DeepeningSearch):
    def __init__(self, evaluator: Evaluator, quick_evaluator: Evaluator, chance: Chance) -> None:
        super().__init__(evaluator, chance, TWO_SEATS)
        self._quick_evaluator = OutcomeEvaluator(quick_evaluator)
        self._killers = [-1] * 128  # By ply and side, the move that was best there last.
        # Scratch space of `_best_moves`, with one place more than a shortlist.
        self._ranked_moves, self._ranked_values = [0] * 17, [0.0] * 17

    def _value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        if self._visit_is_leaf(state, depth):
            return self.evaluator.value(state, self._seat)
        ours: cython.bint = state.to_move == self._seat
        slot: cython.int = 2 * (ply & 63) + ours
        killer: cython.int = self._killers[slot]
        best: cython.double = -INFINITY if ours else INFINITY
        moves: list[int] = self._moves(state)
        # The killer often causes a cutoff, and the other moves then need no ranking.
        stage: cython.int
        for stage in range(killer not in moves, 2):
            batch: list[int] = self._candidates(state, moves, depth, ply) if stage else [killer]
            move: cython.int
            for move in batch:
                if stage and move == killer:
                    continue
                after: State = self._child(state, move, ply)
                value: cython.double = self._value(after, depth - 1, ply + 1, alpha, beta)
                if value > best if ours else value < best:
                    best, self._killers[slot] = value, move
                    if ours:
                        alpha = max(alpha, value)
                    else:
                        beta = min(beta, value)
                    if alpha >= beta:
                        return best
        return best

    def _candidates(
        self, state: State, moves: Sequence[int], depth: cython.int, ply: cython.int
    ) -> list[int]:
        """Return the moves to search, best first. Just above the leaves, ranking is searching."""
        shortlist = self._best_moves(state, moves, ply, self._quick_evaluator, SHORTLIST)
        if depth <= 1:
            return shortlist
        return self._best_moves(state, shortlist, ply, self.evaluator, BEAM)

    def _best_moves(
        self,
        state: State,
        moves: Sequence[int],
        ply: cython.int,
        evaluator: OutcomeEvaluator,
        count: cython.int,
    ) -> list[int]:
        """Return up to `count` moves after which the evaluator likes the mover's side most."""
        self.budget.count(len(moves))
        kept: cython.int = 0
        move: cython.int
        for move in moves:
            value: cython.double = evaluator.value(self._child(state, move, ply), state.to_move)
            place: cython.int = kept
            while place > 0 and self._ranked_values[place - 1] < value:
                self._ranked_moves[place] = self._ranked_moves[place - 1]
                self._ranked_values[place] = self._ranked_values[place - 1]
                place -= 1
            self._ranked_moves[place], self._ranked_values[place] = move, value
            kept = min(kept + 1, count)
        return [self._ranked_moves[index] for index in range(kept)]
