"""Picks what plays from all that one student has handed in on a learning platform."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from duelhall import BotError
from duelhall.packages.manifest import MANIFEST_NAME
from duelhall_ops.arena import bot_files
from duelhall_ops.arena.bot_files import Files
from duelhall_ops.arena.lms import Upload
from duelhall_protocol.bot_archives import is_litter


class Choice(NamedTuple):
    """The files that play, under the student's names for them."""

    files: Files
    main: Upload
    """The upload that has the bot."""

    replaced: list[Upload]


class _Part(NamedTuple):
    upload: Upload
    files: Files

    @property
    def has_bot(self) -> bool:
        return any(bot_files.is_bot(*file) for file in self.files.items())


def choose_files(uploads: Sequence[Upload]) -> Choice:
    """Return a student's last attempt that has a bot, with what came after it. Raise `BotError`.

    So a resubmission replaces the first as a whole, but a report or a helper that is handed in
    later does not take the bot away.
    """
    wanted = [each for each in uploads if each.name is not None and not is_litter(each.name)]
    wanted = [each for each in wanted if not bot_files.is_document(each.name or "")]
    if not wanted:
        raise BotError("only text or documents were handed in, and no bot")
    if len(wanted) > 1 and any(each.attempt is None for each in wanted):
        raise BotError("the dates in its names cannot be read; keep only the latest attempt")
    wanted.sort(key=lambda each: (each.attempt, each.number))
    parts: list[_Part] = []
    # From the newest back, so that an attempt which is replaced is never read.
    for _, attempt in groupby(reversed(wanted), key=lambda each: each.attempt):
        parts += _newest_of_each([_read(upload) for upload in attempt], parts)
        if any(part.has_bot for part in parts):
            break
    parts = _without_older_bots(parts)
    used = [part.upload for part in parts]
    main = next((part.upload for part in parts if part.has_bot), used[0])
    return Choice(_merge(parts), main, [each for each in wanted if each not in used])


def _read(upload: Upload) -> _Part:
    files = bot_files.read_entry(upload.path, upload.name or "")
    return _Part(upload, {k: data for k, data in files.items() if not bot_files.is_document(k)})


def _newest_of_each(attempt: list[_Part], later: list[_Part]) -> list[_Part]:
    """Give an attempt's files their first names back, and drop each that a newer one replaces."""
    code = b"".join(
        content
        for part in (*attempt, *later)
        for name, content in part.files.items()
        if bot_files.is_code_or_zip(name)
    )
    kept: list[_Part] = []
    for part in attempt:
        part = _with_original_name(part, code)
        taken = {name for newer in (*later, *kept) for name in newer.files}
        if not part.files.keys() <= taken:
            kept.append(part)
    return kept


def _with_original_name(part: _Part, code: bytes) -> _Part:
    """Drop the number that Canvas may have added, unless it can be the student's, as in w-2.npy."""
    given, plain = part.upload.name, part.upload.unnumbered_name
    if not (given and plain and given != plain and len(part.files) == 1) or _names(code, given):
        return part
    if bot_files.is_code_or_zip(plain) or _names(code, plain) or "." not in plain:
        return _Part(part.upload, {plain: next(iter(part.files.values()))})
    return part


def _names(code: bytes, name: str) -> bool:
    return bool(re.search(rb"(?<![\w-])" + re.escape(name.encode(errors="replace")), code))


def _without_older_bots(parts: list[_Part]) -> list[_Part]:
    """If Canvas's files are several bots, keep the newest: it has no mark for an attempt."""
    bots = [part for part in parts if part.upload.number and part.has_bot]
    if len(bots) < 2 or any(MANIFEST_NAME in part.files for part in parts):
        return parts
    if not any(bot_files.is_zip(name) for part in bots for name in part.files):
        try:
            bot_files.package_of("", _merge(parts), {})
        except BotError:
            pass
        else:
            return parts  # One imports the others.
    return [part for part in parts if part not in bots[1:]]


def _merge(parts: list[_Part]) -> Files:
    return {name: content for part in reversed(parts) for name, content in part.files.items()}
