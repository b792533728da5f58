"""Signing up and in, and a person's bots."""

import reprlib
import secrets
from collections.abc import Iterable

from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_protocol import CloseCode, Code, Refusal
from duelhall_server.accounts.account import GUEST_PREFIX, Account, check_not_reserved
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.passwords import hash_password, password_fits
from duelhall_server.cluster.peers import Peers, procedure
from duelhall_server.cluster.presence import Presence
from duelhall_server.limiter import Limiter
from duelhall_server.post import Post
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.storage import accounts, decks, renaming, roster, tokens
from duelhall_server.storage.database import Database

_REVOKED = "this token has been revoked"


class Accounts:
    def __init__(
        self,
        database: Database,
        rulebooks: Rulebooks,
        peers: Peers,
        presence: Presence,
        post: Post,
        limiter: Limiter,
        expiry: Expiry,
    ) -> None:
        self._database = database
        self._rulebooks = rulebooks
        self._peers = peers
        self._presence = presence
        self._post = post
        self._limiter = limiter
        self._expiry = expiry
        self.revocations = 0
        peers.offer(self._close)

    async def register(
        self, name: str, password: str, invitation: str | None, address: str
    ) -> tuple[Account, tokens.Issued]:
        password_hash = await self._admit(name, password, invitation, address)

        def create(db: Connection) -> tuple[Account, tokens.Issued]:
            account = accounts.create(db, name, "human", password_hash=password_hash)
            if invitation:
                roster.redeem(db, invitation, account.id)
            return account, _equip(db, account, self._rulebooks.games.values())

        return await self._database.write(create)

    async def create_guest(self) -> tuple[Account, tokens.Issued]:
        """A guest has no password: its token is the only way in, until it registers."""

        def create(db: Connection) -> tuple[Account, tokens.Issued]:
            roster.check_welcome(db, None)
            # Short numbers while there are few guests, and longer ones when those run out.
            names = (f"{GUEST_PREFIX}{secrets.randbelow(10**digits)}" for digits in range(4, 20))
            name = next(name for name in names if accounts.is_free(db, name))
            account = accounts.create(db, name, "human", guest=True)
            return account, _equip(db, account, self._rulebooks.games.values())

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
                roster.redeem(db, invitation, guest.id)
            account = accounts.register_guest(db, guest.id, name, password_hash)
            return account, renaming.replace_names(db, {guest.name.lower(): name})

        return await self._database.write(register)

    async def reconnect(self, account_id: int) -> None:
        """Closes the account's sockets so that its clients say hello again, under its new name."""
        why = "this account has changed"
        await self._peers.tell_all(self._close, [account_id], None, CloseCode.RESTARTING, why)

    async def _admit(self, name: str, password: str, invitation: str | None, address: str) -> str:
        """Checks a sign-up and returns the password's hash, which is too slow to make first."""
        check_not_reserved(name)

        def check(db: Connection) -> None:
            roster.check_welcome(db, invitation)
            accounts.check_free(db, name)

        await self._database.read(check)
        if not invitation:  # An invitation works only once, so it needs no limit.
            self._limiter.sign_ups.charge(address)
        return await hash_password(password)

    async def sign_in(self, name: str, password: str) -> tuple[Account, tokens.Issued]:
        if (account := await self._with_password(name, password)) is None:
            raise Refusal(Code.UNAUTHORIZED, "that name and password do not fit an account")
        if ban := await self._database.read(accounts.ban_of, account.id):
            raise Refusal(Code.FORBIDDEN, ban)
        return account, await self._database.write(tokens.issue, account.id)

    async def confirm(self, account: Account, password: str) -> None:
        """For what a stolen token must not be enough to do."""
        if not await self._with_password(account.name, password):
            raise Refusal(Code.FORBIDDEN, "that is not this account's password")

    async def change_password(self, bearer: tokens.Bearer, password: str) -> None:
        """Signs the account out everywhere else."""
        account_id, password_hash = bearer.account.id, await hash_password(password)

        def change(db: Connection) -> list[str]:
            accounts.set_password(db, account_id, password_hash)
            return tokens.revoke(db, account_id, None, sparing=bearer.token_id)

        revoked = await self._database.write(change)
        await self.sign_out(account_id, revoked, "this account's password has been changed")

    async def _with_password(self, name: str, password: str) -> Account | None:
        found = await self._database.read(accounts.with_password, name)
        if found and await password_fits(found[1], password):
            return found[0]
        return None

    async def authenticate(self, token: str) -> tokens.Bearer:
        if bearer := await self._database.read(tokens.bearer, token, self._expiry.token_idle):
            self._expiry.note_use(bearer)
            self._limiter.remember(token, bearer.account.id)
            return bearer
        message = "this token is unknown or revoked; sign in again, or give the bot a new one"
        raise Refusal(Code.UNAUTHORIZED, message)

    async def create_bot(self, owner: Account, name: str) -> tuple[Account, tokens.Issued]:
        if owner.kind == "bot":
            raise Refusal(Code.FORBIDDEN, "a bot cannot own bots; use its owner's token")
        if owner.guest:
            raise Refusal(Code.FORBIDDEN, "a guest cannot own bots; register first")
        check_not_reserved(name)

        def create(db: Connection) -> tuple[Account, tokens.Issued]:
            self._limiter.bots.check(len(accounts.bots_of(db, owner.id)))
            bot = accounts.create(db, name, "bot", owner_id=owner.id)
            return bot, _equip(db, bot, self._rulebooks.games.values())

        return await self._database.write(create)

    async def own_bot(self, owner: Account, name: str) -> Account:
        bot = await self._database.read(accounts.named, name)
        if bot is None or bot.owner_id != owner.id:
            raise Refusal(Code.NOT_FOUND, f"you have no bot named {reprlib.repr(name)}")
        return bot

    async def revoke(self, account: Account, token_id: str | None = None) -> None:
        """Revokes one token or all of them, and closes the sockets that used them."""
        revoked = await self._database.write(tokens.revoke, account.id, token_id)
        if token_id and not revoked:
            raise Refusal(Code.NOT_FOUND, f"{account.name} has no token {reprlib.repr(token_id)}")
        await self.sign_out(account.id, revoked)

    async def sign_out(self, account_id: int, revoked: list[str], why: str = _REVOKED) -> None:
        """Closes the sockets that came with these tokens, and tells them `why`."""
        await self._peers.tell_all(self._close, [account_id], revoked, CloseCode.REFUSED, why)

    async def expel(self, family: list[Account], why: str) -> None:
        """Closes every socket of accounts that can no longer sign in."""
        ids = [account.id for account in family]
        await self._peers.tell_all(self._close, ids, None, CloseCode.REFUSED, why)

    async def close_revoked(self) -> None:
        """Checks the token of each of this node's sockets against the database."""
        self.revocations += 1
        own = {each: each.token_id for each in self._presence.all() if each.token_id}
        valid = await self._database.study(tokens.valid, list(own.values()))
        for connection, token_id in own.items():
            if token_id not in valid:
                connection.close(CloseCode.REFUSED, _REVOKED)

    @procedure("accounts.disconnect")
    def _close(self, accounts: list[int], token_ids: list[str] | None, code: int, why: str) -> None:
        """Those accounts' sockets on this node: all, or those that came with these tokens."""
        self.revocations += 1
        for account_id in accounts:
            for connection in self._post.here(account_id):
                if token_ids is None or connection.token_id in token_ids:
                    connection.close(code, why)


def _equip(db: Connection, account: Account, games: Iterable[Game]) -> tokens.Issued:
    for game in games:
        if game.decks:
            decks.create(db, account.id, game.id, "Starter", game.decks.starter(), selected=True)
    return tokens.issue(db, account.id)
