"""Sources of randomness for games. A state never owns one: its caller passes one in."""

from typing import Any

import cython

_MASK_64 = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_GAMMA = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_FIRST_MIX = cython.declare(cython.ulonglong, 0xBF58476D1CE4E5B9)
_SECOND_MIX = cython.declare(cython.ulonglong, 0x94D049BB133111EB)


class Chance:
    """A stream of random numbers, from which a game draws its shuffles and dice.

    A subclass implements `below`.
    """

    def below(self, bound: cython.int) -> cython.int:
        """Return a uniformly random integer from 0 to `bound - 1`."""
        raise NotImplementedError

    def shuffle(self, items: list[Any]) -> None:
        """Shuffle the list in place.

        This is Fisher-Yates from the last item down. Stored matches depend on that exact order.
        """
        place: cython.int
        for place in range(len(items) - 1, 0, -1):
            other: cython.int = self.below(place + 1)
            items[place], items[other] = items[other], items[place]


class FastChance(Chance):
    """A fast seeded stream (SplitMix64) for search and self-play.

    It is predictable, so never deal a real match with it.
    """

    def __init__(self, seed: int) -> None:
        self._state = seed % 2**64

    def below(self, bound: cython.int) -> cython.int:
        if bound < 1:
            raise ValueError("there is nothing to choose from")
        # The masks do nothing in C, and make Python's integers wrap the same way.
        self._state = (self._state + _GAMMA) & _MASK_64
        mixed: cython.ulonglong = self._state
        mixed = ((mixed ^ (mixed >> 30)) * _FIRST_MIX) & _MASK_64
        mixed = ((mixed ^ (mixed >> 27)) * _SECOND_MIX) & _MASK_64
        return ((mixed >> 32) * bound) >> 32
