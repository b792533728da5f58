"""Finds the games and bots that the installed packages register as entry points."""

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
    return _all_entry_points().select(group=group)


@cache
def _all_entry_points() -> EntryPoints:
    """Read the entry points of all groups at once, as any search reads every package's files."""
    return entry_points().select()
