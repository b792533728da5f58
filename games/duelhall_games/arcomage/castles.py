"""Both players' stats in Arcomage, and the victory conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import cython

from duelhall_games.arcomage import constants
from duelhall_games.values import Json, Result

TOWER = cython.declare(cython.int, constants.STATS.index("tower"))
WALL = cython.declare(cython.int, constants.STATS.index("wall"))
QUARRY = cython.declare(cython.int, constants.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, constants.STATS.index("bricks"))


@cython.cfunc
@cython.inline
def _slot(seat: cython.int, stat: cython.int) -> cython.int:
    """Return a stat's index in the array, checking it because Cython does not."""
    if not (0 <= seat < 2 and 0 <= stat < 8):
        raise IndexError((seat, stat))
    return seat * 8 + stat


class Tavern:
    """The setting of a match: the stats that both players start with, and the goals."""

    def __init__(
        self, start: Sequence[int], win_tower: int, win_resources: int, needs_all: bool
    ) -> None:
        self.start = tuple(start)
        self.win_tower = win_tower
        self.win_resources = win_resources
        self.needs_all = needs_all


class Castles:
    """The eight stats of each player: tower, wall, three generators and three stocks."""

    if TYPE_CHECKING:
        events: list[Json] | None  # The events of the move in progress, if they are wanted.

    def __init__(self, tavern: Tavern, first: Sequence[int], second: Sequence[int]) -> None:
        self.tavern = tavern
        self._numbers = [*first, *second]
        self.events = None

    def copy(self) -> Castles:
        clone: Castles = Castles.__new__(Castles)
        if not cython.compiled:
            clone._numbers, clone.events = [], None
        clone.copy_from(self)
        return clone

    def copy_from(self, other: Castles) -> None:
        self.tavern = other.tavern
        self._numbers[:] = other._numbers

    def numbers(self, seat: cython.int) -> dict[str, int]:
        """Return the seat's stats by name."""
        return {name: self.get(seat, stat) for stat, name in enumerate(constants.STATS)}

    def gains_since(self, before: Castles) -> tuple[int, ...]:
        """Return how much each stat has risen since `before`, seat 0's first."""
        return tuple([self._numbers[slot] - before._numbers[slot] for slot in range(16)])

    def get(self, seat: cython.int, stat: cython.int) -> cython.Py_ssize_t:
        return self._numbers[_slot(seat, stat)]

    def set(self, seat: cython.int, stat: cython.int, value: cython.Py_ssize_t, cause: str) -> None:
        """Set a stat, no lower than its minimum, and record any change as a `cause` event."""
        floor: cython.int = 1 if QUARRY <= stat < BRICKS else 0
        before: cython.Py_ssize_t = self.get(seat, stat)
        value = max(value, floor)
        self._numbers[_slot(seat, stat)] = value
        if self.events is not None and value != before:
            self.events.append(
                {
                    "type": cause,
                    "seat": seat,
                    "stat": constants.STATS[stat],
                    "change": value - before,
                    "value": value,
                }
            )

    def add(
        self, seat: cython.int, stat: cython.int, amount: cython.Py_ssize_t, cause: str
    ) -> None:
        self.set(seat, stat, self.get(seat, stat) + amount, cause)

    def damage(self, seat: cython.int, amount: cython.Py_ssize_t) -> None:
        absorbed: cython.Py_ssize_t = min(amount, self.get(seat, WALL))
        self.add(seat, WALL, -absorbed, "damage")
        self.add(seat, TOWER, absorbed - amount, "damage")

    def produce(self, seat: cython.int) -> None:
        """Add each of the seat's generators to its stock."""
        kind: cython.int
        for kind in range(3):
            self.add(seat, BRICKS + kind, self.get(seat, QUARRY + kind), "produce")

    def progress(self, seat: cython.int) -> dict[str, int]:
        """Return the seat's progress towards each victory in whole percent, where 100 wins."""
        goal, tower = self.tavern.win_resources, self.tavern.win_tower
        stocks = [min(goal, self.get(seat, BRICKS + kind)) for kind in range(3)]
        hoard = sum(stocks) if self.tavern.needs_all else 3 * max(stocks)
        return {
            "tower": 100 * min(tower, self.get(seat, TOWER)) // tower,
            "destruction": 100 * max(0, tower - self.get(1 - seat, TOWER)) // tower,
            "resources": 100 * hoard // (3 * goal),
        }

    def outcome(self) -> Result | None:
        """Return the result if a victory condition is met. If both seats meet one, it is a draw."""
        first = self._victory(0)
        second = self._victory(1)
        if first is None:
            return None if second is None else Result(1, second)
        return Result(0, first) if second is None else Result(None, "simultaneous")

    def _victory(self, seat: cython.int) -> str | None:
        if self.get(1 - seat, TOWER) == 0:
            return "destruction"
        if self.get(seat, TOWER) >= self.tavern.win_tower:
            return "tower"
        full: cython.int = 0
        kind: cython.int
        for kind in range(3):
            full += self.get(seat, BRICKS + kind) >= self.tavern.win_resources
        return "resources" if full >= (3 if self.tavern.needs_all else 1) else None
