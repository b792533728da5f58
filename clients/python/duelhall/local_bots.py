"""Prepares a bot to run on its author's machine, for `bot run`, `bot retry`, duels and the lab.

A program is built, and becomes a `Build`. Any other bot's file becomes a `BotFile`, which the
process that plays it loads, even if it came in a folder or a zip. There is no sandbox here.
"""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypeVar

from duelhall.errors import BotError
from duelhall.launcher import TrustedLauncher
from duelhall.loader import BotFile, BotSource, snapshot_source
from duelhall.packages import BotPackage, Build, build_package, is_package_path, read_package
from duelhall.packages.folders import walk
from duelhall.packages.manifest import MANIFEST_NAME, is_parameter_file
from duelhall.packages.toolchains import SOURCE_SUFFIXES
from duelhall.working_folder import folder_for_lone_file
from duelhall_protocol.plugins import BOTS, plugins

T = TypeVar("T")

LocalBot: TypeAlias = BotSource | BotFile | Build


def pin(source: T) -> T | BotFile | Build:
    """If `source` is a path, read it now and build it, so that later edits reach no worker.

    The name of a built-in bot is never taken for a folder's. Raises `BotError`.
    """
    if not isinstance(source, str) or source in plugins(BOTS).names:
        return source
    if source and is_package_path(Path(source)):
        return _pin_package(source)
    found = snapshot_source(source)
    if isinstance(found, BotFile) and not _is_manifest(found):
        return found
    if Path(source).is_file():
        return _pin_package(source)  # That refuses it, and says what to give.
    _suggest_suffix(source)
    return source


def prepare_package(package: BotPackage, scratch: Path | None = None) -> BotFile | Build:
    """Build a package. A bot that is no program gets a copy, in `scratch` or a temporary folder."""
    build = build_package(package, TrustedLauncher())
    if package.is_program:
        return build
    # It may write in its folder, which must not change what the cache holds.
    copy = Path(tempfile.mkdtemp(prefix="duelhall-bot-", dir=scratch)).resolve()
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    shutil.copytree(build.folder, copy, symlinks=True, dirs_exist_ok=True)
    for path in [copy, *copy.rglob("*")]:
        if not path.is_symlink():
            path.chmod(0o700)
    return _entry_file(build, copy)


def locate(bot: BotFile) -> tuple[BotFile, Path | None]:
    """Return a bot's working directory, or None if it keeps ours, and the file to load there."""
    folder = _package_folder(bot) or folder_for_lone_file(bot.path, bot.code)
    return (bot._replace(path=bot.path.resolve()) if folder else bot), folder


def package_of(source: object) -> BotPackage | None:
    """Return the package that a pinned bot came from, or None if it came from none."""
    build = source.build if isinstance(source, BotFile) else source
    return build.package if isinstance(build, Build) else None


def name_of(source: LocalBot) -> str:
    """Return the name or path by which a command can load this bot."""
    if isinstance(source, str):
        return source
    if isinstance(source, Build):
        return source.package.name
    if isinstance(source, BotFile):
        return source.build.package.name if source.build else str(source.path)
    cls = getattr(source, "func", source)
    return str(getattr(sys.modules[cls.__module__], "__file__", None) or cls.__name__)


def with_author_paths(source: object, message: str) -> str:
    """Return a message in which a copy of a package has the path that its author gave."""
    if not (isinstance(source, BotFile) and source.build):
        return message
    if (folder := _package_folder(source)) == source.build.folder:  # It is the author's own.
        return message
    return message.replace(f"{folder}{os.sep}", f"{Path(name_of(source))}{os.sep}")


def echo_to_terminal(data: bytes) -> None:
    """Pass on what a program has written to standard error."""
    with suppress(OSError), open(2, "wb", closefd=False) as stderr:
        stderr.write(data)


def _pin_package(name: str) -> BotFile | Build:
    path = Path(name)
    # The name keeps any "./", without which a folder's might be a built-in bot's.
    package = replace(read_package(path), name=name)
    if path.is_dir() and not (package.is_program or package.manifest.build):
        folder = _unwrapped_folder(package, path.resolve())
        return _entry_file(Build(package, folder, ""), folder)
    return prepare_package(package)


def _is_manifest(file: BotFile) -> bool:
    return file.path.name == MANIFEST_NAME and not is_parameter_file(file.code)


def _suggest_suffix(name: str) -> None:
    """Raise `BotError` if a name lacks only the suffix of a package."""
    for suffix in (*SOURCE_SUFFIXES, ".zip"):
        if Path(name + suffix).is_file():
            raise BotError(f"there is no bot {name!r}; did you mean {name}{suffix}?")


def _unwrapped_folder(package: BotPackage, folder: Path) -> Path:
    """Return the top of a package's files, in a folder that may only wrap the one that has them."""
    if all((folder / name).exists() for name in package.files):
        return folder
    return Path(os.path.commonpath([file.parent for file in walk(folder)]))


def _entry_file(build: Build, folder: Path) -> BotFile:
    entry = str(build.package.manifest.entry)
    return BotFile(folder / entry, build.package.files.get(entry, b""), build)


def _package_folder(bot: BotFile) -> Path | None:
    if not bot.build:
        return None
    return bot.path.parents[str(bot.build.package.manifest.entry).count("/")]
