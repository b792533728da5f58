"""What is stored of a match. Restart, replay and audit all rebuild it from this."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall_games import Deck, Result
from duelhall_protocol.messages import Clock, Options

ABORTED = Result(None, "aborted")
VOID = Result(None, "void")


@dataclass(frozen=True)
class Player:
    account_id: int
    name: str
    version: str
    deck: Deck | None


@dataclass(frozen=True)
class Setup:
    id: str
    game: str
    rules: str
    options: Options
    players: tuple[Player, ...]
    seed: str = field(repr=False)
    commitment: str
    clock: Clock | None
    ladder: str | None = None
    """The ladder that the result moves, which is what makes a match rated."""

    challenge: str | None = None
    tournament: str | None = None

    @property
    def sandbox(self) -> bool:
        return len(self.players) == 1

    def seat_of(self, account_id: int | None) -> int | None:
        for seat, player in enumerate(self.players):
            if player.account_id == account_id:
                return seat
        return None


@dataclass(frozen=True)
class Move:
    turn: int
    seat: int
    move: str
    clock_ms: int | None
    """What the mover had left after the increment. No other clock changes in a move."""

    note: str | None = None


@dataclass(frozen=True)
class Ending:
    result: Result
    turns: int
    clocks: tuple[int, ...] | None
    checksum: str | None = None
    """Of the game as it was played. Another engine may show its boards if it gets the same."""

    is_void: bool = False

    @property
    def standing_result(self) -> Result:
        """The result to show, which an operator may have taken back."""
        return VOID if self.is_void else self.result


class LogAppend(NamedTuple):
    """A move, an ending or both, for a match that must still be held under `epoch`."""

    match: str
    epoch: int
    move: Move | None
    ending: Ending | None = None
    played: Collection[tuple[int, str]] = ()
    """With an ending, each seat with each card that it has played."""


@dataclass(frozen=True)
class MatchLog:
    setup: Setup
    moves: tuple[Move, ...] = ()
    ending: Ending | None = None
    epoch: int = 0
    """How often a server has taken the match over. Only the holder of this number may append."""

    pruned: bool = False
