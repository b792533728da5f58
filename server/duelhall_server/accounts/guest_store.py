"""Finds and deletes the guests who have played no game and have stopped coming."""

from datetime import datetime

from sqlalchemy import Connection, Select, delete, exists, select

from duelhall_server.accounts.token_store import LAST_USE
from duelhall_server.core.times import utc_now
from duelhall_server.db import schema
from duelhall_server.db.schema import accounts, invitations, invitees, seats, tokens

# These rows are deleted with the guest. Any other reference, such as a seat or a ban, keeps it.
_OWNED_ROWS = (
    tokens.c.account_id,
    schema.settings.c.account_id,
    schema.decks.c.account_id,
    invitees.c.account_id,
    invitations.c.host_id,
)
_OTHER_REFERENCES = [
    key.parent
    for table in schema.metadata.tables.values()
    for key in table.foreign_keys
    if table not in (accounts, seats)
    and key.column is accounts.c.id
    and key.parent not in set(_OWNED_ROWS)
]


def abandoned(db: Connection, since: datetime) -> list[int]:
    """Return the ids of the guests who have played no game and have not been here since then."""
    return list(db.scalars(_abandoned(since)))


def delete_abandoned(db: Connection, ids: list[int], since: datetime) -> None:
    """Delete those of `ids` that are still abandoned."""
    gone = list(db.scalars(_abandoned(since).where(accounts.c.id.in_(ids))))
    for column in (*_OWNED_ROWS, accounts.c.id):
        db.execute(delete(column.table).where(column.in_(gone)))


def _abandoned(since: datetime) -> Select[int]:
    return select(accounts.c.id).where(
        accounts.c.guest,
        accounts.c.created_at < since,
        ~exists().where(tokens.c.account_id == accounts.c.id, since <= LAST_USE),
        ~exists().where(seats.c.account_id == accounts.c.id),
        # A correspondence match may yet start while its players are away.
        accounts.c.id.not_in(
            select(invitees.c.account_id)
            .join(invitations)
            .where(invitations.c.expires_at > utc_now())
        ),
        # Most of these have no index, so SQLite would read them anew for each guest in an EXISTS.
        *(
            accounts.c.id.not_in(select(column).where(column.is_not(None)).distinct())
            for column in _OTHER_REFERENCES
        ),
    )
