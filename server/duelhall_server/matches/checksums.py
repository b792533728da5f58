"""Adds checksums to finished matches that were stored without, while their engine is installed."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import Connection, bindparam, select, update

from duelhall_games import Game, GameError
from duelhall_server.db.database import Database
from duelhall_server.db.schema import matches
from duelhall_server.matches import match_store
from duelhall_server.matches.replay import replay
from duelhall_server.rules.catalog import RulesCatalog

_BATCH_SIZE = 20

# After each batch it sleeps this many times as long as it worked, so that play is not held up.
_SLEEP_FACTOR = 4

_NEEDS_CHECKSUM = matches.c.checksum.is_(None) & matches.c.finish.is_not(None) & ~matches.c.pruned


async def add_missing_checksums(database: Database, catalog: RulesCatalog) -> None:
    games = {}
    for rules_hash in await database.read_slow(_rules_needing_checksums):
        with suppress(GameError):
            games[rules_hash] = await catalog.by_hash(rules_hash)
    after: int | None = 0
    while games and after is not None:
        began = time.monotonic()
        found, after = await database.read_slow(_compute_batch, games, after)
        if found:
            await database.write(_store, found)
        if after is not None:
            await asyncio.sleep(_SLEEP_FACTOR * (time.monotonic() - began))


def _rules_needing_checksums(db: Connection) -> list[str]:
    return list(db.scalars(select(matches.c.rules_hash).where(_NEEDS_CHECKSUM).distinct()))


def _compute_batch(
    db: Connection, games: Mapping[str, Game], after: int
) -> tuple[dict[str, str | None], int | None]:
    """Return the next checksums by match id, and the `finish` to continue after, if any."""
    query = select(matches.c.id, matches.c.finish).order_by(matches.c.finish).limit(_BATCH_SIZE)
    playable = matches.c.rules_hash.in_(games)
    rows = db.execute(query.where(_NEEDS_CHECKSUM, playable, matches.c.finish > after)).all()
    found = {}
    for log in match_store.load_many(db, [row.id for row in rows]):
        with suppress(Exception):  # It is the audit that reports a match which does not replay.
            match = replay(games[log.setup.rules], log)
            if log.ending and match.turn == log.ending.turns:
                found[log.setup.id] = match.checksum()
    return found, rows[-1].finish if len(rows) == _BATCH_SIZE else None


def _store(db: Connection, checksums: Mapping[str, str | None]) -> None:
    rows = [{"match": match, "checksum": checksum} for match, checksum in checksums.items()]
    db.execute(update(matches).where(matches.c.id == bindparam("match")), rows)
