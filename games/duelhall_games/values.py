"""Small values that every game shares."""

from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]
"""A JSON object: a position, a view, an event or a rules document."""


class Result(NamedTuple):
    """How a game ended."""

    winner: int | None
    """The winning seat, or None for a draw."""

    reason: str
    """A short id of the ending, such as `line`, which the game's guide puts into words."""
