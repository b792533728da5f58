"""Records which node may append to a running match. Each change of owner raises its epoch."""

from collections.abc import Collection

from sqlalchemy import ARRAY, Connection, String, any_, exists, literal, select, update

from duelhall_games import Result
from duelhall_server.db.schema import matches, nodes

_RUNNING = matches.c.finish.is_(None)
_TAKE = update(matches).values(epoch=matches.c.epoch + 1)


def take_all(db: Connection) -> None:
    """Take over every running match, as a standalone server does when it starts."""
    db.execute(_TAKE.where(_RUNNING).values(node=None))


def take_orphans(db: Connection, node: int, most: int) -> set[str]:
    """Take over up to `most` matches whose owner has no lease.

    Return the ids of all the running matches that `node` has ever taken over.
    """
    running = select(matches.c.id).where(_RUNNING)
    orphans = db.scalars(running.where(~exists().where(nodes.c.id == matches.c.node)).limit(most))
    db.execute(_TAKE.where(_RUNNING, matches.c.id.in_(orphans.all())).values(node=node))
    return set(db.scalars(running.where(matches.c.node == node, matches.c.epoch > 0)))


def stored_results(db: Connection, ids: Collection[str]) -> dict[str, Result]:
    """Return the results of those of the matches that have ended."""
    # An array, because `IN` takes at most 65,535 parameters.
    is_wanted = matches.c.id == any_(literal(list(ids), ARRAY(String)))
    rows = db.execute(select(matches).where(is_wanted, ~_RUNNING))
    return {row.id: Result(row.winner, row.reason) for row in rows}
