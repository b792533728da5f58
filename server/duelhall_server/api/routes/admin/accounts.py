"""Routes with which operators find accounts and act on them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from duelhall_protocol.requests import Label
from duelhall_server.admin.account_search import AccountPage
from duelhall_server.admin.accounts import AccountAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.paging import Paging
from duelhall_server.api.routes.admin.bodies import WithReason
from duelhall_server.core.account import Account

router = APIRouter(prefix="/accounts")
Accounts = Inject[AccountAdmin]


async def _named_account(name: Label, accounts: Accounts) -> Account:
    return await accounts.get(name)


Named = Annotated[Account, Depends(_named_account)]


class AccountSearch(Paging):
    search: Label = ""
    """Part of a name, of an owner's name, or of a roster's name, email or id."""


class NewBenching(WithReason):
    minutes: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """By default, until it is lifted."""


class TemporaryPassword(BaseModel):
    password: str


@router.get("")
async def list_accounts(
    query: Annotated[AccountSearch, Query()], accounts: Accounts
) -> AccountPage:
    """List accounts, newest first."""
    return await accounts.search(query.search, query.limit, query.before)


@router.put("/{name}/ban", status_code=204)
async def ban(account: Named, body: WithReason, admin: Admin, accounts: Accounts) -> None:
    """Ban an account. It and its bots cannot sign in, lose their matches, and leave open ladders.

    Nobody else's rating changes, and the marks of a ladder that has ended stay as they are.
    """
    await accounts.ban(admin, account, body.reason)


@router.delete("/{name}/ban", status_code=204)
async def unban(account: Named, admin: Admin, accounts: Accounts) -> None:
    """Lift a ban. This is refused for a bot whose owner is banned, as it would stay shut out."""
    await accounts.unban(admin, account)


@router.put("/{name}/bench", status_code=204)
async def bench(account: Named, body: NewBenching, admin: Admin, accounts: Accounts) -> None:
    """Stop every ladder from pairing a bot. It is told the reason."""
    await accounts.bench(admin, account, body.reason, body.minutes)


@router.delete("/{name}/bench", status_code=204)
async def unbench(account: Named, admin: Admin, accounts: Accounts) -> None:
    await accounts.unbench(admin, account)


@router.post("/{name}/password")
async def reset_password(account: Named, admin: Admin, accounts: Accounts) -> TemporaryPassword:
    """Set a new password, shown this once. The person is signed out, and their bots play on."""
    return TemporaryPassword(password=await accounts.reset_password(admin, account))


@router.delete("/{name}/tokens", status_code=204)
async def revoke_tokens(account: Named, admin: Admin, accounts: Accounts) -> None:
    """Revoke all of an account's tokens, and close its sockets."""
    await accounts.revoke_tokens(admin, account)


@router.put("/{name}/operator", status_code=204)
async def appoint_operator(account: Named, admin: Admin, accounts: Accounts) -> None:
    await accounts.appoint_operator(admin, account)


@router.delete("/{name}/operator", status_code=204)
async def dismiss_operator(account: Named, admin: Admin, accounts: Accounts) -> None:
    await accounts.dismiss_operator(admin, account)
