"""Takes an owner's upload: checks who may upload and what they sent, and queues it as a version."""

import asyncio
import hashlib
from collections.abc import AsyncIterable, AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.bot_archives import (
    MAX_ARCHIVE_BYTES,
    ArchiveError,
    clean_paths,
    is_litter,
    read_archive,
    size_in_words,
    write_archive,
)
from duelhall_server.accounts import account_store, roster_store
from duelhall_server.accounts.bots import BotService
from duelhall_server.accounts.names import check_not_reserved
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings
from duelhall_server.db.database import Database
from duelhall_server.db.errors import InDoubtError
from duelhall_server.hosting import contests, packages, retention, version_store
from duelhall_server.hosting.descriptions import Version, read_bots
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.ladders.registry import LadderRegistry

_MAX_BYTES_IN_MEMORY = 32 * MAX_ARCHIVE_BYTES


@dataclass(eq=False)
class UploadService:
    database: Database
    settings: Settings
    limiter: Limiter
    bots: BotService
    ladders: LadderRegistry
    packages: PackageStorage
    dispatcher: Dispatcher

    def __post_init__(self) -> None:
        self._bytes_in_memory = 0
        self._unpacking = asyncio.Lock()
        """One at a time, which bounds the memory and leaves cores for play."""

    async def upload(
        self,
        owner: Account,
        name: str,
        filename: str | None,
        ladder_names: Collection[str],
        body: AsyncIterable[bytes],
    ) -> Version:
        """Queue a new version of a bot, make the bot if need be, and enter it in the ladders.

        Whatever can be refused without the body is refused before `body` is read.
        """
        ladders = [self.ladders.get_scheduled(each) for each in ladder_names]
        await self.database.read(self._find_bot, owner, name, ladders)
        async with self.limiter.uploading.turn(str(owner.id)):
            self.limiter.uploads.charge(str(owner.id))
            async with self._receive(body) as chunks, self._unpacking:
                archive, digest = await asyncio.to_thread(_repack, chunks, filename)
                package_id, size = await self.packages.save(archive), len(archive)

            def add(db: Connection) -> Version:
                bot = self._find_bot(db, owner, name, ladders)
                bot = bot or self.bots.create_account(db, owner, name)
                contests.enter_ladders(db, bot, ladders)
                retention.make_room(db, bot, size, self.settings)
                version_store.add(db, bot.id, package_id, filename or f"{name}.zip", size, digest)
                (stored,) = read_bots(db, [bot])
                return stored.describe(stored.versions[0])

            try:
                version = await self.database.write(add)
            except InDoubtError:
                raise  # The package may have its version. If not, it expires.
            except Refusal:
                await self.database.write(packages.release, package_id)
                await self.packages.delete_expired()
                raise
        await self.dispatcher.refresh()
        with suppress(Refusal):  # The upload has succeeded, and a later sweep will do this.
            await self.packages.delete_expired()
        return version

    @asynccontextmanager
    async def _receive(self, body: AsyncIterable[bytes]) -> AsyncIterator[list[bytes]]:
        """Hold a body in memory during the block. Refuses if all uploads together are too large."""
        chunks: list[bytes] = []
        try:
            async for chunk in body:
                chunks.append(chunk)
                self._bytes_in_memory += len(chunk)
                if self._bytes_in_memory > _MAX_BYTES_IN_MEMORY:
                    message = "the server is busy with other uploads; try again in a minute"
                    raise Refusal(Code.RATE_LIMITED, message, 60_000)
            yield chunks
        finally:
            self._bytes_in_memory -= sum(map(len, chunks))
            chunks.clear()

    def _find_bot(
        self, db: Connection, owner: Account, name: str, ladders: list[Ladder]
    ) -> Account | None:
        """Return the owner's bot, or None if it is to be made. Refuses a forbidden upload."""
        if reason := why_not_allowed(db, owner, self.settings):
            raise Refusal(Code.FORBIDDEN, reason)
        bot = account_store.find(db, name)
        if bot is None or bot.owner_id != owner.id:
            check_not_reserved(name)
            account_store.check_free(db, name)
            if account_store.find(db, owner.name) is None:
                raise Refusal(Code.UNAUTHORIZED, "this account has been deleted")
        elif ban := account_store.ban_message(db, bot.id):
            raise Refusal(Code.FORBIDDEN, ban)
        for ladder in ladders:
            contests.check_may_enter(db, ladder, bot or owner)
        return bot


def why_not_allowed(db: Connection, account: Account, settings: Settings) -> str | None:
    """Return why an account may not upload bots, or None if it may."""
    if account.kind == "bot":
        return "a bot cannot upload; use its owner's token"
    if account.guest:
        return "a guest cannot upload bots; register first"
    if settings.uploads == "all" or account.is_operator or roster_store.entries_of(db, account.id):
        return None
    return (
        "only operators and people on a roster may upload bots here; ask an operator for an "
        "invitation, or to start the server with DUELHALL_UPLOADS=all"
    )


def _repack(chunks: list[bytes], filename: str | None) -> tuple[bytes, str]:
    """Return a checked zip of the uploaded files, and its SHA-256. Equal files give equal zips."""
    body = b"".join(chunks)
    try:
        if filename is None or filename.lower().endswith(".zip"):
            archive = write_archive(read_archive(body))
        else:
            archive = write_archive(_lone_file(filename, body))
    except ArchiveError as error:
        raise Refusal(Code.BAD_MESSAGE, str(error)) from None
    if len(archive) > MAX_ARCHIVE_BYTES:
        message = f"the files are too large; the limit is {size_in_words(MAX_ARCHIVE_BYTES)} zipped"
        raise Refusal(Code.BAD_MESSAGE, message)
    return archive, hashlib.sha256(archive).hexdigest()


def _lone_file(filename: str, data: bytes) -> dict[str, bytes]:
    files = clean_paths([(filename, data)])
    (path,) = files
    if "/" in path or is_litter(path):
        raise ArchiveError(f"{filename!r} is not the name of a source file, without a folder")
    if not data:
        raise ArchiveError(f"{filename} is empty")
    return files
