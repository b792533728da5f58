"""A ladder's terms, and the two ladders that every game has."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Clock
from duelhall_server.core.times import utc_now
from duelhall_server.ladders.contest import Contest

LADDER_CLOCK = Clock(initial_ms=60_000, increment_ms=1000)

Status: TypeAlias = Literal["upcoming", "running", "paused", "closed"]


@dataclass(frozen=True, kw_only=True)
class Ladder(Contest):
    clock: Clock | None
    """The clock of the matches that it schedules. An open ladder schedules none, and has none."""

    starts_at: datetime | None = None
    ends_at: datetime | None = None
    paused: bool = False

    def check_dates(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise Refusal(Code.BAD_MESSAGE, "ends_at: a ladder must end after it starts")

    def status_at(self, now: datetime) -> Status:
        if self.ends_at and self.ends_at <= now:
            return "closed"
        if self.paused:
            return "paused"
        return "upcoming" if self.starts_at and now < self.starts_at else "running"


@dataclass(frozen=True, kw_only=True)
class LadderWithStatus(Ladder):
    status: Status

    @classmethod
    def of(cls, ladder: Ladder) -> "LadderWithStatus":
        return cls(**vars(ladder), status=ladder.status_at(utc_now()))


def open_ladder(game: str) -> str:
    """Return the name of the ladder that rates a game's challenges and queue matches."""
    return f"{game}-open"


def standard_ladders(game: str) -> list[Ladder]:
    """Return a game's two ladders: one that pairs bots, and its open ladder."""
    return [
        Ladder(name=game, game=game, clock=LADDER_CLOCK),
        Ladder(name=open_ladder(game), game=game, clock=None),
    ]
