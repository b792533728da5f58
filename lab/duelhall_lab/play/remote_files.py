"""A bot's file on a cluster's worker, which mirrors the author's paths under one root folder."""

import os
from pathlib import Path, PurePath

from duelhall.loader import BotFile
from duelhall.local_bots import with_author_paths


class RemoteBotFile(BotFile):
    """A bot's file whose `path` is that of the worker's copy."""

    name: str
    """The path as its author gave it."""

    root: Path
    import_folders: list[Path]
    """The copies of the folders that the bot adds to `sys.path` by their absolute paths."""


def mirror_path(path: PurePath) -> str:
    """Return where the copy of an absolute path lies under the root. A drive becomes a folder."""
    return "/".join(filter(None, [path.drive.replace("\\", "").rstrip(":"), *path.parts[1:]]))


def with_original_paths(bot: object, message: str) -> str:
    """Return a message about a bot, with its author's paths in place of the worker's."""
    if isinstance(bot, RemoteBotFile):
        return message.replace(f"{bot.root}{os.sep}", "/")
    return with_author_paths(bot, message)
