"""Signing up, in and out, and an account's settings."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from duelhall_protocol import Code, Refusal, messages
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts import preference_store, roster_store
from duelhall_server.accounts.names import Name, Password
from duelhall_server.accounts.preferences import Preferences
from duelhall_server.accounts.token_store import IssuedToken
from duelhall_server.admin.personal_data import delete_account, export_account
from duelhall_server.api.dependencies import SLOW_QUERY, Address, SignedIn, TheHall
from duelhall_server.api.downloads import streamed
from duelhall_server.core.account import Account

router = APIRouter(tags=["accounts"])


class SignUp(Strict):
    name: Name
    password: Password
    invitation: Annotated[Label | None, Field(repr=False)] = None


_Typed = Annotated[str, Field(max_length=256, repr=False)]


class SignIn(Strict):
    name: Label
    password: _Typed


class NewPassword(Strict):
    password: _Typed
    new_password: Password


class Farewell(Strict):
    password: _Typed = ""
    """A guest has none."""


class Invited(Strict):
    invitation: Annotated[Label, Field(repr=False)]


class Joined(BaseModel):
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
async def sign_up(body: SignUp, application: TheHall, address: Address) -> NewToken:
    async with application.limiter.passwords.turn(address):
        made = await application.accounts.register(
            body.name, body.password, body.invitation, address
        )
    return NewToken.of(*made)


@router.get("/registration")
async def read_policy(application: TheHall) -> Access:
    registration = await application.database.read(roster_store.registration)
    return Access(registration=registration, private=application.privacy.is_private)


@router.post("/guests", status_code=201)
async def enter_as_guest(application: TheHall, address: Address) -> NewToken:
    application.limiter.guests.charge(address)
    return NewToken.of(*await application.accounts.create_guest())


@router.post("/me/registration")
async def register_guest(
    body: SignUp, application: TheHall, caller: SignedIn, address: Address
) -> messages.Account:
    """Gives a guest a name and a password. It keeps its token, decks, settings and history."""
    async with application.limiter.passwords.turn(address):
        account, is_listed = await application.accounts.register_guest(
            caller.account, body.name, body.password, body.invitation, address
        )
    try:
        if is_listed:
            await application.cache_refresher.refresh()
    finally:
        await application.accounts.reconnect(account.id)
    return account.to_message()


@router.post("/login")
async def sign_in(body: SignIn, application: TheHall, address: Address) -> NewToken:
    async with application.limiter.password_attempt(body.name, address):
        return NewToken.of(*await application.accounts.sign_in(body.name, body.password))


@router.post("/logout", status_code=204)
async def sign_out(application: TheHall, caller: SignedIn) -> None:
    """Revokes the token that this request carries."""
    await application.accounts.revoke(caller.account, caller.token_id)


@router.get("/me")
async def me(caller: SignedIn) -> messages.Account:
    return caller.account.to_message()


@router.post("/me/groups")
async def join_group(body: Invited, application: TheHall, caller: SignedIn) -> Joined:
    """Uses an invitation for an account that exists already."""
    if caller.account.kind == "bot" or caller.account.guest:
        raise Refusal(Code.FORBIDDEN, "an invitation is for a person's registered account")
    return Joined(
        group=await application.database.write(
            roster_store.redeem, body.invitation, caller.account.id
        )
    )


@router.post("/me/password", status_code=204)
async def change_password(
    body: NewPassword, application: TheHall, caller: SignedIn, address: Address
) -> None:
    """Revokes the account's other tokens."""
    async with application.limiter.password_attempt(caller.account.name, address):
        await application.accounts.confirm(caller.account, body.password)
        await application.accounts.change_password(caller, body.new_password)


@router.get("/me/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_own_data(application: TheHall, caller: SignedIn) -> Response:
    """JSON Lines: for the account and each of its bots, a line about it and one for each match."""
    return streamed(export_account(application, caller.account), "account", "jsonl")


@router.post("/me/deletion", status_code=204)
async def delete_own_account(
    body: Farewell, application: TheHall, caller: SignedIn, address: Address
) -> None:
    """Its bots go too. Their matches stay in the history, under names such as `deleted.12`."""
    if not caller.account.guest:
        async with application.limiter.password_attempt(caller.account.name, address):
            await application.accounts.confirm(caller.account, body.password)
    await delete_account(application, caller.account)


@router.get("/settings")
async def read_settings(application: TheHall, caller: SignedIn) -> Preferences:
    return await application.database.read(preference_store.get, caller.account.id)


@router.patch("/settings")
async def change_settings(body: Preferences, application: TheHall, caller: SignedIn) -> Preferences:
    """Changes the settings that the body names, and leaves the rest."""
    changes = body.model_dump(exclude_unset=True)
    return await application.database.write(preference_store.change, caller.account.id, changes)
