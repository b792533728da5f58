"""Makes a package from a path, a zip or files in memory. None of the bot's code runs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from duelhall.errors import BotError
from duelhall.packages.dependencies import guess_dependencies
from duelhall.packages.detection import BOT_SUFFIXES, manifest_for
from duelhall.packages.folders import read_files, walk
from duelhall.packages.manifest import MANIFEST_NAME, Manifest, is_parameter_file
from duelhall.packages.package import BotPackage
from duelhall.packages.sources import suffix_of
from duelhall.packages.toolchains import SOURCE_SUFFIXES
from duelhall_protocol.bot_archives import (
    BOT_LIMITS,
    MAX_ARCHIVE_BYTES,
    MAX_UNPACKED_BYTES,
    ArchiveError,
    clean_paths,
    is_litter,
    read_archive,
    without_wrapping_folders,
)


def is_package_path(path: Path) -> bool:
    """Return whether a path names a folder, a zip or the source file of a program."""
    return suffix_of(path.name) in (".zip", *SOURCE_SUFFIXES) or path.is_dir()


def read_package(path: Path) -> BotPackage:
    """Read a folder, a zip or one file. Raises `BotError`.

    A `.py` file brings the modules and data that it names inside its own folder.
    """
    name, suffix = str(path), suffix_of(path.name)
    with _errors_named(name):
        if path.is_dir():
            return _package(name, _files_in(path))
        if suffix == ".zip":
            return _package(name, read_archive(_read(path, MAX_ARCHIVE_BYTES)))
        path.stat()  # A missing file is reported as such, whatever its suffix.
        if suffix not in (*BOT_SUFFIXES, *SOURCE_SUFFIXES):
            kinds = ", ".join((*BOT_SUFFIXES, *SOURCE_SUFFIXES))
            raise BotError(f"a bot is a folder, a .zip, or one file that ends in {kinds}")
        content = _read(path, MAX_UNPACKED_BYTES)
        if path.name == MANIFEST_NAME and not is_parameter_file(content):
            raise BotError("it describes the folder that it is in; give that folder instead")
        needed = _needed_files(path, content) if suffix == ".py" else {}
        return _package(name, {**needed, path.name: content}, path.name)


def read_folder(path: Path) -> dict[str, bytes]:
    """Return a folder's files by relative path, as a package would hold them. Raises `BotError`."""
    with _errors_named(str(path)):
        return clean_paths(_files_in(path).items())


def package_from_files(
    name: str, files: Mapping[str, bytes], entry: str | None = None
) -> BotPackage:
    """Return the package of these files. `entry` names the bot's file. Raises `BotError`."""
    with _errors_named(name):
        return _package(name, files, entry)


def package_from_archive(name: str, data: bytes) -> BotPackage:
    """Return the package in a zip. Raises `BotError`."""
    with _errors_named(name):
        return _package(name, read_archive(data))


def builtin_package(name: str) -> BotPackage:
    """Return a package with no files, which stands for the built-in bot of this name."""
    return BotPackage(name, {}, Manifest(entry=name))


def _package(name: str, files: Mapping[str, bytes], entry: str | None = None) -> BotPackage:
    BOT_LIMITS.check(len(files), sum(map(len, files.values())))
    files = clean_paths(files.items())
    if entry is None:
        files = without_wrapping_folders(files)
        return BotPackage(name, files, manifest_for(files))
    manifest = manifest_for(files, entry)
    # An upload sends only the files, so they must say which of them is the bot.
    if len(files) > 1 and MANIFEST_NAME not in files and not _is_plain(files, manifest):
        files[MANIFEST_NAME] = f"entry = {json.dumps(entry, ensure_ascii=False)}\n".encode()
    return BotPackage(name, files, manifest)


def _is_plain(files: Mapping[str, bytes], manifest: Manifest) -> bool:
    with suppress(BotError):
        return manifest_for(files) == manifest
    return False


def _files_in(folder: Path) -> dict[str, bytes]:
    root = folder.resolve()
    return read_files(root, walk(root))


def _needed_files(bot: Path, code: bytes) -> dict[str, bytes]:
    """Return the files in a Python bot's folder that it imports or names, without litter."""
    root = bot.resolve().parent
    inside = [path for path in guess_dependencies(bot, code).files if path.is_relative_to(root)]
    return read_files(
        root, (path for path in inside if not any(map(is_litter, path.relative_to(root).parts)))
    )


def _read(path: Path, limit: int) -> bytes:
    """Return a file's content, or enough of it to show that it is past the limit."""
    if path.exists() and not path.is_file():
        raise BotError("it is a device, a pipe or a socket, not a file")
    with path.open("rb") as file:
        return file.read(limit + 1)


@contextmanager
def _errors_named(name: str) -> Iterator[None]:
    """Turn each failure into a `BotError` that begins with the package's name."""
    try:
        yield
    except (ArchiveError, BotError) as error:
        raise BotError(f"{name}: {error}") from None
    except OSError as error:
        culprit = name if error.filename in (None, name) else repr(error.filename)
        raise BotError(f"cannot read {culprit}: {error.strerror}") from None
