"""A person's right to take their data away, and to have it deleted."""

from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection

from duelhall_server.accounts import (
    account_store,
    deck_store,
    preference_store,
    roster_store,
    token_store,
)
from duelhall_server.admin import erasure
from duelhall_server.core.account import Account
from duelhall_server.history import profiles
from duelhall_server.history.exports import Export, stream
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import Reader

_DELETED = "this account has been deleted"


async def export_account(application: Any, account: Account) -> AsyncIterator[str]:
    """JSON Lines: for the account and each of its bots, a line about it and one for each match."""
    for member in await application.database.read(account_store.with_bots, account):
        yield await application.database.read_slow(_about, member)
        own = Filters(player=member.name)
        export = Export(own, "jsonl", Reader(account.id), moves=True, decks=True)
        async for text in stream(application.database, export):
            yield text


def _about(db: Connection, account: Account) -> str:
    about = {
        "account": profiles.profile(db, account.name),
        "settings": preference_store.get(db, account.id),
        "decks": deck_store.list_decks(db, account.id, None),
        "rosters": roster_store.entries_of(db, account.id),
    }
    return to_json(about, ensure_ascii=True).decode() + "\n"


async def delete_account(application: Any, account: Account) -> None:
    """Deletes a bot, or a person with their bots.

    The account is marked as deleted last, so that after a crash it can be deleted again.
    """
    database = application.database
    await database.read(erasure.check_not_last_operator, account)
    family = await database.read(account_store.with_bots, account)
    for member in family:
        revoked = await database.write(token_store.revoke, member.id, None)
        await application.accounts.sign_out(member.id, revoked, _DELETED)
        await application.match_router.resign_all(member.id)
        await application.lobby.withdraw_invitations(member.id)
    for member in family:
        for lot in await database.read_slow(erasure.seat_batches, member.id):
            await database.write(erasure.erase_notes, lot)
    await database.write(erasure.erase, family)
    await application.accounts.expel(family, _DELETED)
    await application.cache_refresher.refresh()
