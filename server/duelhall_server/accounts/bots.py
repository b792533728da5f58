"""A person's bots and their tokens."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import account_store, renaming, token_store
from duelhall_server.accounts.names import check_not_reserved
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.accounts.service import AccountService, add_starter_decks
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.accounts.token_store import ActiveToken, IssuedToken
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.rpc.caches import CacheRefresher
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(frozen=True)
class OwnBot:
    name: str
    online: bool
    hosted: bool
    benched: Benching | None
    tokens: list[ActiveToken]


@dataclass(eq=False)
class BotService:
    """What an owner can do to their bots. A bot of another owner is refused as not found."""

    database: Database
    catalog: RulesCatalog
    limiter: Limiter
    accounts: AccountService
    connections: ConnectionRegistry
    disconnector: Disconnector
    caches: CacheRefresher
    benching_of: Callable[[int], Benching | None]

    async def create(self, owner: Account, name: str) -> tuple[Account, IssuedToken]:
        def create(db: Connection) -> tuple[Account, IssuedToken]:
            bot = self.create_account(db, owner, name)
            return bot, token_store.issue(db, bot.id)

        self.limiter.tokens.charge(str(owner.id))
        if owner.kind == "bot":
            raise Refusal(Code.FORBIDDEN, "a bot cannot own bots; use its owner's token")
        if owner.guest:
            raise Refusal(Code.FORBIDDEN, "a guest cannot own bots; register first")
        check_not_reserved(name)
        return await self.database.write(create)

    def create_account(self, db: Connection, owner: Account, name: str) -> Account:
        """Store a new bot, with its starter decks and no token."""
        self.limiter.bots.check(len(account_store.bots_of(db, owner.id)))
        bot = account_store.create(db, name, "bot", owner_id=owner.id)
        add_starter_decks(db, bot, self.catalog.games.values())
        return bot

    async def get(self, owner: Account, name: str) -> Account:
        bot = await self.database.read(account_store.find, name)
        if bot is None or bot.owner_id != owner.id:
            raise Refusal(Code.NOT_FOUND, f"you have no bot named {reprlib.repr(name)}")
        return bot

    async def list_bots(self, owner: Account) -> list[OwnBot]:
        def read(db: Connection) -> list[tuple[Account, bool, list[ActiveToken]]]:
            return [
                (bot, account_store.is_hosted(db, bot.id), token_store.list_active(db, bot.id))
                for bot in account_store.bots_of(db, owner.id)
            ]

        is_online = self.connections.is_online
        return [
            OwnBot(bot.name, is_online(bot.id), is_hosted, self.benching_of(bot.id), tokens)
            for bot, is_hosted, tokens in await self.database.read(read)
        ]

    async def rename(self, owner: Account, name: str, new_name: str) -> Account:
        self.limiter.tokens.charge(str(owner.id))
        bot = await self.get(owner, name)
        check_not_reserved(new_name)
        await self.database.write(renaming.rename, bot, new_name)
        await self.caches.refresh()
        await self.disconnector.force_reconnect(bot.id)
        return replace(bot, name=new_name)

    async def add_token(self, owner: Account, name: str) -> tuple[Account, IssuedToken]:
        self.limiter.tokens.charge(str(owner.id))
        bot = await self.get(owner, name)
        return bot, await self.database.write(token_store.issue, bot.id)

    async def revoke(self, owner: Account, name: str, token_id: str | None = None) -> None:
        """Revoke one of a bot's tokens, or all of them."""
        await self.accounts.revoke(await self.get(owner, name), token_id)
