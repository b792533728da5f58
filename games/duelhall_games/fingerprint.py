"""A fast hash with which compiled states compute `State.key`."""

import cython

_MASK_64 = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_MULTIPLIER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class Fingerprint:
    """A 64-bit hash of the numbers added, in their order."""

    def __init__(self) -> None:
        self.key = _MULTIPLIER

    def add(self, number: cython.ulonglong) -> None:
        # The mask does nothing in C, and makes Python's integers wrap the same way.
        mixed: cython.ulonglong = ((self.key ^ number) * _MULTIPLIER) & _MASK_64
        self.key = mixed ^ (mixed >> 29)
