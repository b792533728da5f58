"""The part of hosted bots in exporting and deleting a person's data."""

from base64 import b64encode
from collections.abc import AsyncIterator
from dataclasses import dataclass

from pydantic_core import to_json

from duelhall_protocol import Code, Refusal
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.hosting import log_store, version_store
from duelhall_server.hosting.descriptions import VersionWithLogs, read_bots
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.packages import PackageStorage


@dataclass(eq=False)
class HostedData:
    database: Database
    packages: PackageStorage
    dispatcher: Dispatcher

    async def export(self, bot: Account) -> AsyncIterator[str]:
        """Yield JSON Lines: one for each version, with its zip in base64, and one for each log."""
        (stored,) = await self.database.read(read_bots, [bot])
        for version in reversed(stored.versions):
            build_log, trial_log = await self.database.read(version_store.logs_of, version.id)
            about = vars(stored.describe(version))
            described = VersionWithLogs(**about, build_log=build_log, trial_log=trial_log)
            yield f'{{"bot":{_json(bot.name)},"version":{_json(described)},"package":"'
            async for chunk in self.packages.stream(version.id, version.size):
                yield b64encode(chunk).decode()
            yield '"}\n'
        for listed in reversed(await self.database.read(log_store.list_logs, bot.id)):
            try:
                log = await self.database.read(log_store.get, bot.id, listed.match)
            except Refusal as refusal:
                if refusal.code != Code.NOT_FOUND:  # A newer log may have pushed it out.
                    raise
            else:
                yield _json({"bot": bot.name, "match_log": log}) + "\n"

    async def stop_playing(self, accounts: list[Account]) -> None:
        """Pause the bots that are about to be deleted, so that they start no more matches."""
        ids = [account.id for account in accounts]
        await self.database.write(version_store.change_settings, ids, paused=True)
        await self.dispatcher.refresh()

    async def delete_logs(self, bot: Account) -> None:
        while await self.database.write(log_store.delete_some, bot.id):
            pass

    async def delete_packages(self) -> None:
        """Delete the zips of the versions that have just been erased."""
        await self.dispatcher.refresh()
        await self.packages.delete_expired()


def _json(value: object) -> str:
    return to_json(value, ensure_ascii=True).decode()
