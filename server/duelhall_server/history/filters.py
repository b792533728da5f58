"""The filters by which the history can be searched."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from duelhall_protocol.messages import MAX_SEATS
from duelhall_protocol.requests import Label
from duelhall_server.core.times import parse_time


def _time_parser(*, closing: bool) -> BeforeValidator:
    def parse(given: object) -> object:
        try:
            return parse_time(given, UTC, closing=closing) if isinstance(given, str) else given
        except ValueError as error:
            raise PydanticCustomError("time", "{why}", {"why": str(error)}) from None

    return BeforeValidator(parse)


Until = Annotated[datetime, _time_parser(closing=True)]
SeasonNumber = Annotated[int, Field(ge=1, le=1_000_000)]


class QueryParameters(BaseModel):
    """Query parameters in which an empty field counts as absent, since a form sends those too."""

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value not in ("", None)}


class Filters(QueryParameters):
    """The conditions that a match must all meet."""

    player: Label | None = None
    opponent: Label | None = None
    """Any other player of the match. Without a player, all who faced it count as one side."""

    version: Label | None = None
    """A version label of the player or, without a player, of any seat."""

    game: Label | None = None
    seats: Annotated[int, Field(ge=2, le=MAX_SEATS)] | None = None
    ladder: Label | None = None
    season: SeasonNumber | None = None
    tournament: Label | None = None
    result: Literal["win", "loss", "draw", "aborted", "void"] | None = None
    """The outcome for the player or the version or, without either, for seat 0.

    A win is the first rank alone, a draw is a share of it, and a loss is any other rank.
    """

    reason: Label | None = None
    """How the match ended, such as `timeout`, `score-limit` or `Score limit`."""

    since: Annotated[datetime, _time_parser(closing=False)] | None = None
    until: Until | None = None
    card: Label | None = None
    """The id or name of a card that the player, or else any seat, played."""

    @property
    def has_side(self) -> bool:
        """Whether a player or an opponent is named, so that results are seen from one side."""
        return bool(self.player or self.opponent)

    @property
    def is_facing(self) -> bool:
        """Whether only an opponent is named, so that each result is the opposite of its own."""
        return bool(self.opponent and not self.player)
