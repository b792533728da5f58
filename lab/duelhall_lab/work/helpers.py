"""The files that a Python bot needs, as far as its text tells."""

# Unlike pathlib, os.path says no to a string that is too long to be a path.
# ruff: noqa: PTH112, PTH113, PTH117

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from os.path import isabs, isdir, isfile
from pathlib import Path
from typing import NamedTuple

from duelhall.loading import BotFile


class Belongings(NamedTuple):
    files: list[Path]
    folders: list[Path]
    """Those that it imports from by their full path, as a trained bot does."""


def helpers_of(bot: BotFile) -> list[Path]:
    """The files that it imports, and those that they do. Of a package, every module."""
    return _search(bot, guess=False).files


def belongings_of(bot: BotFile) -> Belongings:
    """Also its packages' data, and any file or module nearby that one of its strings names."""
    return _search(bot, guess=True)


class _Text:
    """What one file mentions."""

    def __init__(self, folder: Path, source: bytes) -> None:
        self.folder = folder
        self.imports: set[tuple[int, str]] = set()
        """Each with its number of leading dots."""

        self.strings: set[str] = set()
        # Loading the bot reports a mistake, with its line.
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Import):
                    self.imports.update((0, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    stem = f"{node.module}." if node.module else ""
                    self.imports.update((node.level, stem + alias.name) for alias in node.names)
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    self.strings.add(node.value)

    def paths(self, folders: Iterable[Path]) -> Iterator[Path]:
        """What its strings would name, from any of `folders`."""
        # Alone, dots and slashes are far more often punctuation.
        names = [s for s in self.strings if s.strip("./\\") and not isabs(s)]
        for folder, name in product({self.folder, Path.cwd(), *folders}, names):
            yield Path(os.path.normpath(folder / name))

    def modules(self, roots: set[Path], guess: bool) -> Iterator[Path]:
        for dots, name in self.imports | {(0, string) for string in self.strings if guess}:
            above = [self.folder, *self.folder.parents]
            for root in above[dots - 1 : dots] if dots else roots:
                yield from _module(root, name.split("."), "*" if guess else "*.py")


def _search(bot: BotFile, guess: bool) -> Belongings:
    home, found = bot.path.resolve().parent, set[Path]()
    texts = [_Text(home, bot.code)] if bot.path.suffix.lower() == ".py" else []
    while True:
        # One file may add the folder from which another imports, so all are looked at again.
        named = (Path(string) for text in texts for string in text.strings)
        afar = {path for path in named if path.is_absolute() and path.name and isdir(path)}
        roots = {home, *afar, *(p for text in texts for p in text.paths([home]) if isdir(p))}
        needed = {file for text in texts for file in text.modules(roots, guess)}
        if guess:
            needed.update(p for text in texts for p in text.paths(roots - afar) if isfile(p))
        if not (new := needed - found):
            used = (folder for folder in afar if any(f.is_relative_to(folder) for f in found))
            return Belongings(sorted(found), sorted(used))
        texts += [_Text(file.parent, file.read_bytes()) for file in new if file.suffix == ".py"]
        found |= new


def _module(folder: Path, parts: list[str], pattern: str) -> Iterator[Path]:
    """A folder without an `__init__.py` may hold anything, so only what is named counts."""
    for part in parts:
        if not part.isidentifier():
            return
        if isfile(file := folder / f"{part}.py"):
            yield file
        if isfile((folder := folder / part) / "__init__.py"):
            yield from (f for f in folder.rglob(pattern) if f.is_file() and f.suffix != ".pyc")
            return
