"""Finds matches by their finishing numbers, which every index of the history ends in."""

from datetime import datetime
from heapq import nlargest
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, Select, Table, exists, func, select

from duelhall_server.history.filters import Filters
from duelhall_server.storage.schema import (
    accounts,
    cards_played,
    ladders,
    matches,
    seasons,
    seats,
    tournaments,
)

_Conditions: TypeAlias = list[ColumnElement[bool]]


def newest(db: Connection, filters: Filters, before: int | None, limit: int) -> list[int]:
    found: list[int] = []
    for query in queries(db, filters, before):
        found += db.scalars(query.order_by(query.selected_columns[0].desc()).limit(limit))
    return nlargest(limit, found)


def queries(db: Connection, filters: Filters, before: int | None = None) -> list[Select[int]]:
    """Together they give each fitting match once. Each can be read from one index, in order."""
    return [
        _query(parts, _span(db, filters, before), once=not filters.subject)
        for season in _seasons(db, filters)
        if (parts := _parts(db, filters, season))
    ]


def last_finish(db: Connection, before: datetime) -> int:
    query = select(matches.c.finish).where(matches.c.finished_at < before)
    newest_first = query.order_by(matches.c.finished_at.desc(), matches.c.finish.desc())
    return db.scalar(newest_first.limit(1)) or 0


def account_id(db: Connection, name: str) -> int | None:
    """A deleted account too, under the name that it was left with."""
    found: int | None = db.scalar(select(accounts.c.id).filter_by(folded_name=name.lower()))
    return found


def _tournament(db: Connection, name: str) -> str:
    """As it is spelt where it is stored."""
    spelt = select(tournaments.c.name).where(func.lower(tournaments.c.name) == name.lower())
    return db.scalar(spelt) or name


def _seasons(db: Connection, filters: Filters) -> list[int | None]:
    if not filters.ladder and not filters.season:
        return [None]
    query = select(seasons.c.id).join(ladders)
    if filters.ladder:
        query = query.where(func.lower(ladders.c.name) == filters.ladder.lower())
    if filters.season:
        query = query.where(seasons.c.number == filters.season)
    return list(db.scalars(query))


def _span(db: Connection, filters: Filters, before: int | None) -> tuple[int, int | None]:
    """The numbers that a fitting match lies strictly between."""
    ends = [] if before is None else [before]
    if filters.until:
        ends.append(last_finish(db, filters.until) + 1)
    return last_finish(db, filters.since) if filters.since else 0, min(ends, default=None)


def _parts(db: Connection, filters: Filters, season: int | None) -> dict[Table, _Conditions]:
    """What must hold in each table, the one with the fewest rows to read first."""
    ids = [account_id(db, name) for name in (filters.player, filters.opponent) if name]
    if None in ids:
        return {}
    player, opponent, *_ = [*ids, None, None]
    side = seats if player or filters.version else matches
    asked = [
        (matches, "tournament", filters.tournament and _tournament(db, filters.tournament)),
        (cards_played, "card", filters.card),
        (cards_played, "account_id", filters.card and player),
        (seats, "account_id", player),
        (seats, "opponent_id", opponent),
        (seats, "version", filters.version),
        (side, "game", filters.game),
        (side, "season_id", season),
        (side, "outcome", filters.result),
        (side, "reason", filters.reason),
    ]
    parts: dict[Table, _Conditions] = {}
    for table, column, value in asked:
        if value:
            parts.setdefault(table, []).append(table.c[column] == value)
    if not parts.keys() - {matches}:
        parts.setdefault(matches, []).append(~matches.c.sandbox)
    if cards_played in parts and len(parts.get(seats, ())) == 1 and player:
        del parts[seats]  # The card's own row says as much.
    return parts


def _query(
    parts: dict[Table, _Conditions], span: tuple[int, int | None], once: bool
) -> Select[int]:
    (leader, conditions), *others = parts.items()
    finish, (after, before) = leader.c.finish, span
    query = select(finish).where(*conditions, finish > after)
    if before is not None:
        query = query.where(finish < before)
    for table, further in others:
        query = query.where(exists().where(table.c.finish == finish, *further))
    # Both seats can have the same version, or play the same card.
    return query.distinct() if once and leader is not matches else query
