"""Routes for signing up, in and out, and for an account's own settings and data."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from duelhall_protocol import messages
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.names import Name, Password
from duelhall_server.accounts.preferences import Preferences
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.accounts.service import AccountService
from duelhall_server.accounts.token_store import IssuedToken
from duelhall_server.admin.personal_data import PersonalData
from duelhall_server.api.dependencies import SLOW_QUERY, Address, Inject, SignedIn
from duelhall_server.api.downloads import download
from duelhall_server.core.account import Account

router = APIRouter(tags=["accounts"])
Accounts = Inject[AccountService]


class SignUp(Strict):
    name: Name
    password: Password
    invitation: Annotated[Label | None, Field(repr=False)] = None


_AnyPassword = Annotated[str, Field(max_length=256, repr=False)]


class SignIn(Strict):
    name: Label
    password: _AnyPassword


class NewPassword(Strict):
    password: _AnyPassword
    new_password: Password


class Deletion(Strict):
    password: _AnyPassword = ""
    """A guest has none."""


class GroupInvitation(Strict):
    invitation: Annotated[Label, Field(repr=False)]


class JoinedGroup(BaseModel):
    group: str


class Policy(Strict):
    registration: roster_store.Registration


class Access(Policy):
    private: bool
    """Whether only members can see the server."""


class NewToken(BaseModel):
    name: str
    token: str
    token_id: str

    @classmethod
    def of(cls, account: Account, issued: IssuedToken) -> "NewToken":
        return cls(name=account.name, token=issued.token, token_id=issued.id)


@router.post("/accounts", status_code=201)
async def sign_up(body: SignUp, address: Address, accounts: Accounts) -> NewToken:
    return NewToken.of(*await accounts.register(body.name, body.password, body.invitation, address))


@router.get("/registration")
async def read_policy(accounts: Accounts, privacy: Inject[Privacy]) -> Access:
    return Access(registration=await accounts.registration_mode(), private=privacy.is_private)


@router.post("/guests", status_code=201)
async def enter_as_guest(address: Address, accounts: Accounts) -> NewToken:
    return NewToken.of(*await accounts.create_guest(address))


@router.post("/me/registration")
async def register_guest(
    body: SignUp, caller: SignedIn, address: Address, accounts: Accounts
) -> messages.Account:
    """Give a guest a name and a password. It keeps its token, decks, settings and history."""
    account = await accounts.register_guest(
        caller.account, body.name, body.password, body.invitation, address
    )
    return account.to_message()


@router.post("/login")
async def sign_in(body: SignIn, address: Address, accounts: Accounts) -> NewToken:
    return NewToken.of(*await accounts.sign_in(body.name, body.password, address))


@router.post("/logout", status_code=204)
async def sign_out(caller: SignedIn, accounts: Accounts) -> None:
    """Revoke the token that this request carries."""
    await accounts.revoke(caller.account, caller.token_id)


@router.get("/me")
async def me(caller: SignedIn) -> messages.Account:
    return caller.account.to_message()


@router.post("/me/groups")
async def join_group(body: GroupInvitation, caller: SignedIn, accounts: Accounts) -> JoinedGroup:
    """Use a roster's invitation for an account that exists already."""
    return JoinedGroup(group=await accounts.join_group(caller.account, body.invitation))


@router.post("/me/password", status_code=204)
async def change_password(
    body: NewPassword, caller: SignedIn, address: Address, accounts: Accounts
) -> None:
    """Change the password, and revoke the account's other tokens."""
    await accounts.change_password(caller, body.password, body.new_password, address)


@router.get("/me/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_own_data(caller: SignedIn, data: Inject[PersonalData]) -> Response:
    """Download JSON Lines: for the account and each bot, a line about it and one for each match."""
    return download(data.export(caller.account), "account", "jsonl")


@router.post("/me/deletion", status_code=204)
async def delete_own_account(
    body: Deletion, caller: SignedIn, address: Address, data: Inject[PersonalData]
) -> None:
    """Delete the account and its bots. Their matches stay, under names such as `deleted.12`."""
    await data.delete_account(caller.account, body.password, address)


@router.get("/settings")
async def read_settings(caller: SignedIn, accounts: Accounts) -> Preferences:
    return await accounts.preferences(caller.account)


@router.patch("/settings")
async def change_settings(body: Preferences, caller: SignedIn, accounts: Accounts) -> Preferences:
    """Change the settings that the body names, and leave the rest."""
    return await accounts.change_preferences(caller.account, body.model_dump(exclude_unset=True))
