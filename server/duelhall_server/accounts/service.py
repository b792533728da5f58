"""Signing up, in and out, and an account's own settings."""

import reprlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import (
    account_store,
    deck_store,
    preference_store,
    renaming,
    roster_store,
    token_store,
)
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.names import GUEST_PREFIX, check_not_reserved
from duelhall_server.accounts.passwords import hash_password, password_fits
from duelhall_server.accounts.preferences import Preferences
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.accounts.token_lookups import TokenLookups
from duelhall_server.accounts.token_store import Bearer, IssuedToken
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.rpc.caches import CacheRefresher
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(eq=False)
class AccountService:
    """Creates people's accounts and checks who is calling. Each `address` is for the limits."""

    database: Database
    catalog: RulesCatalog
    limiter: Limiter
    expiry: Expiry
    disconnector: Disconnector
    caches: CacheRefresher

    def __post_init__(self) -> None:
        self._lookups = TokenLookups(self.database, self.expiry.token_idle)

    @property
    def revocations(self) -> int:
        """A number that rises whenever a token may have been revoked."""
        return self.disconnector.revocations

    async def register(
        self, name: str, password: str, invitation: str | None, address: str
    ) -> tuple[Account, IssuedToken]:
        def create(db: Connection, password_hash: str) -> tuple[Account, IssuedToken]:
            account = account_store.create(db, name, "human", password_hash=password_hash)
            if invitation:
                roster_store.redeem(db, invitation, account.id)
            return account, set_up_account(db, account, self.catalog.games.values())

        async with self.limiter.passwords.turn(address):
            await self._check_sign_up(name, invitation, address)
            return await self.database.write(create, await hash_password(password))

    async def create_guest(self, address: str) -> tuple[Account, IssuedToken]:
        """Create an account without a password. Its token is the only way in until it registers."""

        def create(db: Connection) -> tuple[Account, IssuedToken]:
            roster_store.check_may_register(db, None)
            # Short numbers while there are few guests, and longer ones when those run out.
            names = (f"{GUEST_PREFIX}{secrets.randbelow(10**digits)}" for digits in range(4, 20))
            name = next(name for name in names if account_store.is_free(db, name))
            account = account_store.create(db, name, "human", guest=True)
            return account, set_up_account(db, account, self.catalog.games.values())

        self.limiter.guests.charge(address)
        return await self.database.write(create)

    async def register_guest(
        self, guest: Account, name: str, password: str, invitation: str | None, address: str
    ) -> Account:
        """Give a guest a name and a password. Its clients reconnect under the new name."""

        def register(db: Connection, password_hash: str) -> tuple[Account, bool]:
            if invitation:
                roster_store.redeem(db, invitation, guest.id)
            account = account_store.register_guest(db, guest.id, name, password_hash)
            return account, renaming.replace_names(db, {guest.name.lower(): name})

        async with self.limiter.passwords.turn(address):
            if not guest.guest:
                raise Refusal(Code.FORBIDDEN, "this account is registered already")
            await self._check_sign_up(name, invitation, address)
            account, is_listed = await self.database.write(register, await hash_password(password))
        try:
            if is_listed:
                await self.caches.refresh()
        finally:
            await self.disconnector.force_reconnect(account.id)
        return account

    async def sign_in(self, name: str, password: str, address: str) -> tuple[Account, IssuedToken]:
        async with self.limiter.password_attempt(name, address):
            if (account := await self._find_by_password(name, password)) is None:
                raise Refusal(Code.UNAUTHORIZED, "that name and password do not fit an account")
            if ban := await self.database.read(account_store.ban_message, account.id):
                raise Refusal(Code.FORBIDDEN, ban)
            return account, await self.database.write(token_store.issue, account.id)

    async def authenticate(self, token: str) -> Bearer:
        """Return who holds a token, or refuse it as unauthorized."""
        bearer = await self._lookups.bearer_of(token)
        self.expiry.note_use(bearer)
        self.limiter.remember(token, bearer.limit_key)
        return bearer

    async def revoke(self, account: Account, token_id: str | None = None) -> None:
        """Revoke one token or all of them, and close the sockets that used them."""
        revoked = await self.database.write(token_store.revoke, account.id, token_id)
        if token_id and not revoked:
            raise Refusal(Code.NOT_FOUND, f"{account.name} has no token {reprlib.repr(token_id)}")
        await self.disconnector.close_for_tokens(account.id, revoked)

    async def confirm_password(self, account: Account, password: str, address: str) -> None:
        """Refuse unless the password is right. It guards what a stolen token must not allow."""
        async with self.limiter.password_attempt(account.name, address):
            await self._require_password(account, password)

    async def change_password(self, bearer: Bearer, old: str, new: str, address: str) -> None:
        """Set a new password, and revoke every token but the caller's."""
        account = bearer.account

        def change(db: Connection, password_hash: str) -> list[str]:
            account_store.set_password(db, account.id, password_hash)
            return token_store.revoke(db, account.id, None, keep=bearer.token_id)

        async with self.limiter.password_attempt(account.name, address):
            await self._require_password(account, old)
            revoked = await self.database.write(change, await hash_password(new))
            reason = "this account's password has been changed"
            await self.disconnector.close_for_tokens(account.id, revoked, reason)

    async def registration_mode(self) -> roster_store.Registration:
        return await self.database.read(roster_store.registration)

    async def join_group(self, account: Account, invitation: str) -> str:
        """Use a roster's invitation for an existing account, and return the group's name."""
        if account.kind == "bot" or account.guest:
            raise Refusal(Code.FORBIDDEN, "an invitation is for a person's registered account")
        return await self.database.write(roster_store.redeem, invitation, account.id)

    async def preferences(self, account: Account) -> Preferences:
        return await self.database.read(preference_store.get, account.id)

    async def change_preferences(self, account: Account, changes: dict[str, Any]) -> Preferences:
        return await self.database.write(preference_store.change, account.id, changes)

    async def _check_sign_up(self, name: str, invitation: str | None, address: str) -> None:
        """Refuse a sign-up that cannot succeed, before time is spent on hashing its password."""

        def check(db: Connection) -> None:
            roster_store.check_may_register(db, invitation)
            account_store.check_free(db, name)

        check_not_reserved(name)
        await self.database.read(check)
        if not invitation:  # An invitation works only once, so it needs no limit.
            self.limiter.sign_ups.charge(address)

    async def _require_password(self, account: Account, password: str) -> None:
        if not await self._find_by_password(account.name, password):
            raise Refusal(Code.FORBIDDEN, "that is not this account's password")

    async def _find_by_password(self, name: str, password: str) -> Account | None:
        found = await self.database.read(account_store.find_with_password, name)
        return found[0] if found and await password_fits(found[1], password) else None


def set_up_account(db: Connection, account: Account, games: Iterable[Game]) -> IssuedToken:
    """Give a new account its starter decks, and return its first token."""
    add_starter_decks(db, account, games)
    return token_store.issue(db, account.id)


def add_starter_decks(db: Connection, account: Account, games: Iterable[Game]) -> None:
    for game in games:
        if game.decks:
            starter = game.decks.starter()
            deck_store.create(db, account.id, game.id, "Starter", starter, selected=True)
