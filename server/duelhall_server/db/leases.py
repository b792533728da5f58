"""The nodes' leases, on PostgreSQL. Its clock is the only one that counts for them.

Each statement commits by itself, so a node that freezes here holds no lock.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from duelhall_server.db.engine import end_writer
from duelhall_server.db.errors import CannotOpenError, UnavailableError
from duelhall_server.db.schema import nodes

_HAS_EXPIRED = nodes.c.expires_at < func.now()


class Membership(NamedTuple):
    nodes: set[int]
    host: int | None
    cut_off: set[int]
    """Those that cannot reach NATS."""

    evicted: set[int]


def join(db: Connection, node: int, dialect: int, lease: timedelta) -> None:
    db.execute(insert(nodes).values(id=node, dialect=dialect, expires_at=func.now() + lease))
    if db.scalar(select(exists().where(nodes.c.dialect != dialect, ~_HAS_EXPIRED))):
        leave(db, node)
        raise CannotOpenError(
            "the running nodes are of a version that cannot mix with this; stop them"
        )


def renew(
    db: Connection, node: int, lease: timedelta, *, cut_off: bool, evicting: bool
) -> Membership:
    """A lease is lost when its row is deleted, and not before."""
    own = update(nodes).where(nodes.c.id == node)
    db.execute(own.values(expires_at=func.now() + lease, cut_off=cut_off))
    rows = db.execute(select(nodes, _HAS_EXPIRED.label("has_expired"))).all()
    evicted = set()
    if evicting and any(row.has_expired for row in rows) and node in [row.id for row in rows]:
        expired = delete(nodes).where(_HAS_EXPIRED, nodes.c.id != node)
        evicted = set(db.scalars(expired.returning(nodes.c.id)))
        rows = [row for row in rows if row.id not in evicted]
    return Membership(
        {row.id for row in rows},
        next((row.id for row in rows if row.hosts), None),
        {row.id for row in rows if row.cut_off},
        evicted,
    )


def claim_lobby(db: Connection, node: int) -> bool:
    try:
        return bool(db.execute(update(nodes).where(nodes.c.id == node).values(hosts=True)).rowcount)
    except IntegrityError:  # Another was first.
        return False


def leave(db: Connection, node: int) -> None:
    db.execute(delete(nodes).where(nodes.c.id == node))


def shut_out(db: Connection, gone: Collection[int]) -> None:
    """After this nothing of theirs is committed: a writer that connects again meets `check`."""
    for node in gone:
        end_writer(db, node)


def check(db: Connection, node: int) -> None:
    if not db.scalar(select(exists().where(nodes.c.id == node))):
        raise UnavailableError
