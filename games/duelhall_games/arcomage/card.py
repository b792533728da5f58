"""An Arcomage card, and the actions that its effect is made of.

A `side` is 0 for the mover and 1 for the enemy, so its seat is `mover ^ side`.
"""

from collections.abc import Sequence

import cython

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.typical_effect import TypicalEffect

WALL = cython.declare(cython.int, constants.STATS.index("wall"))


class Operand:
    """A value that an effect reads: one side's stat or, without a `stat`, a constant."""

    def __init__(self, side: int = 0, stat: int = -1, constant: int = 0) -> None:
        self._side = side
        self._stat = stat
        self._constant = constant

    def read(self, castles: Castles, mover: cython.int) -> cython.Py_ssize_t:
        return self._constant if self._stat < 0 else castles.get(mover ^ self._side, self._stat)


class Action:
    """One step of a card's effect."""

    def act(self, castles: Castles, mover: cython.int) -> None:
        raise NotImplementedError


class Change(Action):
    """Adds an amount, which may be negative, to one stat."""

    def __init__(self, side: int, stat: int, amount: int) -> None:
        self._side = side
        self._stat = stat
        self._amount = amount

    def act(self, castles: Castles, mover: cython.int) -> None:
        castles.add(mover ^ self._side, self._stat, self._amount, "effect")


class Damage(Action):
    """Deals damage to a side's wall, and what is left of it to the tower."""

    def __init__(self, side: int, amount: int) -> None:
        self._side = side
        self._amount = amount

    def act(self, castles: Castles, mover: cython.int) -> None:
        castles.damage(mover ^ self._side, self._amount)


class Copy(Action):
    """Sets a stat to the value of an operand."""

    def __init__(self, side: int, stat: int, source: Operand) -> None:
        self._side = side
        self._stat = stat
        self._source = source

    def act(self, castles: Castles, mover: cython.int) -> None:
        castles.set(mover ^ self._side, self._stat, self._source.read(castles, mover), "effect")


class SwapWalls(Action):
    def act(self, castles: Castles, mover: cython.int) -> None:
        own: cython.Py_ssize_t = castles.get(mover, WALL)
        castles.set(mover, WALL, castles.get(1 - mover, WALL), "effect")
        castles.set(1 - mover, WALL, own, "effect")


class Branch(Action):
    """Compares two operands, and runs one of two lists of actions."""

    def __init__(
        self,
        left: Operand,
        comparison: str,
        right: Operand,
        then: Sequence[Action],
        otherwise: Sequence[Action],
    ) -> None:
        self._left = left
        self._right = right
        self._if_less = "<" in comparison
        self._if_equal = "=" in comparison
        self._if_greater = ">" in comparison
        self._then = tuple(then)
        self._otherwise = tuple(otherwise)

    def act(self, castles: Castles, mover: cython.int) -> None:
        gap: cython.Py_ssize_t = self._left.read(castles, mover) - self._right.read(castles, mover)
        holds: cython.bint = (
            self._if_less if gap < 0 else self._if_greater if gap > 0 else self._if_equal
        )
        action: Action
        for action in self._then if holds else self._otherwise:
            action.act(castles, mover)


class Card:
    """One kind of card. `number` is its index in the pool.

    `resource` and `generator` are the indexes in `STATS` of what pays for it and what produces
    that.
    """

    def __init__(
        self,
        number: int,
        card_id: str,
        resource: str,
        cost: int,
        actions: Sequence[Action],
        *,
        again: bool,
        discard_again: bool,
        discardable: bool,
    ) -> None:
        self.number = number
        self.id = card_id
        self.resource = constants.STATS.index(resource)
        self.generator = self.resource - len(constants.GENERATORS)
        self.cost = cost
        self._actions = tuple(actions)
        self.again = again
        self.discard_again = discard_again
        self.moves_again = again or discard_again
        self.discardable = discardable
        self.typical = TypicalEffect(self.act)

    def act(self, castles: Castles, mover: cython.int) -> None:
        """Apply the effect without paying the cost."""
        action: Action
        for action in self._actions:
            action.act(castles, mover)

    def play(self, castles: Castles, mover: cython.int) -> None:
        """Pay as much of the cost as the stock covers, and then apply the effect."""
        castles.add(mover, self.resource, -self.cost, "pay")
        self.act(castles, mover)

    def shortfall(self, castles: Castles, seat: cython.int) -> cython.Py_ssize_t:
        """Return the part of the cost that the seat's stock does not cover."""
        return max(0, self.cost - castles.get(seat, self.resource))

    def turns_to_afford(self, castles: Castles, seat: cython.int) -> cython.double:
        """Return the turns of production until the seat can afford the card, not rounded."""
        missing: cython.double = self.shortfall(castles, seat)
        return missing / max(1, castles.get(seat, self.generator))
