"""Checks the folder in which a build has run.

A build may leave links, pipes, unreadable folders or a tree of any depth. Nothing here follows a
link or opens a file.
"""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from duelhall.errors import BotError
from duelhall.folders import is_real_folder
from duelhall_protocol.bot_archives import MAX_PATH_BYTES, size_in_words

MAX_OUTPUT_BYTES = 512 * 2**20
MAX_OUTPUT_FILES = 20_000

_MAX_OUTPUT_DEPTH = 64
_READ_AND_EXECUTE = 0o555


class FileStamp(NamedTuple):
    """What changes when a file is rewritten."""

    size: int
    modified_ns: int


def seal(folder: Path) -> dict[str, FileStamp]:
    """Make every file executable and read-only, drop special files, and return the stamps by path.

    Raises `BotError` if the folder is past a limit.
    """
    stamps: dict[str, FileStamp] = {}
    count = size = 0
    pending = [folder]
    while pending:
        (parent := pending.pop()).chmod(0o755)
        for path in parent.iterdir():
            name = path.relative_to(folder).as_posix()
            _check_path(name)
            status = path.lstat()
            count, size = count + 1, size + status.st_size
            _check_amount(count, size)
            if is_real_folder(status):
                pending.append(path)
            elif stat.S_ISREG(status.st_mode):
                stamps[name] = FileStamp(status.st_size, status.st_mtime_ns)
                # A file with a second name may also be one outside the folder. On Windows the mode
                # would only stop the file from being deleted.
                if status.st_nlink == 1 and os.name != "nt":
                    path.chmod(_READ_AND_EXECUTE)
            elif not stat.S_ISLNK(status.st_mode):
                path.unlink()
    return stamps


def is_intact(folder: Path, stamps: Mapping[str, FileStamp]) -> bool:
    """Return whether the folder still has these files as they were."""
    try:
        statuses = ((folder / name).lstat() for name in stamps)
        found = [FileStamp(status.st_size, status.st_mtime_ns) for status in statuses]
    except OSError:
        return False
    return folder.is_dir() and found == list(stamps.values())


def _check_path(name: str) -> None:
    if len(os.fsencode(name)) > 2 * MAX_PATH_BYTES or name.count("/") >= _MAX_OUTPUT_DEPTH:
        raise BotError(f"it left a path that is too long, which begins {name[:60]!r}")


def _check_amount(count: int, size: int) -> None:
    if count > MAX_OUTPUT_FILES:
        raise BotError(f"it left more than {MAX_OUTPUT_FILES} files and folders")
    if size > MAX_OUTPUT_BYTES:
        raise BotError(f"it left more than {size_in_words(MAX_OUTPUT_BYTES)} of files")
