"""Stores when each correspondence match's turn began, and lists such matches without their logs."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, update

from duelhall_server.db.schema import accounts, matches, seats
from duelhall_server.matches import match_store, uptime
from duelhall_server.matches.log import LogAppend, Player, Setup

_BEGIN_TURN = update(matches).where(matches.c.id == bindparam("match"))


class WaitingMatch(NamedTuple):
    """What it takes to list a running correspondence match, and to know when it is due."""

    setup: Setup
    """Its players lack their decks."""

    epoch: int
    due_ms: int
    """The uptime at which the time for this turn runs out."""


def create(db: Connection, owned: Sequence[tuple[Setup, int]]) -> None:
    """Store new matches as `match_store.create` does, and begin their first turns."""
    now = uptime.advance(db)  # First, so that its lock is taken before any row's.
    match_store.create(db, owned)
    db.execute(_BEGIN_TURN, [{"match": setup.id, "turn_began_ms": now} for setup, _ in owned])


def append_turns(db: Connection, appends: Sequence[LogAppend]) -> None:
    """Store entries that each complete a step, and begin the next turns."""
    now = uptime.advance(db)
    match_store.append(db, appends)
    db.execute(_BEGIN_TURN, [{"match": each.match, "turn_began_ms": now} for each in appends])


def load_waiting(db: Connection, ids: Collection[str] | None) -> list[WaitingMatch]:
    """Return the running correspondence matches, or those of them that are among `ids`."""
    query = (
        match_store.MATCHES_WITH_LADDERS.add_columns(
            *seats.c["account_id", "version", "hosted"], accounts.c.name
        )
        .join(seats, seats.c.match_id == matches.c.id)
        .join(accounts, accounts.c.id == seats.c.account_id)
        .where(matches.c.finish.is_(None), matches.c.turn_began_ms.is_not(None))
        .order_by(matches.c.started_at, matches.c.id, seats.c.seat)
    )
    rows = db.execute(query if ids is None else query.where(matches.c.id.in_(ids))).all()
    found = []
    for _, (row, *others) in groupby(rows, lambda row: row.id):
        players = tuple(
            Player(each.account_id, each.name, each.version, None, each.hosted)
            for each in (row, *others)
        )
        setup = Setup(
            *(row.id, row.game, row.rules_hash, row.options, players, row.seed, row.commitment),
            *(row.clock, row.ladder, row.challenge, row.tournament),
        )
        found.append(WaitingMatch(setup, row.epoch, row.turn_began_ms + row.clock["initial_ms"]))
    return found
