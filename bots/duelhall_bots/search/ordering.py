"""Move ordering: alpha-beta prunes most when it tries the best move first."""

from collections.abc import MutableSequence

import cython

KILLER_PLIES = cython.declare(cython.int, 64)


@cython.cfunc
@cython.inline
def _slot(move: cython.int, ours: cython.bint) -> cython.int:
    """Return a move's index in the history table, in which all the rivals share one side.

    The high bits are folded in, because a move's number may be made of bit fields.
    """
    return (((move ^ move >> 10) & 1023) << 1) + ours


class MoveOrdering:
    """Puts the transposition table's move first, then two killer moves, then goes by history."""

    def __init__(self) -> None:
        self._killers = [-1] * 128
        self._history = [0.0] * 2048

    def bring_forward(
        self,
        moves: MutableSequence[int],
        place: cython.int,
        table_move: cython.int,
        ply: cython.int,
        ours: cython.bint,
    ) -> None:
        """Swap the most promising of `moves[place:]` into `place`."""
        first: cython.int = self._killers[2 * (ply & (KILLER_PLIES - 1))]
        second: cython.int = self._killers[2 * (ply & (KILLER_PLIES - 1)) + 1]
        best: cython.int = place
        best_priority: cython.double = -1
        index: cython.int
        # The expected best move is usually present and causes a cutoff, so look for it first.
        wanted: cython.int = table_move if table_move >= 0 else first
        for index in range(len(moves) if place == 0 else 0):
            move: cython.int = moves[index]
            if move == wanted:
                moves[place], moves[index] = moves[index], moves[place]
                return
        for index in range(place, len(moves)):
            move = moves[index]
            priority: cython.double = self._history[_slot(move, ours)]
            if move == first or move == second:  # noqa: SIM109
                priority = 2e18 if move == first else 1e18
            if priority > best_priority:
                best, best_priority = index, priority
        moves[place], moves[best] = moves[best], moves[place]

    def record_cutoff(
        self, move: cython.int, depth: cython.int, ply: cython.int, ours: cython.bint
    ) -> None:
        """Remember a move that caused a cutoff, as a killer and in the history."""
        slot: cython.int = 2 * (ply & (KILLER_PLIES - 1))
        if self._killers[slot] != move:
            self._killers[slot + 1], self._killers[slot] = self._killers[slot], move
        self._history[_slot(move, ours)] += depth * depth
