"""A person's right to take their data away, and to have it deleted."""

from collections.abc import AsyncIterator

from pydantic_core import to_json
from sqlalchemy import Connection

from duelhall_server.accounts.account import Account
from duelhall_server.hall import Hall
from duelhall_server.history.exports import Export, stream
from duelhall_server.history.filters import Filters
from duelhall_server.storage import accounts, decks, erasure, preferences, profiles, roster, tokens
from duelhall_server.storage.history import Reader

_DELETED = "this account has been deleted"


async def export_account(hall: Hall, account: Account) -> AsyncIterator[str]:
    """JSON Lines: for the account and each of its bots, a line about it and one for each match."""
    for member in await hall.database.read(accounts.family_of, account):
        yield await hall.database.study(_about, member)
        own = Filters(player=member.name)
        export = Export(own, "jsonl", Reader(account.id), moves=True, decks=True)
        async for text in stream(hall.database, export):
            yield text


def _about(db: Connection, account: Account) -> str:
    about = {
        "account": profiles.profile(db, account.name),
        "settings": preferences.of(db, account.id),
        "decks": decks.of(db, account.id, None),
        "rosters": roster.places_of(db, account.id),
    }
    return to_json(about, ensure_ascii=True).decode() + "\n"


async def delete_account(hall: Hall, account: Account) -> None:
    """Deletes a bot, or a person with their bots.

    The account is marked as deleted last, so that after a crash it can be deleted again.
    """
    database = hall.database
    await database.read(erasure.check_not_last_operator, account)
    family = await database.read(accounts.family_of, account)
    for member in family:
        revoked = await database.write(tokens.revoke, member.id, None)
        await hall.accounts.sign_out(member.id, revoked, _DELETED)
        await hall.usher.resign_all(member.id)
        await hall.lobby.withdraw_invitations(member.id)
    for member in family:
        for lot in await database.study(erasure.matches_of, member.id):
            await database.write(erasure.erase_notes, lot)
    await database.write(erasure.erase, family)
    await hall.accounts.expel(family, _DELETED)
    await hall.upkeep.refresh()
