"""Small values that every game shares."""

from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]
"""A JSON object: a position, a view, an event or a rules document."""


class Seats(NamedTuple):
    """How many players a game can seat, from 2 to 8."""

    least: int
    most: int

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


class Result(NamedTuple):
    """How a game ended."""

    winner: int | None
    """The only seat that came first, or None. `State.ranks` may rank the others."""

    reason: str
    """A short id of the ending, such as `line`, which the game's guide puts into words."""
