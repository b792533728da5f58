"""A ladder's terms, and the ladders that a game has from the start."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_protocol.ladder_names import OPEN_SUFFIX, standard_ladder_name
from duelhall_protocol.messages import Clock
from duelhall_server.core.times import utc_now
from duelhall_server.ladders.contest import Contest
from duelhall_server.ratings.rules import RatingSystem, rating_system

LADDER_CLOCK = Clock(initial_ms=60_000, increment_ms=1000)

# A game for two to eight players would otherwise begin with fourteen ladders.
_STANDARD_SEAT_COUNTS = 3

Status: TypeAlias = Literal["upcoming", "running", "paused", "closed"]


@dataclass(frozen=True, kw_only=True)
class Ladder(Contest):
    clock: Clock | None
    """The clock of the matches that it schedules. An open ladder schedules none, and has none."""

    seats: int = 2
    """The number of players in each of its matches. It never changes."""

    house: bool = False
    """Whether the house bots join it."""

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
    rating_system: RatingSystem

    @classmethod
    def of(cls, ladder: Ladder) -> "LadderWithStatus":
        status, system = ladder.status_at(utc_now()), rating_system(ladder.seats)
        return cls(**vars(ladder), status=status, rating_system=system)


def new_open_ladder(game: Game, seats: int) -> Ladder:
    """Return the ladder that is to rate a game's challenges and queue matches of that size."""
    name = standard_name(game, seats) + OPEN_SUFFIX
    return Ladder(name=name, game=game.id, seats=seats, clock=None)


def standard_ladders(game: Game) -> list[Ladder]:
    """Return a featured game's ladders: for each size, one that pairs bots and an open one."""
    found = []
    for seats in game.seat_counts()[:_STANDARD_SEAT_COUNTS] if game.is_featured else ():
        name = standard_name(game, seats)
        found.append(Ladder(name=name, game=game.id, seats=seats, clock=LADDER_CLOCK, house=True))
        found.append(new_open_ladder(game, seats))
    return found


def standard_name(game: Game, seats: int) -> str:
    """Return the name of a game's own ladder for that number of seats, which may not exist."""
    return standard_ladder_name(game.id, seats, is_fewest=seats == game.seats.least)
