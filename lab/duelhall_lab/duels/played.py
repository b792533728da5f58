"""The record of one finished game of a duel."""

from dataclasses import dataclass

from duelhall.faults import Fault
from duelhall_games import Replay, Result


@dataclass(frozen=True)
class Played:
    """A finished game of a duel. Lists of two are by seat."""

    number: int
    """The game's number, from 0. Games 2k and 2k + 1 are a pair, with one deal."""

    replay: Replay
    result: Result
    seconds: list[list[float]]
    """The time that each of a seat's moves took."""

    faults: list[list[Fault]]

    @property
    def winning_side(self) -> int | None:
        """0 if the bot that was named first won, 1 if the second did, and None for a draw."""
        return None if self.result.winner is None else swap(self.number, self.result.winner)


def swap(number: int, seat_or_side: int) -> int:
    """Return the side in a seat, or the seat of a side. The bots change seats in odd games."""
    return seat_or_side ^ (number % 2)
