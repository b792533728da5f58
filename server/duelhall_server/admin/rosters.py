"""What operators do about who may register: the policy, and rosters with their invitations."""

import asyncio
from dataclasses import dataclass

from duelhall_games.spreadsheets import sheet_text
from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.accounts.roster_files import SkippedRow, read_roster_file
from duelhall_server.accounts.roster_store import Group, Member, Registration
from duelhall_server.db.database import Database
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.rpc.caches import CacheRefresher


@dataclass(frozen=True)
class Roster:
    people: list[Member]


@dataclass(frozen=True)
class ImportedRoster(Roster):
    added: int
    group: str
    """As it was first spelt."""

    columns: dict[str, str]
    """The heading that was taken for each of `name`, `first`, `last`, `email`, `id`, `login`."""

    skipped: list[SkippedRow]
    report: list[str]
    """How the file was read, in sentences."""


@dataclass(eq=False)
class RosterAdmin:
    database: Database
    ladders: LadderRegistry
    scheduler: LadderScheduler
    caches: CacheRefresher

    async def set_registration(self, admin: AdminContext, mode: Registration) -> None:
        await admin.action("set registration", mode).write(roster_store.set_registration, mode)
        await self.caches.refresh()

    async def list_groups(self) -> list[Group]:
        return await self.database.read(roster_store.groups)

    async def members(self, group: str) -> list[Member]:
        return await self.database.read(roster_store.members, group)

    async def import_file(
        self,
        admin: AdminContext,
        group: str,
        content: bytes,
        headings: dict[str, str],
        code_page: CodePage | None,
    ) -> ImportedRoster:
        """Add a file's people to a group. `headings` are the operator's own choices, by field."""
        file = await asyncio.to_thread(read_roster_file, content, headings, code_page)
        group = await self.database.read(roster_store.stored_name, group)
        cells = {person: row.cells for person, row in file.people.items()}
        action = admin.action("import roster", group, people=len(file.people))
        added = await action.write(roster_store.add, group, cells)
        members = await self.members(group)
        return ImportedRoster(members, added, group, file.columns, file.skipped, file.report())

    async def invitations_csv(self, group: str, base_url: str) -> str:
        """Return a group as CSV, with a link for each invitation that is still unused."""
        rows = [
            {
                **vars(member),
                "account": "(deleted)" if member.account_deleted else member.account,
                # After the #, so that no proxy's log ever holds an invitation.
                "link": member.invitation and f"{base_url}join#{member.invitation}",
            }
            for member in await self.members(group)
        ]
        return sheet_text(["name", "email", "reference", "account", "invitation", "link"], rows)

    async def remove(self, admin: AdminContext, group: str, member_id: int) -> None:
        """Take a person out of a group, and their bots off the ladders that only it admitted."""
        action = admin.action("remove from roster", group, id=member_id)
        await action.write(roster_store.remove, group, member_id)
        for ladder in self.ladders.all():
            if group.lower() in map(str.lower, ladder.groups):
                await self.scheduler.recheck_entries(ladder.name)
