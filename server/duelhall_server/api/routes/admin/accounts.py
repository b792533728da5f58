"""Finding accounts, and acting on them."""

import secrets
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.accounts import account_store, sanctions, token_store
from duelhall_server.accounts.passwords import hash_password
from duelhall_server.admin import account_search
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.paging import Paging
from duelhall_server.api.routes.admin.bodies import Reasoned
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now

router = APIRouter(prefix="/accounts")


async def _named(name: Label, desk: AtDesk) -> Account:
    return await desk.application.database.read(account_store.get, name)


Named = Annotated[Account, Depends(_named)]


class Search(Paging):
    search: Label = ""
    """Part of a name, of an owner's name, or of a roster's name, email or id."""


class Benched(Reasoned):
    minutes: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """By default, until it is lifted."""


class TemporaryPassword(BaseModel):
    password: str


@router.get("")
async def list_accounts(
    desk: AtDesk, query: Annotated[Search, Query()]
) -> account_search.Directory:
    """Newest first."""
    return await desk.application.database.read(
        account_search.page, query.search, query.limit, query.before
    )


@router.put("/{name}/ban", status_code=204)
async def ban(account: Named, body: Reasoned, desk: AtDesk) -> None:
    """It and its bots cannot sign in, lose their running matches, and leave open ladders.

    Nobody else's rating changes, and the marks of a ladder that has ended stay as they are.
    """
    if account.is_operator:
        raise Refusal(Code.FORBIDDEN, "an operator cannot be banned; take the role away first")
    banning = desk.action("ban", account, reason=body.reason)
    await banning.write(sanctions.ban, account.id, body.reason)
    family = await desk.application.database.read(account_store.with_bots, account)
    await desk.application.accounts.expel(family, "this account is banned")
    for member in family:
        await desk.application.match_router.resign_all(member.id)
        await desk.application.lobby.withdraw_invitations(member.id)


@router.delete("/{name}/ban", status_code=204)
async def unban(account: Named, desk: AtDesk) -> None:
    """Refused for a bot whose owner is banned, as the bot would stay shut out."""
    row = await desk.application.database.read(account_search.entry, account.id)
    if row.owner_banned:
        message = f"its owner {row.owner} is banned, so {account.name} stays shut out"
        raise Refusal(Code.FORBIDDEN, f"{message}; unban {row.owner} first")
    if row.banned:
        await desk.action("unban", account).write(sanctions.ban, account.id, None)


@router.put("/{name}/bench", status_code=204)
async def bench(account: Named, body: Benched, desk: AtDesk) -> None:
    """No ladder pairs this bot. It is told the reason."""
    if account.kind != "bot":
        raise Refusal(Code.FORBIDDEN, f"{account.name} is a person, and only bots are benched")
    until = utc_now() + timedelta(minutes=body.minutes) if body.minutes else None
    benching = sanctions.Benching(body.reason, until)
    await desk.action("bench", account, **vars(benching)).write(
        sanctions.bench, account.id, benching
    )
    desk.application.bench.adopt(account.id, benching)
    await desk.application.scheduler.pairing.wait_idle()


@router.delete("/{name}/bench", status_code=204)
async def unbench(account: Named, desk: AtDesk) -> None:
    if (await desk.application.database.read(account_search.entry, account.id)).benched:
        await desk.action("unbench", account).write(sanctions.bench, account.id, None)
    desk.application.bench.adopt(account.id, None)


@router.post("/{name}/password")
async def reset_password(account: Named, desk: AtDesk) -> TemporaryPassword:
    """The new one is shown this once. The person is signed out everywhere; their bots play on."""
    _check_registered_person(account, "has a password")
    password = secrets.token_hex(8)
    password_hash = await hash_password(password)

    def reset(db: Connection) -> list[str]:
        account_store.set_password(db, account.id, password_hash)
        return token_store.revoke(db, account.id, None)

    revoked = await desk.action("reset password", account).write(reset)
    why = "an operator has reset this account's password"
    await desk.application.accounts.sign_out(account.id, revoked, why)
    return TemporaryPassword(password=password)


@router.delete("/{name}/tokens", status_code=204)
async def revoke_tokens(account: Named, desk: AtDesk) -> None:
    """Closes its sockets too."""
    revoked = await desk.action("revoke tokens", account).write(
        token_store.revoke, account.id, None
    )
    await desk.application.accounts.sign_out(
        account.id, revoked, "an operator has revoked this token"
    )


@router.put("/{name}/operator", status_code=204)
async def appoint_operator(account: Named, desk: AtDesk) -> None:
    _check_registered_person(account, "can be an operator")
    await desk.action("appoint operator", account).write(
        account_store.set_role, account.id, "operator"
    )


@router.delete("/{name}/operator", status_code=204)
async def dismiss_operator(account: Named, desk: AtDesk) -> None:
    if account.id == desk.operator.id:
        raise Refusal(
            Code.FORBIDDEN, "ask another operator, so that the server is never without one"
        )
    if not account.is_operator:
        raise Refusal(Code.NOT_FOUND, f"{account.name} is not an operator")
    await desk.action("dismiss operator", account).write(
        account_store.set_role, account.id, "player"
    )


def _check_registered_person(account: Account, what: str) -> None:
    if account.kind == "bot" or account.guest:
        raise Refusal(
            Code.FORBIDDEN, f"only a registered person {what}, and {account.name} is none"
        )
