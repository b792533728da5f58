"""Signing up and in, and a person's bots."""

import reprlib
import secrets
from collections.abc import Iterable

from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_protocol import CloseCode, Code, Refusal
from duelhall_server.accounts import account_store, deck_store, renaming, roster_store, token_store
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.names import GUEST_PREFIX, check_not_reserved
from duelhall_server.accounts.passwords import hash_password, password_fits
from duelhall_server.connections.presence import Presence
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.rpc.peers import Peers, procedure
from duelhall_server.rules.catalog import RulesCatalog

_REVOKED = "this token has been revoked"


class AccountService:
    def __init__(
        self,
        database: Database,
        catalog: RulesCatalog,
        peers: Peers,
        presence: Presence,
        connections: ConnectionRegistry,
        limiter: Limiter,
        expiry: Expiry,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._peers = peers
        self._presence = presence
        self._connections = connections
        self._limiter = limiter
        self._expiry = expiry
        self.revocations = 0
        peers.register(self._close)

    async def register(
        self, name: str, password: str, invitation: str | None, address: str
    ) -> tuple[Account, token_store.IssuedToken]:
        password_hash = await self._admit(name, password, invitation, address)

        def create(db: Connection) -> tuple[Account, token_store.IssuedToken]:
            account = account_store.create(db, name, "human", password_hash=password_hash)
            if invitation:
                roster_store.redeem(db, invitation, account.id)
            return account, _equip(db, account, self._catalog.games.values())

        return await self._database.write(create)

    async def create_guest(self) -> tuple[Account, token_store.IssuedToken]:
        """A guest has no password: its token is the only way in, until it registers."""

        def create(db: Connection) -> tuple[Account, token_store.IssuedToken]:
            roster_store.check_may_register(db, None)
            # Short numbers while there are few guests, and longer ones when those run out.
            names = (f"{GUEST_PREFIX}{secrets.randbelow(10**digits)}" for digits in range(4, 20))
            name = next(name for name in names if account_store.is_free(db, name))
            account = account_store.create(db, name, "human", guest=True)
            return account, _equip(db, account, self._catalog.games.values())

        return await self._database.write(create)

    async def register_guest(
        self, guest: Account, name: str, password: str, invitation: str | None, address: str
    ) -> tuple[Account, bool]:
        """Returns the account, and whether a contest's list had its old name to replace."""
        if not guest.guest:
            raise Refusal(Code.FORBIDDEN, "this account is registered already")
        password_hash = await self._admit(name, password, invitation, address)

        def register(db: Connection) -> tuple[Account, bool]:
            if invitation:
                roster_store.redeem(db, invitation, guest.id)
            account = account_store.register_guest(db, guest.id, name, password_hash)
            return account, renaming.replace_names(db, {guest.name.lower(): name})

        return await self._database.write(register)

    async def reconnect(self, account_id: int) -> None:
        """Closes the account's sockets so that its clients say hello again, under its new name."""
        why = "this account has changed"
        await self._peers.broadcast_and_wait(
            self._close, [account_id], None, CloseCode.RESTARTING, why
        )

    async def _admit(self, name: str, password: str, invitation: str | None, address: str) -> str:
        """Checks a sign-up and returns the password's hash, which is too slow to make first."""
        check_not_reserved(name)

        def check(db: Connection) -> None:
            roster_store.check_may_register(db, invitation)
            account_store.check_free(db, name)

        await self._database.read(check)
        if not invitation:  # An invitation works only once, so it needs no limit.
            self._limiter.sign_ups.charge(address)
        return await hash_password(password)

    async def sign_in(self, name: str, password: str) -> tuple[Account, token_store.IssuedToken]:
        if (account := await self._with_password(name, password)) is None:
            raise Refusal(Code.UNAUTHORIZED, "that name and password do not fit an account")
        if ban := await self._database.read(account_store.ban_message, account.id):
            raise Refusal(Code.FORBIDDEN, ban)
        return account, await self._database.write(token_store.issue, account.id)

    async def confirm(self, account: Account, password: str) -> None:
        """For what a stolen token must not be enough to do."""
        if not await self._with_password(account.name, password):
            raise Refusal(Code.FORBIDDEN, "that is not this account's password")

    async def change_password(self, bearer: token_store.Bearer, password: str) -> None:
        """Signs the account out everywhere else."""
        account_id, password_hash = bearer.account.id, await hash_password(password)

        def change(db: Connection) -> list[str]:
            account_store.set_password(db, account_id, password_hash)
            return token_store.revoke(db, account_id, None, sparing=bearer.token_id)

        revoked = await self._database.write(change)
        await self.sign_out(account_id, revoked, "this account's password has been changed")

    async def _with_password(self, name: str, password: str) -> Account | None:
        found = await self._database.read(account_store.find_with_password, name)
        if found and await password_fits(found[1], password):
            return found[0]
        return None

    async def authenticate(self, token: str) -> token_store.Bearer:
        if bearer := await self._database.read(
            token_store.authenticate, token, self._expiry.token_idle
        ):
            self._expiry.note_use(bearer)
            self._limiter.remember(token, bearer.account.id)
            return bearer
        message = "this token is unknown or revoked; sign in again, or give the bot a new one"
        raise Refusal(Code.UNAUTHORIZED, message)

    async def create_bot(
        self, owner: Account, name: str
    ) -> tuple[Account, token_store.IssuedToken]:
        if owner.kind == "bot":
            raise Refusal(Code.FORBIDDEN, "a bot cannot own bots; use its owner's token")
        if owner.guest:
            raise Refusal(Code.FORBIDDEN, "a guest cannot own bots; register first")
        check_not_reserved(name)

        def create(db: Connection) -> tuple[Account, token_store.IssuedToken]:
            self._limiter.bots.check(len(account_store.bots_of(db, owner.id)))
            bot = account_store.create(db, name, "bot", owner_id=owner.id)
            return bot, _equip(db, bot, self._catalog.games.values())

        return await self._database.write(create)

    async def own_bot(self, owner: Account, name: str) -> Account:
        bot = await self._database.read(account_store.find, name)
        if bot is None or bot.owner_id != owner.id:
            raise Refusal(Code.NOT_FOUND, f"you have no bot named {reprlib.repr(name)}")
        return bot

    async def revoke(self, account: Account, token_id: str | None = None) -> None:
        """Revokes one token or all of them, and closes the sockets that used them."""
        revoked = await self._database.write(token_store.revoke, account.id, token_id)
        if token_id and not revoked:
            raise Refusal(Code.NOT_FOUND, f"{account.name} has no token {reprlib.repr(token_id)}")
        await self.sign_out(account.id, revoked)

    async def sign_out(self, account_id: int, revoked: list[str], why: str = _REVOKED) -> None:
        """Closes the sockets that came with these tokens, and tells them `why`."""
        await self._peers.broadcast_and_wait(
            self._close, [account_id], revoked, CloseCode.REFUSED, why
        )

    async def expel(self, family: list[Account], why: str) -> None:
        """Closes every socket of accounts that can no longer sign in."""
        ids = [account.id for account in family]
        await self._peers.broadcast_and_wait(self._close, ids, None, CloseCode.REFUSED, why)

    async def close_revoked(self) -> None:
        """Checks the token of each of this node's sockets against the database."""
        self.revocations += 1
        own = {each: each.token_id for each in self._presence.all() if each.token_id}
        valid = await self._database.read_slow(token_store.valid, list(own.values()))
        for connection, token_id in own.items():
            if token_id not in valid:
                connection.close(CloseCode.REFUSED, _REVOKED)

    @procedure("accounts.disconnect")
    def _close(self, accounts: list[int], token_ids: list[str] | None, code: int, why: str) -> None:
        """Those accounts' sockets on this node: all, or those that came with these tokens."""
        self.revocations += 1
        for account_id in accounts:
            for connection in self._connections.here(account_id):
                if token_ids is None or connection.token_id in token_ids:
                    connection.close(code, why)


def _equip(db: Connection, account: Account, games: Iterable[Game]) -> token_store.IssuedToken:
    for game in games:
        if game.decks:
            deck_store.create(
                db, account.id, game.id, "Starter", game.decks.starter(), selected=True
            )
    return token_store.issue(db, account.id)
