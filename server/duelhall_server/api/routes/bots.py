"""Routes for a person's bots and their tokens."""

from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.messages import Account
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts.bots import BotService, OwnBot
from duelhall_server.accounts.names import Name
from duelhall_server.admin.personal_data import PersonalData
from duelhall_server.api.dependencies import Inject, SignedIn
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.api.routes.accounts import NewToken

router = APIRouter(prefix="/bots", tags=["bots"])
Bots = Inject[BotService]


class NewBot(Strict):
    name: Name


class OwnBots(BaseModel):
    bots: list[OwnBot]


@router.post("", status_code=201)
async def create_bot(body: NewBot, caller: SignedIn, bots: Bots) -> NewToken:
    """Create a bot's account. Its token is shown this once."""
    return NewToken.of(*await bots.create(caller.account, body.name))


@router.get("", dependencies=LEADER_ONLY)
async def list_bots(caller: SignedIn, bots: Bots) -> OwnBots:
    return OwnBots(bots=await bots.list_bots(caller.account))


@router.patch("/{name}")
async def rename_bot(name: Label, body: NewBot, caller: SignedIn, bots: Bots) -> Account:
    """Rename a bot. It keeps its tokens, ratings and places on entry lists, and reconnects."""
    return (await bots.rename(caller.account, name, body.name)).to_message()


@router.delete("/{name}", status_code=204)
async def delete_bot(name: Label, caller: SignedIn, data: Inject[PersonalData]) -> None:
    """Delete a bot. It resigns its matches, and its history stays under a name like deleted.12."""
    await data.delete_bot(caller.account, name)


@router.post("/{name}/tokens", status_code=201)
async def add_token(name: Label, caller: SignedIn, bots: Bots) -> NewToken:
    """Make another token for a bot. Its other tokens go on working."""
    return NewToken.of(*await bots.add_token(caller.account, name))


@router.delete("/{name}/tokens", status_code=204)
async def revoke_all_tokens(name: Label, caller: SignedIn, bots: Bots) -> None:
    await bots.revoke(caller.account, name)


@router.delete("/{name}/tokens/{token_id}", status_code=204)
async def revoke_token(name: Label, token_id: Label, caller: SignedIn, bots: Bots) -> None:
    await bots.revoke(caller.account, name, token_id)
