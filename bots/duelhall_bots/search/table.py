"""The transposition table: what a search has learned of states that it may meet again."""

from array import array

import cython

MOST_SLOTS = 1 << 15
ENDLESS = cython.declare(cython.double, float("inf"))


class Table:
    """A state's best move serves any depth; its bounds only the same depth and turn.

    A deeper value would be a better one, but then the table would change what a search returns.
    """

    def __init__(self, nodes: int | None = None) -> None:
        """For a search of few `nodes` it is small, as clearing it would take longer than that."""
        slots = MOST_SLOTS if nodes is None else min(MOST_SLOTS, 1 << nodes.bit_length())
        self._mask = slots - 1
        self._keys = array("Q", bytes(8 * slots))
        self._horizons = array("q", bytes(8 * slots))
        self._moves = array("q", bytes(8 * slots))
        self._floors = array("d", bytes(8 * slots))
        self._ceilings = array("d", bytes(8 * slots))
        self.move, self.floor, self.ceiling = -1, -ENDLESS, ENDLESS

    def recall(self, key: cython.ulonglong, horizon: cython.Py_ssize_t) -> None:
        """Sets `move`, `floor` and `ceiling` to what is known, which may be nothing."""
        slot: cython.int = key & self._mask
        self.move, self.floor, self.ceiling = -1, -ENDLESS, ENDLESS
        if key != 0 and self._keys[slot] == key:
            self.move = self._moves[slot]
            if self._horizons[slot] == horizon:
                self.floor, self.ceiling = self._floors[slot], self._ceilings[slot]

    def store(
        self,
        key: cython.ulonglong,
        horizon: cython.Py_ssize_t,
        move: cython.int,
        floor: cython.double,
        ceiling: cython.double,
    ) -> None:
        slot: cython.int = key & self._mask
        self._keys[slot], self._horizons[slot], self._moves[slot] = key, horizon, move
        self._floors[slot], self._ceilings[slot] = floor, ceiling
