"""A tournament's terms."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from duelhall_games import BadOptions, Game
from duelhall_games.spiel.game import SpielGame
from duelhall_protocol.messages import Clock, Options
from duelhall_server.ladders.contest import Contest

MAX_PLAYERS = 256
MAX_ROUNDS = MAX_PLAYERS - 1

Format: TypeAlias = Literal["round-robin", "swiss", "knockout"]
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

    rounds: int | None = None
    """How many rounds a Swiss tournament has. Null leaves that to the number of players."""

    status: Status = "upcoming"

    @property
    def check_in_at(self) -> datetime:
        return self.starts_at - timedelta(milliseconds=self.check_in_ms)


def checked_seats(
    game: Game, options: Options, format: Format, seats: int | None, rounds: int | None
) -> int:
    """Return the seats of each match, by default the game's fewest, or raise `BadOptions`."""
    by_option = _seats_by_option(game, options)
    seats = seats or by_option or game.seats.least
    game.check_seats(seats)
    if by_option not in (None, seats):
        raise BadOptions(f"the options ask for {by_option} players, but a match has {seats} seats")
    if format == "knockout" and seats > 2:
        raise BadOptions(
            f"a knockout needs matches of two seats, not {seats}; choose swiss or round-robin"
        )
    if rounds and format != "swiss":
        raise BadOptions(f"only a Swiss tournament takes a number of rounds, and not a {format}")
    return seats


def can_seat(game: Game, options: Options, count: int) -> bool:
    """Return whether the game can seat so many players under these options."""
    return count in game.seat_counts() and _seats_by_option(game, options) in (None, count)


def _seats_by_option(game: Game, options: Options) -> int | None:
    """Return the number of players, if it is among the options, as it can be in OpenSpiel."""
    name = game.entry.seats_parameter if isinstance(game, SpielGame) else None
    return int(options[name]) if name and name in options else None
