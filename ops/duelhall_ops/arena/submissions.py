"""Finds the bot files in a folder, and gives each an account name."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from duelhall import DuelhallError
from duelhall.jobs import Profile
from duelhall_ops.arena.runners import SubmissionRunner
from duelhall_server.tournaments.tournament import MAX_PLAYERS

_SUFFIXES = (".py", ".rules")


@dataclass
class Submission:
    """One file in the folder, with the name of its account."""

    file: Path
    name: str
    runner: SubmissionRunner | None = None
    profile: Profile | None = None
    rejection: str = ""
    """Why it is left out of the tournament, or empty if it plays."""


def submissions_in(folder: Path) -> list[Submission]:
    """Return the folder's entries by name. One that begins with . or _ is no submission."""
    files = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    found: dict[str, Submission] = {}
    for file in files:
        name = next(name for name in _candidate_names(file) if name.lower() not in found)
        found[name.lower()] = submission = Submission(file, name)
        if not file.is_file() or file.suffix.lower() not in _SUFFIXES:
            submission.rejection = f"it is not a {' or '.join(_SUFFIXES)} file"
    bots = sum(not submission.rejection for submission in found.values())
    if not 2 <= bots <= MAX_PLAYERS:
        kinds = " and ".join(_SUFFIXES)
        raise DuelhallError(f"{folder} has {bots} {kinds} files; an arena takes 2 to {MAX_PLAYERS}")
    return list(found.values())


def _candidate_names(file: Path) -> chain[str]:
    """Return valid account names for a file, best first and without end."""
    ascii_stem = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode()
    name = re.sub("[^A-Za-z0-9_]+", "-", ascii_stem).strip("-")[:26] or "bot"
    return chain([name], (f"{name}-{number}" for number in count(2)))
