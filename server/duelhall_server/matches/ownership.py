"""Which node may append to a running match. Each change of owner raises the match's epoch."""

from collections.abc import Collection

from sqlalchemy import ARRAY, Connection, String, any_, exists, literal, select, update

from duelhall_games import Result
from duelhall_server.db.schema import matches, nodes

_RUNNING = matches.c.finish.is_(None)
_TAKE = update(matches).values(epoch=matches.c.epoch + 1)


def take_all(db: Connection) -> None:
    """For a lone server."""
    db.execute(_TAKE.where(_RUNNING).values(node=None))


def take_orphans(db: Connection, node: int, most: int) -> set[str]:
    """Takes some whose owner has no lease. Returns all running matches that `node` has taken."""
    running = select(matches.c.id).where(_RUNNING)
    orphans = db.scalars(running.where(~exists().where(nodes.c.id == matches.c.node)).limit(most))
    db.execute(_TAKE.where(_RUNNING, matches.c.id.in_(orphans.all())).values(node=node))
    return set(db.scalars(running.where(matches.c.node == node, matches.c.epoch > 0)))


def results(db: Connection, ids: Collection[str]) -> dict[str, Result]:
    """Of those that have one."""
    is_asked = matches.c.id == any_(literal(list(ids), ARRAY(String)))  # `IN` holds 65,535.
    rows = db.execute(select(matches).where(is_asked, ~_RUNNING))
    return {row.id: Result(row.winner, row.reason) for row in rows}
