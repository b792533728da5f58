"""A tournament's terms."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from duelhall_games import BadOptions, FastChance, Game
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
    seats = seats or game.seats.least
    if problem := seating_problem(game, options, seats):
        raise problem
    if format == "knockout" and seats > 2:
        raise BadOptions(
            f"a knockout needs matches of two seats, not {seats}; choose swiss or round-robin"
        )
    if rounds and format != "swiss":
        raise BadOptions(f"only a Swiss tournament takes a number of rounds, and not a {format}")
    return seats


def seating_problem(game: Game, options: Options, seats: int) -> BadOptions | None:
    """Return why the game cannot seat so many players under these options, if it cannot."""
    try:
        game.check_seats(seats)
        # Only a deal shows whether an option fixes the number of players.
        game.new_state(game.options(options), [None] * seats, FastChance(0))
    except BadOptions as problem:
        return problem
    except Exception:  # A missing deck, or a bug that the start of a real match reports.
        return None
    return None
