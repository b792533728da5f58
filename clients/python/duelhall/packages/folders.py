"""Reads a bot's files from a folder, within the limits on a zip and without leaving the folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from duelhall.errors import BotError
from duelhall_protocol.bot_archives import (
    BOT_LIMITS,
    MAX_DEPTH,
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    ArchiveError,
    is_generated_folder,
    is_litter,
)


def read_files(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    """Return these files by their path from `root`, which is a resolved folder above them all.

    Raises `BotError` for a link that leaves `root`, or past a limit.
    """
    files: dict[str, bytes] = {}
    size = 0
    for path in paths:
        name = path.relative_to(root).as_posix()
        if not _resolve_inside(root, path).is_file():
            raise BotError(f"{name!r} is a device, a pipe or a socket, not a file")
        with path.open("rb") as file:
            try:
                BOT_LIMITS.check(len(files) + 1, size + os.fstat(file.fileno()).st_size)
            except ArchiveError as error:
                raise BotError(f"{error}, and {name!r} goes past it") from None
            files[name] = file.read(MAX_UNPACKED_BYTES + 1)
        size += len(files[name])
    return files


def walk(root: Path) -> Iterator[Path]:
    """Yield the paths of the files below a resolved folder, without litter, through inner links."""
    folders = [root]
    # The list grows as it is read. Links can multiply its folders, hence the bound.
    for folder in folders:
        children = sorted(path for path in folder.iterdir() if not is_litter(path.name))
        if folder != root and is_generated_folder(folder.name, [path.name for path in children]):
            continue
        for path in children:
            target = _resolve_inside(root, path)
            if not target.is_dir():
                yield path
            elif folder.resolve().is_relative_to(target):
                name = path.relative_to(root).as_posix()
                raise BotError(f"{name!r} is a link to a folder that holds it; remove the link")
            elif len(folders) > MAX_FILES or len(path.parts) - len(root.parts) >= MAX_DEPTH:
                raise BotError(
                    f"there are too many folders; the limits are {MAX_FILES}, in {MAX_DEPTH} levels"
                )
            else:
                folders.append(path)


def _resolve_inside(root: Path, path: Path) -> Path:
    name = path.relative_to(root).as_posix()
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        raise BotError(f"{name!r} is a link that leads outside the folder; put a copy in its place")
    if not target.exists():
        raise BotError(f"{name!r} is a link that leads nowhere; remove it")
    if any(map(is_litter, target.relative_to(root).parts)):
        raise BotError(f"{name!r} is a link to a hidden file, and those are left out of a package")
    return target
