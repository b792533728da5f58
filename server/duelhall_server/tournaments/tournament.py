"""A tournament's terms."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from duelhall_protocol.messages import Clock
from duelhall_server.ladders.contest import Contest

MAX_PLAYERS = 256

Format: TypeAlias = Literal["round-robin", "knockout"]
Status: TypeAlias = Literal["upcoming", "running", "finished", "cancelled"]


@dataclass(frozen=True, kw_only=True)
class Tournament(Contest):
    format: Format
    clock: Clock
    games: int
    """How many games each pairing plays."""

    starts_at: datetime
    check_in_ms: int
    """How long before the start players can check in."""

    absence_ms: int
    """How long a player can be away before their games are forfeited."""

    at_once: int | None
    """The most matches at one time."""

    seeding: str | None
    """The ladder whose standings give the seeds."""

    seats: int = 2
    """How many players each match has."""

    status: Status = "upcoming"

    @property
    def check_in_at(self) -> datetime:
        return self.starts_at - timedelta(milliseconds=self.check_in_ms)
