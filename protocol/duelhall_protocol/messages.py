"""What the server sends. These are plain dictionaries, so unknown fields pass through unharmed."""

from typing import Any, Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

Options: TypeAlias = dict[str, str | bool | int]

Deck: TypeAlias = list[list[str]]
"""Stacks of card ids, top card first."""

MAX_NOTE_LENGTH = 2000
MAX_DECLINE_LENGTH = 200

RANDOM_DECK = "random"
"""In place of a saved deck's name: a new random deck for each match."""


class Clock(TypedDict):
    initial_ms: int
    increment_ms: int


class Result(TypedDict):
    winner: int | None
    reason: str


class Account(TypedDict):
    name: str
    kind: Literal["human", "bot"]
    guest: NotRequired[bool]
    operator: NotRequired[bool]


class LastMove(TypedDict):
    seat: int
    move: str
    events: list[dict[str, Any]]


class Welcome(TypedDict):
    type: Literal["welcome"]
    account: Account | None


class Challenged(TypedDict):
    type: Literal["challenged"]
    challenge: str
    challenger: str
    game: str
    options: Options
    rules: str
    clock: Clock | None
    rated: bool
    pool: NotRequired[str]


class ChallengeClosed(TypedDict):
    type: Literal["challenge_closed"]
    challenge: str
    reason: Literal["declined", "expired", "withdrawn"]
    message: NotRequired[str]
    """Why it was declined, in the words of whoever declined it."""


class InvitationClosed(TypedDict):
    type: Literal["invitation_closed"]
    invitation: str
    reason: Literal["expired", "taken", "withdrawn"]


class Notice(TypedDict):
    """Something to show a person, such as why a bot gets no matches."""

    type: Literal["notice"]
    code: str
    message: str
    invitation: NotRequired[str]


class State(TypedDict):
    type: Literal["state"]
    match: str
    game: str
    players: list[str]
    options: Options
    rules: str
    rated: bool
    ladder: NotRequired[str]
    tournament: NotRequired[str]
    challenge: NotRequired[str]
    commitment: str
    seq: int
    seat: int | None
    turn: int
    to_move: int
    view: dict[str, Any]
    legal: list[str]
    seen: NotRequired[dict[str, Any]]
    info: NotRequired[dict[str, Any]]
    clock: Clock | None
    clocks: list[int] | None
    paused: NotRequired[bool]
    last: LastMove | None
    result: Result | None
    seed: NotRequired[str]
    boardless: NotRequired[bool]
    """True if `view` and the events are empty, as the game's engine has changed since the match."""


class Preview(TypedDict):
    move: str
    events: list[dict[str, Any]]
    info: dict[str, Any] | None
    result: Result | None


class Answer(TypedDict, total=False):
    """What an `ok` has to say, by the request that it answers."""

    challenge: str
    match: str
    previews: list[Preview]


class Ok(Answer):
    type: Literal["ok"]
    id: int


class Error(TypedDict):
    type: Literal["error"]
    id: NotRequired[int]
    code: str
    message: str
    retry_after_ms: NotRequired[int]


Message: TypeAlias = (
    Welcome | Challenged | ChallengeClosed | InvitationClosed | Notice | State | Ok | Error
)
