"""A hosted bot and its versions, as their owner sees them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from duelhall_server.core.account import Account
from duelhall_server.hosting import contests, freezes, version_store
from duelhall_server.hosting.version_store import HostedSettings, Status, StoredVersion
from duelhall_server.tournaments import tournament_store


@dataclass(frozen=True)
class Version:
    number: int
    status: Status
    live: bool
    label: str | None
    """What its matches are recorded under. It gets one when it passes."""

    games: list[str] | None
    filename: str
    size: int
    digest: str
    uploaded_at: datetime
    problem: str | None
    """Why it was rejected, or why it is still queued."""

    frozen_for: list[str]


@dataclass(frozen=True)
class VersionWithLogs(Version):
    build_log: str
    trial_log: str


@dataclass(frozen=True)
class Hosting:
    name: str
    status: Literal["none", "waiting", "online", "pausing", "paused"]
    paused: bool
    live: int | None
    problem: str | None
    ladders: list[str]
    tournaments: list[str]
    versions: list[Version]
    """Newest first."""


@dataclass(frozen=True)
class StoredBot:
    """All that is stored of a bot's hosting, apart from packages and logs."""

    account: Account
    settings: HostedSettings
    versions: list[StoredVersion]
    frozen_for: dict[str, list[str]]
    ladders: list[str]
    tournaments: list[str]

    def describe(self, version: StoredVersion, problem: str | None = None) -> Version:
        return Version(
            number=version.number,
            status=version.status,
            live=version.id == self.settings.live_id,
            label=version.label,
            games=version.games,
            filename=version.filename,
            size=version.size,
            digest=version.digest,
            uploaded_at=version.uploaded_at,
            problem=version.problem or problem,
            frozen_for=self.frozen_for.get(version.id, []),
        )


def read_bots(db: Connection, bots: Collection[Account]) -> list[StoredBot]:
    ids = [bot.id for bot in bots]
    versions, frozen_for = version_store.of_bots(db, ids), freezes.ladders_by_version(db, ids)
    ladders, tournaments = contests.ladders_by_bot(db, ids), tournament_store.list_all(db)
    found = []
    for bot in bots:
        settings = version_store.settings_of(db, bot.id) or HostedSettings()
        own = [version for version in versions if version.account_id == bot.id]
        own.sort(key=lambda version: -version.number)
        upcoming = contests.upcoming_among(tournaments, settings.tournaments)
        names = ([each.name for each in ladders[bot.id]], [each.name for each in upcoming])
        found.append(StoredBot(bot, settings, own, frozen_for, *names))
    return found
