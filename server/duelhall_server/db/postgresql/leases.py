"""The leases by which nodes know who is in the cluster, and which of them is the leader.

Only PostgreSQL's clock counts for a lease. Each statement commits by itself, so a node that freezes
here holds no lock.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from duelhall_server.db.errors import CannotOpenError, UnavailableError
from duelhall_server.db.postgresql.locks import terminate_writer
from duelhall_server.db.schema import nodes

_HAS_EXPIRED = nodes.c.expires_at < func.now()


class Membership(NamedTuple):
    """The nodes that hold leases, as one renewal found them."""

    nodes: set[int]
    leader: int | None
    cut_off: set[int]
    """The nodes that cannot reach NATS."""

    evicted: set[int]
    """The nodes whose expired leases this renewal deleted."""


def join(db: Connection, node: int, rpc_version: int, lease: timedelta) -> None:
    """Give the node a lease. Raises `CannotOpenError` if a live node has another RPC version."""
    db.execute(insert(nodes).values(id=node, dialect=rpc_version, expires_at=func.now() + lease))
    if db.scalar(select(exists().where(nodes.c.dialect != rpc_version, ~_HAS_EXPIRED))):
        leave(db, node)
        raise CannotOpenError(
            "the running nodes are of a version that cannot mix with this; stop them"
        )


def renew(
    db: Connection, node: int, lease: timedelta, *, cut_off: bool, evicting: bool
) -> Membership:
    """Extend the node's lease and return the membership. If `evicting`, delete expired leases.

    A node loses its lease when its row is deleted, and not merely when it expires.
    """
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


def claim_leadership(db: Connection, node: int) -> bool:
    """Make the node the leader, unless there is one already. Return whether that succeeded."""
    try:
        return bool(db.execute(update(nodes).where(nodes.c.id == node).values(hosts=True)).rowcount)
    except IntegrityError:  # Another node is the leader.
        return False


def leave(db: Connection, node: int) -> None:
    """Give up the node's lease."""
    db.execute(delete(nodes).where(nodes.c.id == node))


def disconnect_nodes(db: Connection, lost_nodes: Collection[int]) -> None:
    """End the connections of lost nodes, so that they can commit nothing more.

    A writer that connects again is refused, because its node has no lease.
    """
    for node in lost_nodes:
        terminate_writer(db, node)


def require_lease(db: Connection, node: int) -> None:
    """Raise `UnavailableError` unless the node has a lease."""
    if not db.scalar(select(exists().where(nodes.c.id == node))):
        raise UnavailableError
