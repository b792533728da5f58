"""Exports or deletes a person's data at their own request."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from pydantic_core import to_json
from sqlalchemy import Connection

from duelhall_server.accounts import (
    account_store,
    deck_store,
    preference_store,
    roster_store,
    token_store,
)
from duelhall_server.accounts.bots import BotService
from duelhall_server.accounts.service import AccountService
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.admin import erasure
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.history import profiles
from duelhall_server.history.exports import Export, stream
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import Reader
from duelhall_server.hosting.personal_data import HostedData
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.matches.router import MatchRouter
from duelhall_server.reviews.service import ReviewService
from duelhall_server.rpc.caches import CacheRefresher

_DELETED = "this account has been deleted"


@dataclass(eq=False)
class PersonalData:
    database: Database
    accounts: AccountService
    bots: BotService
    disconnector: Disconnector
    match_router: MatchRouter
    lobby: Lobby
    caches: CacheRefresher
    hosted_data: HostedData
    reviews: ReviewService

    async def export(self, account: Account) -> AsyncIterator[str]:
        """Yield JSON Lines: a line for the account, and for each bot, match and review.

        An owner also gets a line for each uploaded version, and for each log of a hosted bot.
        """
        for member in await self.database.read(account_store.with_bots, account):
            yield await self.database.read_slow(_describe, member)
            own = Filters(player=member.name)
            export = Export(own, "jsonl", Reader(account.id), moves=True, decks=True)
            async for text in stream(self.database, export):
                yield text
            async for text in self.reviews.export(member):
                yield text
            if member.owner_id == account.id:
                async for text in self.hosted_data.export(member):
                    yield text

    async def delete_account(self, account: Account, password: str, address: str) -> None:
        """Delete an account with its bots. Anyone but a guest must give the password."""
        if not account.guest:
            await self.accounts.confirm_password(account, password, address)
        await self._delete(account)

    async def delete_bot(self, owner: Account, name: str) -> None:
        await self._delete(await self.bots.get(owner, name))

    async def _delete(self, account: Account) -> None:
        database = self.database
        await database.read(erasure.check_not_last_operator, account)
        members = await database.read(account_store.with_bots, account)
        await self.hosted_data.stop_playing(members)
        for member in members:
            revoked = await database.write(token_store.revoke, member.id, None)
            await self.disconnector.close_for_tokens(member.id, revoked, _DELETED)
            await self.match_router.resign_all(member.id)
            await self.lobby.withdraw_invitations(member.id)
        for member in members:
            for batch in await database.read_slow(erasure.seat_batches, member.id):
                await database.write(erasure.erase_notes, batch)
            await self.hosted_data.delete_logs(member)
        # Last, so that after a crash the account can be deleted again.
        await database.write(erasure.erase, members)
        await self.disconnector.close_for_accounts(members, _DELETED)
        await self.caches.refresh()
        await self.hosted_data.delete_packages()


def _describe(db: Connection, account: Account) -> str:
    about = {
        "account": profiles.profile(db, account.name),
        "settings": preference_store.get(db, account.id),
        "decks": deck_store.list_decks(db, account.id, None),
        "rosters": roster_store.entries_of(db, account.id),
    }
    return to_json(about, ensure_ascii=True).decode() + "\n"
