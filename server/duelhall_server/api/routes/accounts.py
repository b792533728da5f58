"""Signing up, in and out, and an account's settings."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from duelhall_protocol import Code, Refusal, messages
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts.account import Account, Name, Password
from duelhall_server.accounts.leaving import delete_account, export_account
from duelhall_server.accounts.preferences import Preferences
from duelhall_server.api.callers import IS_A_STUDY, Address, SignedIn, TheHall
from duelhall_server.api.downloads import streamed
from duelhall_server.storage import preferences, roster
from duelhall_server.storage.tokens import Issued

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
    registration: roster.Registration


class Access(Policy):
    private: bool
    """Whether only members can see the server."""


class NewToken(BaseModel):
    name: str
    token: str
    token_id: str

    @classmethod
    def of(cls, account: Account, issued: Issued) -> "NewToken":
        return cls(name=account.name, token=issued.token, token_id=issued.id)


@router.post("/accounts", status_code=201)
async def sign_up(body: SignUp, hall: TheHall, address: Address) -> NewToken:
    async with hall.limiter.passwords.turn(address):
        made = await hall.accounts.register(body.name, body.password, body.invitation, address)
    return NewToken.of(*made)


@router.get("/registration")
async def read_policy(hall: TheHall) -> Access:
    registration = await hall.database.read(roster.registration)
    return Access(registration=registration, private=hall.privacy.is_private)


@router.post("/guests", status_code=201)
async def enter_as_guest(hall: TheHall, address: Address) -> NewToken:
    hall.limiter.guests.charge(address)
    return NewToken.of(*await hall.accounts.create_guest())


@router.post("/me/registration")
async def register_guest(
    body: SignUp, hall: TheHall, caller: SignedIn, address: Address
) -> messages.Account:
    """Gives a guest a name and a password. It keeps its token, decks, settings and history."""
    async with hall.limiter.passwords.turn(address):
        account, is_listed = await hall.accounts.register_guest(
            caller.account, body.name, body.password, body.invitation, address
        )
    try:
        if is_listed:
            await hall.upkeep.refresh()
    finally:
        await hall.accounts.reconnect(account.id)
    return account.described()


@router.post("/login")
async def sign_in(body: SignIn, hall: TheHall, address: Address) -> NewToken:
    async with hall.limiter.password_attempt(body.name, address):
        return NewToken.of(*await hall.accounts.sign_in(body.name, body.password))


@router.post("/logout", status_code=204)
async def sign_out(hall: TheHall, caller: SignedIn) -> None:
    """Revokes the token that this request carries."""
    await hall.accounts.revoke(caller.account, caller.token_id)


@router.get("/me")
async def me(caller: SignedIn) -> messages.Account:
    return caller.account.described()


@router.post("/me/groups")
async def join_group(body: Invited, hall: TheHall, caller: SignedIn) -> Joined:
    """Uses an invitation for an account that exists already."""
    if caller.account.kind == "bot" or caller.account.guest:
        raise Refusal(Code.FORBIDDEN, "an invitation is for a person's registered account")
    return Joined(
        group=await hall.database.write(roster.redeem, body.invitation, caller.account.id)
    )


@router.post("/me/password", status_code=204)
async def change_password(
    body: NewPassword, hall: TheHall, caller: SignedIn, address: Address
) -> None:
    """Revokes the account's other tokens."""
    async with hall.limiter.password_attempt(caller.account.name, address):
        await hall.accounts.confirm(caller.account, body.password)
        await hall.accounts.change_password(caller, body.new_password)


@router.get("/me/export", dependencies=IS_A_STUDY, response_class=Response)
async def export_own_data(hall: TheHall, caller: SignedIn) -> Response:
    """JSON Lines: for the account and each of its bots, a line about it and one for each match."""
    return streamed(export_account(hall, caller.account), "account", "jsonl")


@router.post("/me/deletion", status_code=204)
async def delete_own_account(
    body: Farewell, hall: TheHall, caller: SignedIn, address: Address
) -> None:
    """Its bots go too. Their matches stay in the history, under names such as `deleted.12`."""
    if not caller.account.guest:
        async with hall.limiter.password_attempt(caller.account.name, address):
            await hall.accounts.confirm(caller.account, body.password)
    await delete_account(hall, caller.account)


@router.get("/settings")
async def read_settings(hall: TheHall, caller: SignedIn) -> Preferences:
    return await hall.database.read(preferences.of, caller.account.id)


@router.patch("/settings")
async def change_settings(body: Preferences, hall: TheHall, caller: SignedIn) -> Preferences:
    """Changes the settings that the body names, and leaves the rest."""
    changes = body.model_dump(exclude_unset=True)
    return await hall.database.write(preferences.change, caller.account.id, changes)
