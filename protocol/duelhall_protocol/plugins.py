"""Finds the games and bots that the installed packages register as entry points."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoints, entry_points

GAMES = "duelhall.games"
BOTS = "duelhall.bots"
BOT_FILES = "duelhall.bot_files"
"""Each entry is named after a suffix, and makes a bot from a file's path and bytes."""

GROUPS = (GAMES, BOTS, BOT_FILES)


@cache
def plugins(group: str) -> EntryPoints:
    """Return a group's entry points."""
    return _read_entry_points()(group=group)


@cache
def _read_entry_points() -> Callable[..., EntryPoints]:
    """Read every package's entry points, once, and return a function that selects among them."""
    return entry_points().select
