"""Tells whether two machines would play the same games."""

import hashlib
import sys
from importlib.metadata import entry_points, version
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

Build: TypeAlias = dict[str, str]

_PACKAGES = ("duelhall", "duelhall_bots", "duelhall_games", "duelhall_lab", "duelhall_protocol")
_KINDS = {".py", ".csv", ".json", ".lark", ".rules", ".toml"}
_GROUPS = ("duelhall.games", "duelhall.bots", "duelhall.bot_files")


def this_build() -> Build:
    """Compiled or not is all one. Python is not: `sum` rounds otherwise from 3.12 on."""
    build = {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "Duelhall": version("duelhall"),
        "Duelhall's code and rules": _digest(),
    }
    added = (entry.dist for group in _GROUPS for entry in entry_points(group=group))
    return build | {package.name: package.version for package in added if package}


def difference(theirs: Build, ours: Build) -> str | None:
    """The first part that differs. One that only one side has matters only if it is asked for."""
    return next((part for part, own in ours.items() if theirs.get(part, own) != own), None)


def _digest() -> str:
    """A version alone would not tell two checkouts apart."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        folder = Path(str(files(package)))
        names = (f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.suffix in _KINDS)
        for name in sorted(names):
            digest.update(name.encode() + (folder / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
