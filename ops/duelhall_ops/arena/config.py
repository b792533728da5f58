"""What the `arena` command was asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from duelhall_ops.arena.roster import Roster
from duelhall_protocol.messages import Options
from duelhall_server.tournaments.tournament import Format

Announce: TypeAlias = Callable[[str], None]
"""Tells the user one line, which may hold text that a submission has chosen."""


@dataclass(frozen=True, kw_only=True)
class ArenaConfig:
    """The arena's argument and flags."""

    source: Path
    """A folder or a zip of submissions, or one submission."""

    out: Path
    game: str | None
    """None stands for the game that most submissions name."""

    options: Options
    format: Format
    games: int | None
    """For each pairing. None stands for one game for each seat."""

    at_once: int
    move_ms: int
    memory_mb: int
    trusted: bool
    seed: int | None
    yardsticks: Sequence[str]
    """The names of the built-in bots that play too."""

    roster: Roster | None
    seats: int | None = None
    """None stands for the fewest that the game takes."""

    rounds: int | None = None
    """Of a Swiss tournament. None leaves that to the number of entrants."""

    @property
    def own_paths(self) -> list[Path]:
        """The results folder and the roster, which are no submissions wherever they lie."""
        return [self.out.resolve(), *([self.roster.path.resolve()] if self.roster else [])]
