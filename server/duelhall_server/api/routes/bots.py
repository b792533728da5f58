"""A person's bots and their tokens."""

from datetime import datetime

import sqlalchemy
from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts.account import Name
from duelhall_server.api.callers import Address, SignedIn, TheHall
from duelhall_server.api.relay import AT_THE_HOST
from duelhall_server.api.routes.accounts import NewToken
from duelhall_server.storage import accounts, tokens
from duelhall_server.storage.sanctions import Benching

router = APIRouter(prefix="/bots", tags=["bots"])


class NewBot(Strict):
    name: Name


class LiveToken(BaseModel):
    id: str
    created_at: datetime


class OwnBot(BaseModel):
    name: str
    online: bool
    benched: Benching | None
    tokens: list[LiveToken]


class OwnBots(BaseModel):
    bots: list[OwnBot]


@router.post("", status_code=201)
async def create_bot(body: NewBot, hall: TheHall, caller: SignedIn, address: Address) -> NewToken:
    """The token is shown this once."""
    hall.limiter.sign_ups.charge(address)
    return NewToken.of(*await hall.accounts.create_bot(caller.account, body.name))


@router.get("", dependencies=AT_THE_HOST)
async def list_bots(hall: TheHall, caller: SignedIn) -> OwnBots:
    def read(db: sqlalchemy.Connection) -> list[OwnBot]:
        return [
            OwnBot(
                name=bot.name,
                online=hall.post.is_online(bot.id),
                benched=hall.bench.of(bot.id),
                tokens=[
                    LiveToken(id=token_id, created_at=created_at)
                    for token_id, created_at in tokens.live(db, bot.id).items()
                ],
            )
            for bot in accounts.bots_of(db, caller.account.id)
        ]

    return OwnBots(bots=await hall.database.read(read))


@router.post("/{name}/tokens", status_code=201)
async def add_token(name: Label, hall: TheHall, caller: SignedIn, address: Address) -> NewToken:
    """The bot's other tokens go on working."""
    hall.limiter.sign_ins.charge(address)
    bot = await hall.accounts.own_bot(caller.account, name)
    return NewToken.of(bot, await hall.database.write(tokens.issue, bot.id))


@router.delete("/{name}/tokens", status_code=204)
async def revoke_all_tokens(name: Label, hall: TheHall, caller: SignedIn) -> None:
    await hall.accounts.revoke(await hall.accounts.own_bot(caller.account, name))


@router.delete("/{name}/tokens/{token_id}", status_code=204)
async def revoke_token(name: Label, token_id: Label, hall: TheHall, caller: SignedIn) -> None:
    await hall.accounts.revoke(await hall.accounts.own_bot(caller.account, name), token_id)
