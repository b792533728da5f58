"""A person's bots and their tokens."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy
from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.messages import Account
from duelhall_protocol.requests import Label, Strict
from duelhall_server.accounts import account_store, renaming, token_store
from duelhall_server.accounts.names import Name, check_not_reserved
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.admin.personal_data import delete_account
from duelhall_server.api.dependencies import SignedIn, TheHall
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.api.routes.accounts import NewToken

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
async def create_bot(body: NewBot, application: TheHall, caller: SignedIn) -> NewToken:
    """The token is shown this once."""
    application.limiter.tokens.charge(str(caller.account.id))
    return NewToken.of(*await application.accounts.create_bot(caller.account, body.name))


@router.get("", dependencies=LEADER_ONLY)
async def list_bots(application: TheHall, caller: SignedIn) -> OwnBots:
    def read(db: sqlalchemy.Connection) -> list[OwnBot]:
        return [
            OwnBot(
                name=bot.name,
                online=application.connections.is_online(bot.id),
                benched=application.bench.of(bot.id),
                tokens=[
                    LiveToken(id=token_id, created_at=created_at)
                    for token_id, created_at in token_store.list_active(db, bot.id).items()
                ],
            )
            for bot in account_store.bots_of(db, caller.account.id)
        ]

    return OwnBots(bots=await application.database.read(read))


@router.patch("/{name}")
async def rename_bot(name: Label, body: NewBot, application: TheHall, caller: SignedIn) -> Account:
    """It keeps its tokens, ratings and places on contests' lists. Its sockets connect again."""
    application.limiter.tokens.charge(str(caller.account.id))
    bot = await application.accounts.own_bot(caller.account, name)
    check_not_reserved(body.name)
    await application.database.write(renaming.rename, bot, body.name)
    await application.cache_refresher.refresh()
    await application.accounts.reconnect(bot.id)
    return replace(bot, name=body.name).to_message()


@router.delete("/{name}", status_code=204)
async def delete_bot(name: Label, application: TheHall, caller: SignedIn) -> None:
    """It resigns its running matches. Its history stays, under a name such as `deleted.12`."""
    await delete_account(application, await application.accounts.own_bot(caller.account, name))


@router.post("/{name}/tokens", status_code=201)
async def add_token(name: Label, application: TheHall, caller: SignedIn) -> NewToken:
    """The bot's other tokens go on working."""
    application.limiter.tokens.charge(str(caller.account.id))
    bot = await application.accounts.own_bot(caller.account, name)
    return NewToken.of(bot, await application.database.write(token_store.issue, bot.id))


@router.delete("/{name}/tokens", status_code=204)
async def revoke_all_tokens(name: Label, application: TheHall, caller: SignedIn) -> None:
    await application.accounts.revoke(await application.accounts.own_bot(caller.account, name))


@router.delete("/{name}/tokens/{token_id}", status_code=204)
async def revoke_token(
    name: Label, token_id: Label, application: TheHall, caller: SignedIn
) -> None:
    await application.accounts.revoke(
        await application.accounts.own_bot(caller.account, name), token_id
    )
