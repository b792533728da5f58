"""Finds the files that a Python bot needs, by reading its source without running it."""

# Unlike pathlib, os.path answers False for a string that is too long to be a path.
# ruff: noqa: PTH112, PTH113, PTH117

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from os.path import isabs, isdir, isfile
from pathlib import Path
from typing import NamedTuple


class Dependencies(NamedTuple):
    files: list[Path]
    folders: list[Path]
    """The folders that the bot imports from by their absolute path, as a trained bot does."""


def imported_files(path: Path, code: bytes) -> list[Path]:
    """Return the files that a bot imports, directly or not. A package counts as a whole."""
    return _search(path, code, guess=False).files


def guess_dependencies(path: Path, code: bytes) -> Dependencies:
    """Return what a bot imports, its packages' data, and what its string literals name nearby."""
    return _search(path, code, guess=True)


class _SourceFile:
    """The imports and string literals of one source file."""

    def __init__(self, folder: Path, source: bytes) -> None:
        self.folder = folder
        self.imports: set[tuple[int, str]] = set()
        """The number of leading dots, and the dotted name."""

        self.strings: set[str] = set()
        # Loading the bot reports a mistake, with its line.
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Import):
                    self.imports.update((0, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    prefix = f"{node.module}." if node.module else ""
                    self.imports.update((node.level, prefix + alias.name) for alias in node.names)
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    self.strings.add(node.value)

    def paths(self, folders: Iterable[Path]) -> Iterator[Path]:
        """Yield each string as a path from this file's folder, the current one and `folders`."""
        # Alone, dots and slashes are far more often punctuation.
        names = [s for s in self.strings if s.strip("./\\") and not isabs(s)]
        for folder, name in product({self.folder, Path.cwd(), *folders}, names):
            yield Path(os.path.normpath(folder / name))

    def modules(self, roots: set[Path], guess: bool) -> Iterator[Path]:
        """Yield the files of the modules that it imports and, if `guess`, that a string names."""
        for dots, name in self.imports | {(0, string) for string in self.strings if guess}:
            parents = [self.folder, *self.folder.parents]
            for root in parents[dots - 1 : dots] if dots else roots:
                yield from _module_files(root, name.split("."), "*" if guess else "*.py")


def _search(bot: Path, code: bytes, guess: bool) -> Dependencies:
    bot_folder, found = bot.resolve().parent, set[Path]()
    sources = [_SourceFile(bot_folder, code)] if bot.suffix.lower() == ".py" else []
    while True:
        # One file may add the folder from which another imports, so all are looked at again.
        named = (Path(string) for source in sources for string in source.strings)
        absolute = {path for path in named if path.is_absolute() and path.name and isdir(path)}
        roots = {
            bot_folder,
            *absolute,
            *(p for source in sources for p in source.paths([bot_folder]) if isdir(p)),
        }
        needed = {file for source in sources for file in source.modules(roots, guess)}
        if guess:
            needed.update(
                p for source in sources for p in source.paths(roots - absolute) if isfile(p)
            )
            # An exporter may put a model's weights beside it, in a file that no source names.
            weights = [Path(f"{file}.data") for file in needed if file.suffix == ".onnx"]
            needed.update(filter(isfile, weights))
        if not (new := needed - found):
            used = (folder for folder in absolute if any(f.is_relative_to(folder) for f in found))
            return Dependencies(sorted(found), sorted(used))
        sources += [
            _SourceFile(file.parent, file.read_bytes()) for file in new if file.suffix == ".py"
        ]
        found |= new


def _module_files(folder: Path, parts: list[str], pattern: str) -> Iterator[Path]:
    """Yield the files of the module with this dotted name, or all files of its package.

    A folder without an `__init__.py` may hold anything, so there only the named module counts.
    """
    for part in parts:
        if not part.isidentifier():
            return
        if isfile(file := folder / f"{part}.py"):
            yield file
        if isfile((folder := folder / part) / "__init__.py"):
            yield from (f for f in folder.rglob(pattern) if f.is_file() and f.suffix != ".pyc")
            return
