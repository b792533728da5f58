# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""`Features`: the inputs of a value network, which a search reads straight from a state.

An `Encoding` serves the same end for any game, but it goes through JSON and is far slower.
"""

from array import array
from collections.abc import Sequence
from typing import TypeAlias

import cython

from duelhall_games.state import State

Traits: TypeAlias = dict[str, float]
"""What an input means: how much it has of each of some named traits."""


class SparseVector:
    """The entries of a vector that are not 0. An index that is added twice counts twice."""

    def __init__(self, capacity: int) -> None:
        self.count = 0
        self.indexes = array("i", [0]) * capacity
        self.amounts = array("f", [0]) * capacity

    def clear(self) -> None:
        self.count = 0

    def add(self, index: cython.int, amount: cython.float) -> cython.int:
        """Append an entry. Raises `IndexError` if the vector is full."""
        if self.count >= len(self.indexes):
            raise IndexError("there are more inputs than `Features.most_active` allows")
        self.indexes[self.count] = index
        self.amounts[self.count] = amount
        self.count += 1
        return 0

    def to_bytes(self) -> tuple[bytes, bytes]:
        """Return the indexes as 32-bit integers, and the amounts as 32-bit floats."""
        return bytes(self.indexes[: self.count]), bytes(self.amounts[: self.count])


class Features:
    """Describes a state of two seats, from the side of `to_move`, as a few of many inputs.

    A network has weights for traits, and an input gets the sum of those of its own traits. Alike
    inputs share traits, and so learn from each other. A card that the network has never met is
    judged by the traits that it shares with others, such as its cost.
    """

    most_active = 256
    """The most entries that `write` adds."""

    def traits(self) -> list[Traits]:
        """Return the traits of each input. Trained networks depend on what the names mean."""
        raise NotImplementedError

    def write(self, state: State, inputs: SparseVector) -> None:
        """Add the inputs that a state has. It is never terminal."""
        raise NotImplementedError


def between_knots(name: str, number: float, knots: Sequence[float]) -> Traits:
    """Return traits with which a network can learn any broken line through the rising `knots`."""
    number = min(max(number, min(knots)), max(knots))
    place = max(1, sum([knot < number for knot in knots]))
    low, high = knots[place - 1], knots[place]
    share = (number - low) / (high - low)
    rise = (place - 1 + share) / (len(knots) - 1)
    return {f"{name} {low}": 1 - share, f"{name} {high}": share, name: 4 * rise - 2}
