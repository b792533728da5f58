"""A bot's files on another machine, which has them under one root as they lay at home."""

import os
from pathlib import Path, PurePath
from typing import Self

from duelhall.loading import BotFile


def place_of(path: PurePath) -> str:
    """Where the copy of an absolute path lies under the root. A drive becomes a folder."""
    return "/".join(filter(None, [path.drive.replace("\\", "").rstrip(":"), *path.parts[1:]]))


class Copy(BotFile):
    """Its `path` is the copy's."""

    name: str
    """As its author gave it."""

    root: Path
    folders: list[Path]
    """The copies of those that it adds to `sys.path` by their full paths."""

    @classmethod
    def under(cls, root: Path, place: str, name: str, code: bytes, folders: list[str]) -> Self:
        copy = cls(root / place, code)
        copy.name, copy.root, copy.folders = name, root, [root / folder for folder in folders]
        return copy


def as_at_home(source: object, text: str) -> str:
    """A message about this bot, with its author's own paths."""
    return text.replace(f"{source.root}{os.sep}", "/") if isinstance(source, Copy) else text
