"""The types of the messages that the server sends.

They are plain dictionaries, so a client passes fields that it does not know through unchanged.
"""

from typing import Any, Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

Options: TypeAlias = dict[str, str | bool | int]

Deck: TypeAlias = list[list[str]]
"""Stacks of card ids, top card first."""

MAX_SEATS = 8
MAX_NOTE_LENGTH = 2000
MAX_DECLINE_LENGTH = 200
MAX_DAYS_PER_MOVE = 14
DAY_MS = 86_400_000

RANDOM_DECK = "random"
"""In place of a saved deck's name: a new random deck for each match."""


class Clock(TypedDict):
    """A time control: each seat's time at the start, and the time added after each move."""

    initial_ms: int
    increment_ms: int
    days: NotRequired[int]
    """Only in correspondence, where each move has the whole of `initial_ms`."""


class Result(TypedDict):
    """How a match ended. `winner` is the only seat of rank 1, or None."""

    winner: int | None
    reason: str
    ranks: list[int]
    """By seat. 1 is best, and equals share a rank. A match that does not count has only 1s."""


class Account(TypedDict):
    name: str
    kind: Literal["human", "bot"]
    guest: NotRequired[bool]
    operator: NotRequired[bool]


class SeatMove(TypedDict):
    """One seat's move, which is None if it is a secret from whoever receives this."""

    seat: int
    move: str | None


class LastMove(SeatMove):
    """The last step, by its first move. A step in which a seat only left has a `move` of None."""

    events: list[dict[str, Any]]
    moves: NotRequired[list[SeatMove]]
    """All the step's moves, unless it had exactly one."""


class SeatOut(TypedDict):
    """A seat that plays no further in a match that has gone on without it."""

    seat: int
    rank: int
    reason: str
    """`resignation`, `timeout`, or `eliminated` if the rules have put it out."""


class SeatAway(TypedDict):
    """A seat whose player has no connection."""

    seat: int
    left_ms: int | None
    """How long until the seat loses by it, or None if no such time is running."""


class SeatRating(TypedDict):
    """A player's rating as the match began."""

    rating: int
    provisional: bool


class Series(TypedDict):
    """The earlier matches in a run of rematches."""

    games: int
    score: list[float]
    """The points from those matches, by the seats of this one."""


class Origin(TypedDict):
    """The turn of another match from which a match plays on."""

    match: str
    turn: int


Action: TypeAlias = Literal["offer_draw", "abort", "hint"]
"""A request that a seat may make only at some times, or in some matches."""


class Welcome(TypedDict):
    """The first message on a connection, in answer to `hello`."""

    type: Literal["welcome"]
    account: Account | None


class Challenged(TypedDict):
    """Tells an account that another has challenged it."""

    type: Literal["challenged"]
    challenge: str
    challenger: str
    players: list[str]
    """The challenger, and then everyone who is challenged. Their seats are drawn later."""

    accepted: list[str]
    """Those of the challenged who have accepted so far."""

    game: str
    options: Options
    rules: str
    clock: Clock | None
    rated: bool
    pool: NotRequired[str]
    rematch: NotRequired[str]
    """The id of the match that this offers to play again."""

    play_on: NotRequired[str]
    """The id of the match from one of whose turns this offers to play on."""


class ChallengeAccepted(TypedDict):
    """Tells the players of a challenge who has accepted it, while others have yet to."""

    type: Literal["challenge_accepted"]
    challenge: str
    accepted: list[str]


class ChallengeClosed(TypedDict):
    """Tells that a challenge ended without a match."""

    type: Literal["challenge_closed"]
    challenge: str
    reason: Literal["declined", "expired", "withdrawn"]
    message: NotRequired[str]
    """Why it was declined, in the words of whoever declined it."""

    by: NotRequired[str]
    """Who declined, withdrew or went offline, if the challenge had several opponents."""


class InvitationWaiting(TypedDict):
    """Tells those who wait at an invitation for three or more seats who is there."""

    type: Literal["invitation_waiting"]
    invitation: str
    seats: int
    waiting: list[str]


class InvitationClosed(TypedDict):
    """Tells someone who waits at an invitation that it has ended."""

    type: Literal["invitation_closed"]
    invitation: str
    reason: Literal["expired", "taken", "withdrawn"]


class Notice(TypedDict):
    """Something to show a person, such as why a bot gets no matches."""

    type: Literal["notice"]
    code: str
    message: str
    invitation: NotRequired[str]


class MatchHeader(TypedDict):
    """The fields of a `state` message that come from whoever runs the match, not from the rules."""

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
    clock: Clock | None
    clocks: list[int] | None
    paused: NotRequired[bool]
    draw_offers: list[int]
    """The seats that agree to a draw, the one that offered it first."""

    away: NotRequired[list[SeatAway]]
    ratings: NotRequired[list[SeatRating | None]]
    series: NotRequired[Series]
    origin: NotRequired[Origin]
    result: Result | None
    """Not always the state's own result: a match can also end by resignation or on time."""

    seed: NotRequired[str]


class State(MatchHeader):
    """A match as one seat or a spectator sees it. It is sent at the start and after each change."""

    seat: int | None
    turn: int
    to_move: int
    """The receiver's own seat if that is among `movers`, and otherwise the lowest of them."""

    movers: list[int]
    """The seats whose move is awaited."""

    view: dict[str, Any]
    legal: list[str]
    labels: NotRequired[list[str]]
    """Words for each of `legal`, in a game whose moves' names mean nothing to a person."""

    may: NotRequired[list[Action]]
    out: NotRequired[list[SeatOut]]
    seen: NotRequired[dict[str, Any]]
    info: NotRequired[dict[str, Any]]
    last: LastMove | None
    version: NotRequired[str]
    """In the states of a hosted seat, the label of the version that plays it."""

    boardless: NotRequired[bool]
    """True if `view` and the events are empty, as the game's engine has changed since the match."""


class DrawOffersChanged(TypedDict):
    """Takes the place of a state for a bot whose move is awaited, which would answer that twice."""

    type: Literal["draw_offers"]
    match: str
    draw_offers: list[int]


class AwayChanged(TypedDict):
    """Tells people and spectators that a player has gone or is back. It replaces `State.away`."""

    type: Literal["away"]
    match: str
    away: list[SeatAway]


class Preview(TypedDict):
    """What a move would do, in answer to a `preview` request."""

    move: str
    events: list[dict[str, Any]]
    info: dict[str, Any] | None
    result: Result | None


class Answer(TypedDict, total=False):
    """The optional fields of an `ok`. Which are present depends on the request."""

    challenge: str
    match: str
    move: str
    previews: list[Preview]


class Ok(Answer):
    """The answer to a request that succeeded. `id` is the request's."""

    type: Literal["ok"]
    id: int


class Error(TypedDict):
    """The answer to a request that was refused."""

    type: Literal["error"]
    id: NotRequired[int]
    code: str
    message: str
    retry_after_ms: NotRequired[int]


Message: TypeAlias = (
    Welcome
    | Challenged
    | ChallengeAccepted
    | ChallengeClosed
    | InvitationWaiting
    | InvitationClosed
    | Notice
    | State
    | DrawOffersChanged
    | AwayChanged
    | Ok
    | Error
)
