"""Tells whether two machines would play the same games."""

import hashlib
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

from duelhall_protocol.plugins import GROUPS, plugins

Build: TypeAlias = dict[str, str]
"""The version of each part of the software that decides how games go."""

_PACKAGES = ("duelhall", "duelhall_bots", "duelhall_games", "duelhall_lab", "duelhall_protocol")
_SUFFIXES = {".py", ".csv", ".json", ".lark", ".network", ".rules", ".toml"}


def this_build() -> Build:
    """Return this machine's build.

    Compiling changes no game, but Python's version does: `sum` rounds differently from 3.12 on.
    """
    build = {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "Duelhall": version("duelhall"),
        "Duelhall's code and rules": _source_digest(),
    }
    packages = (entry.dist for group in GROUPS for entry in plugins(group))
    return build | {package.name: package.version for package in packages if package}


def first_difference(theirs: Build, ours: Build) -> str | None:
    """Return the first part that both have and that differs. A run may not need the others."""
    return next((part for part, own in ours.items() if theirs.get(part, own) != own), None)


def _source_digest() -> str:
    """Hash the code and the rules, as a version alone would not tell two checkouts apart."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        folder = Path(str(files(package)))
        names = (
            f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.suffix in _SUFFIXES
        )
        for name in sorted(names):
            digest.update(name.encode() + (folder / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
