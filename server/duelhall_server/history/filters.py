"""What the history can be asked."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from duelhall_protocol.requests import Label
from duelhall_server.core.times import parse_time


def _moment(*, closing: bool) -> BeforeValidator:
    def read(given: object) -> object:
        try:
            return parse_time(given, UTC, closing=closing) if isinstance(given, str) else given
        except ValueError as problem:
            raise PydanticCustomError("time", "{why}", {"why": str(problem)}) from None

    return BeforeValidator(read)


Until = Annotated[datetime, _moment(closing=True)]
SeasonNumber = Annotated[int, Field(ge=1, le=1_000_000)]


class Query(BaseModel):
    """A form sends its empty fields too, and they ask nothing."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value not in ("", None)}


class Filters(Query):
    player: Label | None = None
    opponent: Label | None = None
    """Without a player, whoever played against this account is the player."""

    version: Label | None = None
    """The player's, or else either side's."""

    game: Label | None = None
    ladder: Label | None = None
    season: SeasonNumber | None = None
    tournament: Label | None = None
    result: Literal["win", "loss", "draw", "aborted", "void"] | None = None
    """For the player or the version, or else for seat 0."""

    reason: Label | None = None
    """Such as `timeout`, `score-limit` or `Score limit`."""

    since: Annotated[datetime, _moment(closing=False)] | None = None
    until: Until | None = None
    card: Label | None = None
    """The id or name of a card that the player, or else either side, played."""

    @property
    def has_side(self) -> bool:
        """Whether a name says which side of each match is meant."""
        return bool(self.player or self.opponent)
