"""The models of the requests that a client may send.

Values are never coerced to another type, and unknown fields are ignored. A new type of request
needs a model here and a place in `Request`.
"""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)
from pydantic_core import PydanticCustomError

from duelhall_protocol.errors import Code, Refusal
from duelhall_protocol.messages import (
    DAY_MS,
    MAX_DAYS_PER_MOVE,
    MAX_DECLINE_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_SEATS,
    Clock,
)
from duelhall_protocol.validation import explain

MAX_CONCURRENCY = 100


_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Validate that the text has no control characters, and return it."""
    if _CONTROL.search(text):
        raise PydanticCustomError("control_character", "must not have control characters")
    return text


Label = Annotated[str, Field(max_length=64), AfterValidator(printable)]
"""A short name or id that may be stored, looked up and shown."""

# Far above any legal deck, so that a draft can be saved and told what is wrong with it.
_Stack = Annotated[list[Label], Field(max_length=100, fail_fast=True)]
Cards = Annotated[list[_Stack], Field(max_length=16, fail_fast=True)]

DeckChoice = Annotated[
    Annotated[Label, Tag("name")] | Annotated[Cards, Tag("stacks")],
    Discriminator(lambda deck: "name" if isinstance(deck, str) else "stacks"),
]

SeatCount = Annotated[int, Field(ge=2, le=MAX_SEATS)]

# JSON has larger numbers than MessagePack and the databases.
_MAX_INT64 = 2**63 - 1
_Turn = Annotated[int, Field(ge=0, le=_MAX_INT64)]

# pydantic counts a map's entries only after it has listed what is wrong with each of them.
GivenOptions = Annotated[
    dict[str, str | bool | Annotated[int, Field(ge=-_MAX_INT64, le=_MAX_INT64)]],
    Field(max_length=64, fail_fast=True),
]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class TimeControl(Strict):
    initial_ms: Annotated[int, Field(ge=1000, le=10_800_000)]
    increment_ms: Annotated[int, Field(ge=0, le=600_000)] = 0

    def to_message(self) -> Clock:
        return Clock(initial_ms=self.initial_ms, increment_ms=self.increment_ms)


class DaysPerMove(Strict):
    """The time control of a correspondence match."""

    days: Annotated[int, Field(ge=1, le=MAX_DAYS_PER_MOVE)]

    def to_message(self) -> Clock:
        return Clock(initial_ms=self.days * DAY_MS, increment_ms=0, days=self.days)


def _read_clock(clock: object, read_either: ValidatorFunctionWrapHandler) -> object:
    """Choose a clock's model by its fields, so that an error names no branch of the union."""
    if isinstance(clock, TimeControl | DaysPerMove):
        return read_either(clock)
    has_days = isinstance(clock, dict) and "days" in clock
    return (DaysPerMove if has_days else TimeControl).model_validate(clock)


ClockChoice = Annotated[TimeControl | DaysPerMove, WrapValidator(_read_clock)]

DEFAULT_CLOCK = TimeControl(initial_ms=600_000, increment_ms=5000)


class _Request(Strict):
    id: int | None = None


class Machine(Strict):
    """A machine that several bots share, and how many of their seats it has room for."""

    id: Label
    seats: Annotated[int, Field(ge=2, le=10_000)]


class Hello(_Request):
    """The first request on a connection, which signs in with a token."""

    type: Literal["hello"]
    token: str | None = Field(default=None, repr=False)
    version: Label | None = None
    games: Annotated[list[Label], Field(max_length=256)] | None = None
    machine: Machine | None = None


class Offer(Strict):
    """The terms of a proposed match, shared by challenges and invitations."""

    game: Label
    options: GivenOptions | None = None
    clock: ClockChoice | None = DEFAULT_CLOCK
    rated: bool = False
    pool: Label | None = None
    deck: DeckChoice | None = None


class Invite(Offer):
    """The terms of an invitation."""

    seats: SeatCount | None = None
    """How many play, the host included. By default, the fewest that the game takes."""

    listed: bool = False
    """Whether the lobby shows it, so that anyone may take a seat."""


class _Opponents(Strict):
    opponents: Annotated[list[Label], Field(min_length=1, max_length=MAX_SEATS - 1)] | None = None
    opponent: Label | None = Field(default=None, validate_default=True)

    @field_validator("opponent")
    @classmethod
    def _check_one_is_given(cls, opponent: str | None, info: ValidationInfo) -> str | None:
        has_list = info.data.get("opponents") is not None
        if opponent is None and not has_list:
            raise PydanticCustomError("no_opponent", "opponent is missing; give it or `opponents`")
        if opponent is not None and has_list:
            raise PydanticCustomError("two_fields", "must not be given together with `opponents`")
        return opponent

    @property
    def opponent_names(self) -> list[str]:
        return self.opponents or [self.opponent or ""]


class Challenge(_Request, _Opponents, Offer):
    """Offers a match to one `opponent`, or to several `opponents` who must all accept."""

    type: Literal["challenge"]


class Rematch(_Request):
    """Challenges the other players of a finished match to another, or accepts their challenge."""

    type: Literal["rematch"]
    match: Label
    deck: DeckChoice | None = None


class PlayOn(_Request, _Opponents):
    """Challenges bots to play on, unrated, from a turn of a finished match."""

    type: Literal["play_on"]
    match: Label
    turn: _Turn


class Attend(_Request):
    """Waits at an invitation until its host and enough others are there too."""

    type: Literal["attend"]
    invitation: Label
    deck: DeckChoice | None = None


class LeaveInvitation(_Request):
    type: Literal["leave_invitation"]


class Sandbox(_Request):
    """Starts a match for one player, in a game that allows it."""

    type: Literal["sandbox"]
    game: Label
    pool: Label | None = None
    deck: DeckChoice | None = None


class Accept(_Request):
    type: Literal["accept"]
    challenge: Label
    deck: DeckChoice | None = None


class Decline(_Request):
    type: Literal["decline"]
    challenge: Label
    message: (
        Annotated[str, Field(max_length=MAX_DECLINE_LENGTH), AfterValidator(printable)] | None
    ) = None


class Withdraw(_Request):
    type: Literal["withdraw"]
    challenge: Label


class Queue(_Request):
    type: Literal["queue"]
    game: Label
    seats: SeatCount | None = None
    """How many are to play. By default, the fewest that the game takes."""

    deck: DeckChoice | None = None


class LeaveQueue(_Request):
    type: Literal["leave_queue"]
    game: Label


class JoinLadder(_Request):
    type: Literal["join_ladder"]
    ladder: Label
    deck: DeckChoice | None = None
    concurrency: Annotated[int, Field(ge=1, le=MAX_CONCURRENCY)] = 1
    rest_ms: Annotated[int, Field(ge=0, le=86_400_000)] = 0


class LeaveLadder(_Request):
    type: Literal["leave_ladder"]
    ladder: Label


class CheckIn(_Request):
    """Enters a tournament. The entry outlives the connection."""

    type: Literal["check_in"]
    tournament: Label
    deck: DeckChoice | None = None


class CheckOut(_Request):
    type: Literal["check_out"]
    tournament: Label


class Move(_Request):
    """Makes a move. `turn` is that of the state that it answers, so it is never made twice."""

    type: Literal["move"]
    match: Label
    turn: _Turn
    move: str
    note: Annotated[str, Field(max_length=MAX_NOTE_LENGTH, pattern=r"^[^\x00]*$")] | None = None


class Preview(_Request):
    """Asks what some moves would do, without making them."""

    type: Literal["preview"]
    match: Label
    turn: _Turn
    moves: Annotated[list[str], Field(max_length=64)]


class Resign(_Request):
    type: Literal["resign"]
    match: Label


class OfferDraw(_Request):
    """Offers a draw, or accepts one that is on offer."""

    type: Literal["offer_draw"]
    match: Label


class AcceptDraw(_Request):
    type: Literal["accept_draw"]
    match: Label


class DeclineDraw(_Request):
    type: Literal["decline_draw"]
    match: Label


class Abort(_Request):
    """Calls a match off at its start."""

    type: Literal["abort"]
    match: Label


class Hint(_Request):
    """Asks for a good move, in an unrated match against bots."""

    type: Literal["hint"]
    match: Label
    turn: _Turn


class Watch(_Request):
    type: Literal["watch"]
    match: Label


class Unwatch(_Request):
    type: Literal["unwatch"]
    match: Label


Request: TypeAlias = (
    Hello
    | Challenge
    | Accept
    | Decline
    | Withdraw
    | Rematch
    | PlayOn
    | Attend
    | LeaveInvitation
    | Sandbox
    | Queue
    | LeaveQueue
    | JoinLadder
    | LeaveLadder
    | CheckIn
    | CheckOut
    | Move
    | Preview
    | Resign
    | OfferDraw
    | AcceptDraw
    | DeclineDraw
    | Abort
    | Hint
    | Watch
    | Unwatch
)

_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def request_id(message: Mapping[str, Any]) -> int | None:
    """Return the id to answer with, which even a malformed request may have."""
    given = message.get("id")
    return given if type(given) is int else None


def read_request(message: Mapping[str, Any]) -> Request:
    """Validate a decoded message. Raises `Refusal`, naming the first bad field."""
    if not isinstance(message.get("type"), str):
        raise Refusal(Code.BAD_MESSAGE, "a message needs a `type`, which is a string")
    try:
        request: Request = _REQUEST.validator.validate_python(message)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        # The path begins with the message's type, unless that is what is wrong.
        raise Refusal(Code.BAD_MESSAGE, explain(first, first["loc"][1:] or ["type"])) from None
    return request
