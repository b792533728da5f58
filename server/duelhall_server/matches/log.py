"""The values that are stored of a match. Restart, replay and audit rebuild it from these."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from duelhall_games import Deck, Game, Json, Result
from duelhall_games.play import DEPARTURES, Play
from duelhall_protocol import messages
from duelhall_protocol.messages import Clock, Options, SeatRating, Series

ABORTED = Result(None, "aborted")
AGREED_DRAW = Result(None, "agreement")
VOID = Result(None, "void")


@dataclass(frozen=True)
class Player:
    account_id: int
    name: str
    version: str
    deck: Deck | None
    is_hosted: bool = False
    """Whether a runner plays the seat. Its silence is then not the bot's fault."""

    is_bot: bool = False
    owner_key: int | None = field(default=None, compare=False)
    """The account's `owner_key`. It is not read back."""


@dataclass(frozen=True)
class Start:
    """Where a match begins if it plays on from a turn of another, in place of a deal."""

    match: str
    turn: int
    position: Json = field(repr=False)
    seen: Json | None = None
    """What the moves before that turn had revealed to everyone."""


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
    table: tuple[int, ...] = field(default=(), compare=False)
    """The accounts that a tournament has seated, with any who are absent. It is not read back."""

    start: Start | None = None
    ratings: list[SeatRating | None] | None = None
    """Each player's rating as the match began."""

    series: Series | None = None
    past_abort_limit: tuple[int, ...] = field(default=(), compare=False)
    """The seats that had used up their aborts when the match began. It is not read back."""

    @property
    def sandbox(self) -> bool:
        return len(self.players) == 1

    @property
    def is_correspondence(self) -> bool:
        return self.clock is not None and "days" in self.clock

    def first_play(self, game: Game) -> Play:
        """Return the game before its first move."""
        secret, start = bytes.fromhex(self.seed), self.start
        if start is None:
            return Play.deal(game, self.options, [player.deck for player in self.players], secret)
        play = Play.from_position(game, self.options, start.position, secret, len(self.players))
        return replace(play, seen=start.seen)

    def seat_of(self, account_id: int | None) -> int | None:
        for seat, player in enumerate(self.players):
            if player.account_id == account_id:
                return seat
        return None


class Move(Struct, frozen=True, gc=False):
    """An entry of a match's log: a move, or the departure of a seat while others play on."""

    turn: int
    """The step that it belongs to, which several entries may share."""

    seat: int
    move: str
    clock_ms: int | None
    """The time that the seat had left, after the increment if it moved."""

    note: str | None = None

    @property
    def is_departure(self) -> bool:
        return self.move in DEPARTURES


@dataclass(frozen=True)
class Ending:
    result: Result
    ranks: tuple[int, ...]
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

    def to_message(self) -> messages.Result:
        """Return the result as clients are shown it."""
        winner, reason = self.displayed_result
        ranks = [1 if self.is_void else rank for rank in self.ranks]
        return {"winner": winner, "reason": reason, "ranks": ranks}


class LogAppend(NamedTuple):
    """Entries, an ending or both, to be stored only if the match is still at `epoch`."""

    match: str
    epoch: int
    number: int
    """How many entries the log has before these."""

    moves: Sequence[Move]
    ending: Ending | None = None
    cards_played: Collection[tuple[int, str]] = ()
    """Pairs of a seat and a card that it has played. They are stored with an ending."""


@dataclass(frozen=True)
class MatchLog:
    """All that is stored of one match."""

    setup: Setup
    moves: tuple[Move, ...] = ()
    """In the order of their arrival."""

    ending: Ending | None = None
    epoch: int = 0
    """How often the match has been taken over. An append with an older epoch is refused."""

    pruned: bool = False
    draw_offers: Json | None = None
    """A `DrawOffers` as it is stored, if a draw has ever been offered."""

    @property
    def steps_begun(self) -> int:
        """How many steps have an entry. Only the rules can tell whether the last is complete."""
        return self.moves[-1].turn + 1 if self.moves else 0
