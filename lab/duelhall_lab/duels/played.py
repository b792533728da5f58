"""The record of one finished game of a duel."""

from dataclasses import dataclass

from duelhall.faults import Fault
from duelhall_games import Replay, Result


@dataclass(frozen=True)
class Played:
    """A finished game of a duel. Lists are by seat."""

    number: int
    """The game's number, from 0. Each deal is played once for each bot, in a row."""

    replay: Replay
    result: Result
    ranks: list[int]
    seconds: list[list[float]]
    """The time that each of a seat's moves took."""

    faults: list[list[Fault]]

    @property
    def winning_side(self) -> int | None:
        """The side of the only bot that came first, or None. Sides count the bots as named."""
        return None if self.result.winner is None else self.sides[self.result.winner]

    @property
    def sides(self) -> list[int]:
        """The side of the bot in each seat."""
        return sides_by_seat(self.number, len(self.ranks))


def sides_by_seat(number: int, count: int) -> list[int]:
    """Return the side in each seat of a game. From game to game, every bot moves one seat on."""
    return [(seat - number) % count for seat in range(count)]
