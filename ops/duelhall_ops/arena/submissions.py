"""The files in a folder, each with the account that plays it."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from duelhall import DuelhallError
from duelhall.jobs import Profile
from duelhall_ops.arena.keeper import Keeper
from duelhall_server.tournaments.tournament import MOST_PLAYERS

_SUFFIXES = (".py", ".rules")


@dataclass
class Submission:
    file: Path
    name: str
    keeper: Keeper | None = None
    profile: Profile | None = None
    refusal: str = ""
    """Why it is not in the tournament."""


def submissions_in(folder: Path) -> list[Submission]:
    """By name. Those that begin with . or _ are helpers, or litter from an archive."""
    files = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    found: dict[str, Submission] = {}
    for file in files:
        name = next(name for name in _names_for(file) if name.lower() not in found)
        found[name.lower()] = submission = Submission(file, name)
        if not file.is_file() or file.suffix.lower() not in _SUFFIXES:
            submission.refusal = f"it is not a {' or '.join(_SUFFIXES)} file"
    bots = sum(not submission.refusal for submission in found.values())
    if not 2 <= bots <= MOST_PLAYERS:
        kinds = " and ".join(_SUFFIXES)
        raise DuelhallError(
            f"{folder} has {bots} {kinds} files; an arena takes 2 to {MOST_PLAYERS}"
        )
    return list(found.values())


def _names_for(file: Path) -> chain[str]:
    plain = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode()
    name = re.sub("[^A-Za-z0-9_]+", "-", plain).strip("-")[:26] or "bot"
    return chain([name], (f"{name}-{number}" for number in count(2)))
