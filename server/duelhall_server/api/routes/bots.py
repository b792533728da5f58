"""A person's bots and their tokens."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy
from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.messages import Account
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts.account import Name, check_not_reserved
from duelhall_server.accounts.leaving import delete_account
from duelhall_server.api.callers import SignedIn, TheHall
from duelhall_server.api.relay import AT_THE_HOST
from duelhall_server.api.routes.accounts import NewToken
from duelhall_server.storage import accounts, renaming, tokens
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
async def create_bot(body: NewBot, hall: TheHall, caller: SignedIn) -> NewToken:
    """The token is shown this once."""
    hall.limiter.tokens.charge(str(caller.account.id))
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


@router.patch("/{name}")
async def rename_bot(name: Label, body: NewBot, hall: TheHall, caller: SignedIn) -> Account:
    """It keeps its tokens, ratings and places on contests' lists. Its sockets connect again."""
    hall.limiter.tokens.charge(str(caller.account.id))
    bot = await hall.accounts.own_bot(caller.account, name)
    check_not_reserved(body.name)
    await hall.database.write(renaming.rename, bot, body.name)
    await hall.upkeep.refresh()
    await hall.accounts.reconnect(bot.id)
    return replace(bot, name=body.name).described()


@router.delete("/{name}", status_code=204)
async def delete_bot(name: Label, hall: TheHall, caller: SignedIn) -> None:
    """It resigns its running matches. Its history stays, under a name such as `deleted.12`."""
    await delete_account(hall, await hall.accounts.own_bot(caller.account, name))


@router.post("/{name}/tokens", status_code=201)
async def add_token(name: Label, hall: TheHall, caller: SignedIn) -> NewToken:
    """The bot's other tokens go on working."""
    hall.limiter.tokens.charge(str(caller.account.id))
    bot = await hall.accounts.own_bot(caller.account, name)
    return NewToken.of(bot, await hall.database.write(tokens.issue, bot.id))


@router.delete("/{name}/tokens", status_code=204)
async def revoke_all_tokens(name: Label, hall: TheHall, caller: SignedIn) -> None:
    await hall.accounts.revoke(await hall.accounts.own_bot(caller.account, name))


@router.delete("/{name}/tokens/{token_id}", status_code=204)
async def revoke_token(name: Label, token_id: Label, hall: TheHall, caller: SignedIn) -> None:
    await hall.accounts.revoke(await hall.accounts.own_bot(caller.account, name), token_id)
