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

_AT_ONCE = 20

# It rests for so many times as long as it has worked, so that play is not held up.
_REST = 4

_LACKING = matches.c.checksum.is_(None) & matches.c.finish.is_not(None) & ~matches.c.pruned


async def add_missing_checksums(database: Database, catalog: RulesCatalog) -> None:
    games = {}
    for rules_hash in await database.read_slow(_rules_of_lacking):
        with suppress(GameError):
            games[rules_hash] = await catalog.by_hash(rules_hash)
    after: int | None = 0
    while games and after is not None:
        began = time.monotonic()
        found, after = await database.read_slow(_work_out, games, after)
        if found:
            await database.write(_store, found)
        if after is not None:
            await asyncio.sleep(_REST * (time.monotonic() - began))


def _rules_of_lacking(db: Connection) -> list[str]:
    return list(db.scalars(select(matches.c.rules_hash).where(_LACKING).distinct()))


def _work_out(
    db: Connection, games: Mapping[str, Game], after: int
) -> tuple[dict[str, str | None], int | None]:
    """The next few checksums by match, and the `finish` to go on after, if there may be more."""
    query = select(matches.c.id, matches.c.finish).order_by(matches.c.finish).limit(_AT_ONCE)
    playable = matches.c.rules_hash.in_(games)
    rows = db.execute(query.where(_LACKING, playable, matches.c.finish > after)).all()
    found = {}
    for log in match_store.load_all(db, [row.id for row in rows]):
        with suppress(Exception):  # It is the audit that reports a match which does not replay.
            match = replay(games[log.setup.rules], log)
            if log.ending and match.turn == log.ending.turns:
                found[log.setup.id] = match.play.checksum()
    return found, rows[-1].finish if len(rows) == _AT_ONCE else None


def _store(db: Connection, checksums: Mapping[str, str | None]) -> None:
    rows = [{"match": match, "checksum": checksum} for match, checksum in checksums.items()]
    db.execute(update(matches).where(matches.c.id == bindparam("match")), rows)
