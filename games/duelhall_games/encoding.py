"""The interface for turning a game into arrays of numbers, for machine learning."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from duelhall_games.values import Json


class Encoding(ABC):
    """Maps a seat's view to an observation tensor, and moves to numbered actions.

    It receives only what a bot is told, so an observation cannot hold a secret. Trained policies
    depend on the meaning of each number, so that must never change.
    """

    shape: tuple[int, ...]
    """The shape of an observation."""

    actions: int
    """The number of actions. They are numbered from 0."""

    def for_seats(self, count: int) -> "Encoding":
        """Return the encoding for a match of `count` seats, which by default is this one.

        Override this if the shape depends on the number of seats.
        """
        return self

    @abstractmethod
    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        """Return the seat's observation as numbers from 0 to 1, in row-major order.

        `begun` holds the actions taken so far in a move that needs several.
        """

    @abstractmethod
    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        """Return the actions that make up a move, which is usually just one.

        No legal move's actions may be a prefix of another legal move's.
        """


def seats_from(seat: int, count: int) -> list[int]:
    """Return all `count` seats in turn order, beginning with `seat`."""
    return [*range(seat, count), *range(seat)]


def squash(number: int, half: int) -> float:
    """Map any count into the range from 0 to 1, without clipping. `half` maps to 0.5."""
    return number / (number + half)
