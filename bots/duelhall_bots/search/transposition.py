"""The transposition table, in which a search keeps results for states that it may meet again."""

from array import array

import cython

MAX_SLOTS = 1 << 15
INFINITY = cython.declare(cython.double, float("inf"))


class TranspositionTable:
    """Stores a state's best move, and bounds on its value, by `State.key`.

    The move is reused at any depth. The bounds are reused only at the same `horizon`, which packs
    the turn, the depth and the seat. A deeper value would be better, but using it would make the
    table change what a search returns.
    """

    def __init__(self, nodes: int | None = None) -> None:
        """Size the table by `nodes`, because clearing a large one would outlast a short search."""
        slots = MAX_SLOTS if nodes is None else min(MAX_SLOTS, 1 << nodes.bit_length())
        self._mask = slots - 1
        self._keys = array("Q", bytes(8 * slots))
        self._horizons = array("q", bytes(8 * slots))
        self._moves = array("q", bytes(8 * slots))
        self._lowers = array("d", bytes(8 * slots))
        self._uppers = array("d", bytes(8 * slots))
        self.move, self.lower, self.upper = -1, -INFINITY, INFINITY

    def probe(self, key: cython.ulonglong, horizon: cython.Py_ssize_t) -> None:
        """Set `move`, `lower` and `upper` to what is stored, or to -1 and infinite bounds."""
        slot: cython.int = key & self._mask
        self.move, self.lower, self.upper = -1, -INFINITY, INFINITY
        if key != 0 and self._keys[slot] == key:
            self.move = self._moves[slot]
            if self._horizons[slot] == horizon:
                self.lower, self.upper = self._lowers[slot], self._uppers[slot]

    def store(
        self,
        key: cython.ulonglong,
        horizon: cython.Py_ssize_t,
        move: cython.int,
        lower: cython.double,
        upper: cython.double,
    ) -> None:
        slot: cython.int = key & self._mask
        self._keys[slot], self._horizons[slot], self._moves[slot] = key, horizon, move
        self._lowers[slot], self._uppers[slot] = lower, upper
