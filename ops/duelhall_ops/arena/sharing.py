"""Decides which of the names that begin with `_` are helpers, which every bot gets a copy of."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from duelhall import BotError
from duelhall.packages.sources import suffix_of
from duelhall_ops.arena import bot_files
from duelhall_ops.arena.bot_files import Files
from duelhall_ops.arena.config import Announce
from duelhall_ops.arena.lms import find_uploads
from duelhall_ops.arena.results import DATABASE_NAME
from duelhall_protocol import Refusal
from duelhall_protocol.bot_archives import BOT_LIMITS
from duelhall_server.accounts.roster_files import MAX_ROSTER_BYTES, read_roster_file

_SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_ABOUT_THE_CLASS = re.compile(
    r"(?<![a-z])(roster|grades|gradebook|marks|students|class.?list|standings)(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Shared:
    """The helpers' files. `bots` are those among them that are bots themselves."""

    files: Files
    bots: Sequence[str]

    def for_submission(self, own: Files) -> Files:
        """Return the files that a submission gets. It gets a bot only by naming it.

        Such a file may be a base class, but as well a submission that has been set aside.
        """
        helpers = {path: data for path, data in self.files.items() if path not in self.bots}
        texts = [*own.values(), *helpers.values()]
        while named := [each for each in self.bots if each not in helpers and _is_in(each, texts)]:
            helpers |= {path: self.files[path] for path in named}
            texts = [self.files[path] for path in named]
        return helpers


def _is_in(file: str, texts: Sequence[bytes]) -> bool:
    return any(PurePath(file).stem.encode() in text for text in texts)


def read_shared(paths: Sequence[Path], private: Sequence[Path], announce: Announce) -> Shared:
    """Read the helpers, and say what is shared and what is not.

    `private` are resolved paths that no bot may get.
    """
    shared: dict[str, bytes] = {}
    for path in paths:
        try:
            files = {**shared, **_read_helper(path, private)}
            with bot_files.as_bot_errors():
                BOT_LIMITS.check(len(files), sum(map(len, files.values())))
            shared = files
        except BotError as error:
            announce(f"{path.name!r} is not shared: {error}")
    bots = [name for name in shared if "/" not in name and bot_files.is_bot(name, shared[name])]
    if names := sorted({path.partition("/")[0] for path in shared if path not in bots}):
        announce(f"Shared with every bot: {', '.join(map(repr, names))}.")
    if bots:
        announce(f"Shared with the bots that name them: {', '.join(map(repr, bots))}.")
    return Shared(shared, bots)


def _read_helper(path: Path, private: Sequence[Path]) -> Files:
    """Return the files of a helper. Raise `BotError` if bots should not see them."""
    if any(each.is_relative_to(path.resolve()) for each in private):
        raise BotError("it holds the roster or the results")
    if (module := path.name.partition(".")[0]) in sys.stdlib_module_names:
        raise BotError(f"it would take the place of Python's own module {module}")
    if bot_files.is_zip(path.name):
        raise BotError("a zip may hold submissions; unpack what the bots need")
    files = bot_files.read_entry(path, path.name)
    for name, content in files.items():
        if name.endswith(DATABASE_NAME) or _is_class_list(name, content):
            raise BotError(f"{name} looks like a class list or results")
    # A package may well define a base class for the bots.
    if path.is_dir() and f"{path.name}/__init__.py" not in files:
        with bot_files.as_bot_errors():
            is_download = find_uploads(sorted(path.iterdir()))
        if is_download or any(bot_files.is_bot(*file) for file in files.items()):
            raise BotError("it holds bots; if it is a package of helpers, add an __init__.py")
    return files


def _is_class_list(name: str, content: bytes) -> bool:
    if suffix_of(name) not in _SHEET_SUFFIXES:
        return False
    if _ABOUT_THE_CLASS.search(name):
        return True
    with suppress(Refusal):
        if len(content) <= MAX_ROSTER_BYTES:
            return any(person.email for person in read_roster_file(content, {}).people)
    return False
