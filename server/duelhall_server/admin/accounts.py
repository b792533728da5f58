"""What operators do to accounts: bans, benchings, passwords and roles."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import account_store, operator_log, sanctions, token_store
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.accounts.passwords import hash_password
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.admin import account_search
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.matches.router import MatchRouter


@dataclass(eq=False)
class AccountAdmin:
    database: Database
    disconnector: Disconnector
    match_router: MatchRouter
    lobby: Lobby
    benched: BenchedBots
    scheduler: LadderScheduler

    async def get(self, name: str) -> Account:
        return await self.database.read(account_store.get, name)

    async def search(self, text: str, limit: int, before: int | None) -> account_search.AccountPage:
        return await self.database.read(account_search.page, text, limit, before)

    async def list_actions(self, limit: int, before: int | None) -> operator_log.Actions:
        return await self.database.read(operator_log.page, limit, before)

    async def ban(self, admin: AdminContext, account: Account, reason: str) -> None:
        """Shut an account and its bots out, and resign their running matches."""
        if account.is_operator:
            raise Refusal(Code.FORBIDDEN, "an operator cannot be banned; take the role away first")
        await admin.action("ban", account, reason=reason).write(sanctions.ban, account.id, reason)
        banned = await self.database.read(account_store.with_bots, account)
        await self.disconnector.close_for_accounts(banned, "this account is banned")
        for each in banned:
            await self.match_router.resign_all(each.id)
            await self.lobby.withdraw_invitations(each.id)

    async def unban(self, admin: AdminContext, account: Account) -> None:
        row = await self.database.read(account_search.get, account.id)
        if row.owner_banned:
            message = f"its owner {row.owner} is banned, so {account.name} stays shut out"
            raise Refusal(Code.FORBIDDEN, f"{message}; unban {row.owner} first")
        if row.banned:
            await admin.action("unban", account).write(sanctions.ban, account.id, None)

    async def bench(
        self, admin: AdminContext, bot: Account, reason: str, minutes: int | None
    ) -> None:
        """Keep a bot off every ladder for so long, or with None until that is lifted."""
        if bot.kind != "bot":
            raise Refusal(Code.FORBIDDEN, f"{bot.name} is a person, and only bots are benched")
        until = utc_now() + timedelta(minutes=minutes) if minutes else None
        benching = sanctions.Benching(reason, until)
        await admin.action("bench", bot, **vars(benching)).write(sanctions.bench, bot.id, benching)
        self.benched.update(bot.id, benching)
        await self.scheduler.pairing.wait_idle()

    async def unbench(self, admin: AdminContext, bot: Account) -> None:
        if (await self.database.read(account_search.get, bot.id)).benched:
            await admin.action("unbench", bot).write(sanctions.bench, bot.id, None)
        self.benched.update(bot.id, None)

    async def reset_password(self, admin: AdminContext, account: Account) -> str:
        """Give a person a random password, sign them out everywhere, and return the password."""

        def reset(db: Connection, password_hash: str) -> list[str]:
            account_store.set_password(db, account.id, password_hash)
            return token_store.revoke(db, account.id, None)

        _require_registered_person(account, "has a password")
        password = secrets.token_hex(8)
        action = admin.action("reset password", account)
        revoked = await action.write(reset, await hash_password(password))
        reason = "an operator has reset this account's password"
        await self.disconnector.close_for_tokens(account.id, revoked, reason)
        return password

    async def revoke_tokens(self, admin: AdminContext, account: Account) -> None:
        action = admin.action("revoke tokens", account)
        revoked = await action.write(token_store.revoke, account.id, None)
        reason = "an operator has revoked this token"
        await self.disconnector.close_for_tokens(account.id, revoked, reason)

    async def appoint_operator(self, admin: AdminContext, account: Account) -> None:
        _require_registered_person(account, "can be an operator")
        action = admin.action("appoint operator", account)
        await action.write(account_store.set_role, account.id, "operator")

    async def dismiss_operator(self, admin: AdminContext, account: Account) -> None:
        if account.id == admin.operator.id:
            message = "ask another operator, so that the server is never without one"
            raise Refusal(Code.FORBIDDEN, message)
        if not account.is_operator:
            raise Refusal(Code.NOT_FOUND, f"{account.name} is not an operator")
        action = admin.action("dismiss operator", account)
        await action.write(account_store.set_role, account.id, "player")


def _require_registered_person(account: Account, what: str) -> None:
    if account.kind == "bot" or account.guest:
        message = f"only a registered person {what}, and {account.name} is none"
        raise Refusal(Code.FORBIDDEN, message)
