"""What an owner does with a hosted bot, apart from uploading it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES, MAX_FILES, MAX_UNPACKED_BYTES
from duelhall_server.accounts import account_store
from duelhall_server.accounts.bots import BotService
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings
from duelhall_server.db.database import Database
from duelhall_server.hosting import contests, log_store, retention, version_store
from duelhall_server.hosting.descriptions import (
    Hosting,
    StoredBot,
    Version,
    VersionWithLogs,
    read_bots,
)
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.log_store import BotLog, ListedLog
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.uploads import why_not_allowed
from duelhall_server.hosting.version_store import StoredVersion
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler


@dataclass(frozen=True)
class HostingLimits:
    archive_bytes: int
    unpacked_bytes: int
    files: int
    versions: int
    storage_bytes: int
    match_logs: int
    log_bytes: int


@dataclass(frozen=True)
class OpenContest:
    name: str
    game: str


@dataclass(frozen=True)
class HostingOverview:
    uploads: str
    may_upload: bool
    reason: str | None
    runners: int
    move_ms: int
    limits: HostingLimits
    storage_used: int
    ladders: list[OpenContest]
    tournaments: list[OpenContest]
    bots: list[Hosting]


@dataclass(frozen=True)
class HostingChanges:
    """What an owner wants to change. None leaves a thing as it is."""

    paused: bool | None
    live: int | None
    ladders: list[str] | None
    tournaments: list[str] | None


@dataclass(eq=False)
class HostingService:
    """A bot of another owner is refused as not found, even to an operator.

    The methods that describe or change a bot need the leader's `dispatcher`.
    """

    database: Database
    settings: Settings
    limiter: Limiter
    bots: BotService
    ladders: LadderRegistry
    scheduler: LadderScheduler
    packages: PackageStorage
    dispatcher: Dispatcher

    async def overview(self, caller: Account, name: str | None) -> HostingOverview:
        """Say whether the caller may upload, and what the bot `name`, or a new one, may enter."""
        settings, read = self.settings, self.database.read
        entrant = await self.bots.get(caller, name) if name else caller
        reason = await read(why_not_allowed, caller, settings)
        ladders, tournaments = await read(contests.open_to, entrant)
        counted = await read(retention.counted_versions, caller.id)
        stored = await read(lambda db: read_bots(db, account_store.bots_of(db, caller.id)))
        return HostingOverview(
            uploads=settings.uploads,
            may_upload=reason is None,
            reason=reason,
            runners=len(self.dispatcher.leases.by_runner),
            move_ms=settings.hosted_move_ms,
            limits=HostingLimits(
                *(MAX_ARCHIVE_BYTES, MAX_UNPACKED_BYTES, MAX_FILES, settings.versions_per_bot),
                *(settings.upload_bytes_per_owner, settings.logs_per_bot, log_store.MAX_LOG_BYTES),
            ),
            storage_used=sum(version.size for version in counted),
            ladders=[OpenContest(each.name, each.game) for each in ladders],
            tournaments=[OpenContest(each.name, each.game) for each in tournaments],
            bots=[self._describe_bot(bot) for bot in stored if bot.versions],
        )

    async def describe(self, owner: Account, name: str) -> Hosting:
        (stored,) = await self.database.read(read_bots, [await self.bots.get(owner, name)])
        return self._describe_bot(stored)

    async def change(self, owner: Account, name: str, changes: HostingChanges) -> Hosting:
        """Make all of the changes or none. Running matches go on as they began."""
        self.limiter.hosting_changes.charge(str(owner.id))
        bot = await self.bots.get(owner, name)
        ladders = [self.ladders.get_scheduled(each) for each in changes.ladders or ()]

        def change(db: Connection) -> list[str]:
            if version_store.settings_of(db, bot.id) is None:
                message = f"{bot.name} is not hosted; upload it with `duelhall bot upload` first"
                raise Refusal(Code.FORBIDDEN, message)
            if changes.paused is not None:
                version_store.change_settings(db, [bot.id], paused=changes.paused)
            if changes.live is not None:
                version_store.make_live(db, version_store.get_numbered(db, bot.id, changes.live))
            if changes.tournaments is not None:
                contests.set_tournaments(db, bot, changes.tournaments)
            return [] if changes.ladders is None else contests.set_ladders(db, bot, ladders)

        for ladder in await self.database.write(change):
            await self.scheduler.dismiss(ladder, bot.id, "it has been withdrawn")
        await self.dispatcher.refresh()
        return await self.describe(owner, bot.name)

    async def version(self, owner: Account, name: str, number: int) -> VersionWithLogs:
        bot = await self.bots.get(owner, name)

        def read(db: Connection) -> tuple[StoredBot, StoredVersion, tuple[str, str]]:
            version = version_store.get_numbered(db, bot.id, number)
            return read_bots(db, [bot])[0], version, version_store.logs_of(db, version.id)

        stored, version, (build_log, trial_log) = await self.database.read(read)
        described = self._describe_version(stored, version)
        return VersionWithLogs(**vars(described), build_log=build_log, trial_log=trial_log)

    async def package(
        self, owner: Account, name: str, number: int
    ) -> tuple[str, AsyncIterator[bytes]]:
        """Return a name for a version's zip, and the zip."""
        bot = await self.bots.get(owner, name)
        version = await self.database.read(version_store.get_numbered, bot.id, number)
        return f"{bot.name}-{number}", self.packages.stream(version.id, version.size)

    async def delete_version(self, owner: Account, name: str, number: int) -> None:
        bot = await self.bots.get(owner, name)
        await self.database.write(retention.delete_version, bot.id, number)
        await self.dispatcher.refresh()
        await self.packages.delete_expired()

    async def list_logs(self, owner: Account, name: str) -> list[ListedLog]:
        return await self.database.read(log_store.list_logs, (await self.bots.get(owner, name)).id)

    async def log(self, owner: Account, name: str, match_id: str) -> BotLog:
        bot = await self.bots.get(owner, name)
        return await self.database.read(log_store.get, bot.id, match_id)

    def _describe_bot(self, stored: StoredBot) -> Hosting:
        bot, paused, dispatcher = stored.account, stored.settings.paused, self.dispatcher
        versions = [self._describe_version(stored, version) for version in stored.versions]
        live = next((version.number for version in versions if version.live), None)
        rest = (stored.ladders, stored.tournaments, versions)
        if paused:
            is_pausing = dispatcher.is_assigned(bot.id)
            return Hosting(bot.name, "pausing" if is_pausing else "paused", True, live, None, *rest)
        if live is None:
            return Hosting(bot.name, "none", False, None, None, *rest)
        is_online, problem = dispatcher.is_online(bot.id), dispatcher.problem_of_bot(bot.id)
        return Hosting(bot.name, "online" if is_online else "waiting", False, live, problem, *rest)

    def _describe_version(self, stored: StoredBot, version: StoredVersion) -> Version:
        is_queued = version.status == "queued"
        return stored.describe(
            version, self.dispatcher.problem_of_build(version) if is_queued else None
        )
