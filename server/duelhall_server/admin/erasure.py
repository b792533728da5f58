"""Queries that delete an account.

Its matches stay, so that its opponents' history is whole. So do its roster entries, which are the
operator's own list and put names to marks.
"""

from sqlalchemy import Connection, delete, func, select, tuple_, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.renaming import replace_names
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now
from duelhall_server.db import schema
from duelhall_server.db.schema import accounts, moves, seats, tournaments
from duelhall_server.hosting import version_store

_SEATS_PER_BATCH = 100


def check_not_last_operator(db: Connection, account: Account) -> None:
    others = select(func.count()).where(
        accounts.c.role == "operator", accounts.c.id != account.id, accounts.c.ban_reason.is_(None)
    )
    if account.is_operator and not db.scalar(others):
        raise Refusal(Code.FORBIDDEN, "you are the only operator; appoint another first")


def seat_batches(db: Connection, account_id: int) -> list[list[tuple[str, int]]]:
    """Return an account's seats, in batches so small that `erase_notes` holds up no move."""
    query = select(seats.c.match_id, seats.c.seat).where(seats.c.account_id == account_id)
    return [
        [tuple(row) for row in batch] for batch in db.execute(query).partitions(_SEATS_PER_BATCH)
    ]


def erase_notes(db: Connection, batch: list[tuple[str, int]]) -> None:
    noted = update(moves).where(moves.c.match_id.in_([match_id for match_id, _ in batch]))
    own = noted.where(tuple_(moves.c.match_id, moves.c.seat).in_(batch), moves.c.note.is_not(None))
    db.execute(own.values(note=None))


def erase(db: Connection, deleted: list[Account]) -> None:
    """Delete what the accounts own, and rename them to `deleted.ID`."""
    ids = [account.id for account in deleted]
    version_store.erase(db, ids)
    owned = (schema.match_logs, schema.tokens, schema.settings, schema.decks, schema.invitees)
    for table in owned:
        db.execute(delete(table).where(table.c.account_id.in_(ids)))
    db.execute(delete(schema.invitations).where(schema.invitations.c.host_id.in_(ids)))
    upcoming = select(tournaments.c.name).where(tournaments.c.status == "upcoming")
    check_ins = delete(schema.check_ins).where(schema.check_ins.c.account_id.in_(ids))
    db.execute(check_ins.where(schema.check_ins.c.tournament.in_(upcoming)))
    # No name that can be registered has a dot.
    renamed = {account.name.lower(): f"deleted.{account.id}" for account in deleted}
    for old, name in renamed.items():
        gone = {"role": "player", "password_hash": None, "deleted_at": utc_now()}
        own = update(accounts).where(accounts.c.folded_name == old)
        db.execute(own.values(name=name, folded_name=name, **gone))
    replace_names(db, renamed)
