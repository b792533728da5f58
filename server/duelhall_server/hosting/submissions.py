"""Lists the frozen versions of a ladder's season, and packs them into one zip for an operator."""

import asyncio
import io
import re
import zipfile
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from duelhall_games.spreadsheets import sheet_text
from duelhall_protocol.bot_archives import is_litter
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.account_store import WITH_OWNERS
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts
from duelhall_server.hosting import freezes, version_store
from duelhall_server.hosting.freezes import Freeze
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.version_store import StoredVersion
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.ratings.rating_store import season_id

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_INDEX_COLUMNS = [
    *("folder", "bot", "owner", "roster_name", "roster_email", "roster_reference"),
    *("number", "label", "digest", "uploaded_at", "note"),
]


@dataclass(frozen=True)
class Submission:
    """One entry of a ladder. If it has no version, `note` says why, and it has no folder."""

    bot: str
    owner: str
    note: str | None
    roster_name: str | None = None
    roster_email: str | None = None
    roster_reference: str | None = None
    folder: str | None = None
    number: int | None = None
    label: str | None = None
    digest: str | None = None
    uploaded_at: datetime | None = None


@dataclass(frozen=True)
class Submissions:
    frozen: bool
    """False before the deadline, when these are the versions that are live now."""

    deadline: datetime | None
    entries: list[Submission]


def read_submissions(
    db: Connection, ladder: Ladder, season: int | None
) -> tuple[Submissions, dict[str, StoredVersion]]:
    """Return a season's entries, and the version that belongs in each folder."""
    deadline = freezes.passed_deadline(db, season_id(db, ladder.name, season))
    frozen = freezes.at(db, ladder.name, deadline or utc_now())
    people = roster_store.people_by_account(db, ladder.groups)
    owned = WITH_OWNERS.where(accounts.c.id.in_(frozen), accounts.c.owner_id.is_not(None))
    entries, by_folder = [], {}
    for bot in db.execute(owned.order_by(accounts.c.folded_name)):
        if bot.deleted_at and not (deadline and deadline < bot.deleted_at):
            continue
        entry = Submission(bot.name, bot.owner, _note(frozen[bot.id]))
        if person := people.get(bot.owner):
            entry = replace(entry, **{f"roster_{key}": text for key, text in vars(person).items()})
        if version_id := frozen[bot.id].version_id:
            folder = _folder_name(bot.name)
            version = by_folder[folder] = version_store.get(db, version_id)
            entry = replace(
                entry,
                folder=folder,
                number=version.number,
                label=version.label,
                digest=version.digest,
                uploaded_at=version.uploaded_at,
            )
        entries.append(entry)
    return Submissions(deadline is not None, deadline or ladder.ends_at, entries), by_folder


async def stream_zip(
    packages: PackageStorage, submissions: Submissions, by_folder: dict[str, StoredVersion]
) -> AsyncIterator[bytes]:
    """Yield a zip with `index.csv` and a folder for each bot, holding one bot at a time."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as combined:
        rows = [vars(entry) for entry in submissions.entries]
        combined.writestr("index.csv", sheet_text(_INDEX_COLUMNS, rows))
        for folder, version in by_folder.items():
            chunks = [chunk async for chunk in packages.stream(version.id, version.size)]
            await asyncio.to_thread(_copy_files, b"".join(chunks), combined, folder, version)
            yield pipe.take()
    yield pipe.take()


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so that a zip which is written to it can be sent as it grows."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def _copy_files(archive: bytes, into: zipfile.ZipFile, folder: str, version: StoredVersion) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as source:
        for member in source.infolist():
            copy = zipfile.ZipInfo(
                f"{folder}/{member.filename}", version.uploaded_at.timetuple()[:6]
            )
            copy.create_system, copy.external_attr = member.create_system, member.external_attr
            into.writestr(copy, source.read(member), zipfile.ZIP_DEFLATED)


def _folder_name(bot: str) -> str:
    """Return the bot's name, or `bot.NAME` if a system or a tool treats that name specially."""
    is_special = _WINDOWS_DEVICE.fullmatch(bot) or is_litter(bot) or bot in ("target", "venv")
    return f"bot.{bot}" if is_special or not bot[0].isalnum() else bot


def _note(freeze: Freeze) -> str | None:
    if freeze.pending_ids:
        return "an upload is still to be built, and counts if it passes"
    if freeze.was_deleted:
        return "its version has been deleted"
    return None if freeze.version_id else "no upload had passed"
