"""The values that are stored of a match. Restart, replay and audit rebuild it from these."""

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
    is_hosted: bool = False
    """Whether a runner plays the seat. Its silence is then not the bot's fault."""


@dataclass(frozen=True)
class Setup:
    """Everything about a match that is fixed before its first move."""

    id: str
    game: str
    rules: str
    options: Options
    players: tuple[Player, ...]
    seed: str = field(repr=False)
    commitment: str
    clock: Clock | None
    ladder: str | None = None
    """The ladder whose ratings the result changes. A match without one is unrated."""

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
    """The time that the mover had left after the increment. No other clock changes in a move."""

    note: str | None = None


@dataclass(frozen=True)
class Ending:
    result: Result
    turns: int
    clocks: tuple[int, ...] | None
    checksum: str | None = None
    """See `Match.checksum`. Another engine may show the boards only if it gets the same one."""

    is_void: bool = False
    is_runner_fault: bool = field(default=False, compare=False)
    """Whether a hosted seat's silence aborted the match. This is not stored."""

    @property
    def displayed_result(self) -> Result:
        """The result to show, which is `VOID` if an operator has voided the match."""
        return VOID if self.is_void else self.result


class LogAppend(NamedTuple):
    """A move, an ending or both, to be stored only if the match is still at `epoch`."""

    match: str
    epoch: int
    move: Move | None
    ending: Ending | None = None
    cards_played: Collection[tuple[int, str]] = ()
    """Pairs of a seat and a card that it has played. They are stored with an ending."""


@dataclass(frozen=True)
class MatchLog:
    """All that is stored of one match."""

    setup: Setup
    moves: tuple[Move, ...] = ()
    ending: Ending | None = None
    epoch: int = 0
    """How often the match has been taken over. An append with an older epoch is refused."""

    pruned: bool = False
