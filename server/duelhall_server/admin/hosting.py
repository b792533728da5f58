"""What operators do for hosted bots: runners' tokens, and a ladder's frozen versions."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

from duelhall_server.accounts.operators import AdminContext
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.hosting import runner_tokens
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.runner_tokens import NewRunnerToken, RunnerToken
from duelhall_server.hosting.submissions import Submissions, read_submissions, stream_zip
from duelhall_server.ladders.registry import LadderRegistry


@dataclass(frozen=True)
class OnlineRunner:
    id: str
    name: str
    token: str
    """The name of its token."""

    bots: int
    builds: int


@dataclass(eq=False)
class HostingAdmin:
    database: Database
    ladders: LadderRegistry
    packages: PackageStorage
    dispatcher: Dispatcher

    async def create_token(self, admin: AdminContext, name: str) -> NewRunnerToken:
        return await admin.action("create runner token", name).write(runner_tokens.issue, name)

    async def list_tokens(self) -> list[RunnerToken]:
        in_use = {lease.token_id for lease in self.dispatcher.leases.by_runner.values()}
        return [
            replace(token, last_seen_at=utc_now()) if token.id in in_use else token
            for token in await self.database.read(runner_tokens.list_all)
        ]

    async def revoke_token(self, admin: AdminContext, token_id: str) -> None:
        name = await self.database.read(runner_tokens.name_of, token_id)
        await admin.action("revoke runner token", name).write(runner_tokens.revoke, token_id)
        await self.dispatcher.refresh()

    async def list_runners(self) -> list[OnlineRunner]:
        names = {each.id: each.name for each in await self.database.read(runner_tokens.list_all)}
        return [
            OnlineRunner(
                *(runner_id, lease.name, names[lease.token_id]),
                bots=len(lease.orders.bots) if lease.orders else 0,
                builds=len(lease.orders.builds) if lease.orders else 0,
            )
            for runner_id, lease in self.dispatcher.leases.by_runner.items()
            if lease.token_id in names
        ]

    async def list_versions(self, name: str, season: int | None) -> Submissions:
        ladder = self.ladders.get_scheduled(name)
        submissions, _ = await self.database.read_slow(read_submissions, ladder, season)
        return submissions

    async def download_versions(
        self, admin: AdminContext, name: str, season: int | None
    ) -> tuple[str, AsyncIterator[bytes]]:
        """Return the ladder's name and a zip of its entries' code. That is logged."""
        ladder = self.ladders.get_scheduled(name)
        submissions, by_folder = await self.database.read_slow(read_submissions, ladder, season)
        await admin.action("export versions", ladder.name, season=season).write(lambda _: None)
        return ladder.name, stream_zip(self.packages, submissions, by_folder)
