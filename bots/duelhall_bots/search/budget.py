"""The limit on the work of a search."""

from time import perf_counter

import cython

# The number of nodes between readings of the clock adapts to keep them about this far apart.
CLOCK_CHECK_INTERVAL_S = cython.declare(cython.double, 1e-4)


class Budget:
    """A limit in seconds or, if `nodes` is given, in nodes, which makes a search repeatable."""

    def __init__(self, seconds: float, nodes: int | None = None) -> None:
        self.nodes = 0
        self.spent = False
        self._counts_nodes = nodes is not None
        self._limit = seconds if nodes is None else nodes
        self._started_at = self._checked_at = perf_counter()
        self._stride = self._next_check = 1

    def count(self, nodes: cython.Py_ssize_t) -> None:
        """Record that this many nodes were visited, and update `spent` from time to time."""
        self.nodes += nodes
        if self.nodes < self._next_check:
            return
        if not self._counts_nodes:
            now: cython.double = perf_counter()
            is_early: cython.bint = now - self._checked_at < CLOCK_CHECK_INTERVAL_S
            self._stride = 2 * self._stride if is_early else self._stride // 2
            self._stride = min(max(self._stride, 1), 256)
            self._checked_at = now
        self._next_check = self.nodes + self._stride
        self.spent = self.fraction_used() >= 1

    def fraction_used(self) -> cython.double:
        """Return how much of the budget is used, from 0 to 1."""
        used: cython.double = (
            self.nodes if self._counts_nodes else perf_counter() - self._started_at
        )
        return 1.0 if used >= self._limit else used / self._limit
