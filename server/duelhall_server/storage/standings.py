"""Who stands where in a season, now or at a past moment."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from duelhall_server.ladders.glicko import is_provisional
from duelhall_server.storage.accounts import OWNERS, WITH_OWNERS
from duelhall_server.storage.entries import withdrawn
from duelhall_server.storage.schema import (
    accounts,
    ladders,
    ratings,
    seasons,
    seats,
    utc_now,
)
from duelhall_server.storage.search import last_finish

COUNTED = seats.c.outcome.in_(["win", "draw", "loss"])


@dataclass(frozen=True)
class Standing:
    name: str
    kind: str
    owner: str | None
    version: str | None
    rating: float
    deviation: float
    games: int
    provisional: bool


class _Figures(NamedTuple):
    version: str
    rating: float
    deviation: float
    games: int


def standings(db: Connection, season: int, until: datetime | None = None) -> dict[int, Standing]:
    """By account, best first: the version that played last, and the games of all its versions."""
    figures = _now(db, season)
    if until:
        last = last_finish(db, until)
        figures = {key: then for key in figures if (then := _then(db, season, key, last))}
    rated = select(ratings.c.account_id).where(ratings.c.season_id == season)
    its = select(ladders.c.name, seasons.c.ended_at).join(seasons).where(seasons.c.id == season)
    ladder, ended_at = db.execute(its).one()
    out = withdrawn(db, ladder, min(filter(None, (ended_at, until, utc_now()))))
    listed = WITH_OWNERS.where(accounts.c.id.in_(rated))
    rows = {}
    for row in db.execute(
        listed.where(accounts.c.ban_reason.is_(None), OWNERS.c.ban_reason.is_(None))
    ):
        if row.id in figures and row.id not in out:
            version, rating, deviation, games = figures[row.id]
            rows[row.id] = Standing(
                *(row.name, row.kind, row.owner, version or None),
                *(rating, deviation, games, is_provisional(deviation)),
            )

    def place(account_id: int) -> tuple[float, str]:
        row = rows[account_id]
        return 2 * row.deviation - row.rating, row.name

    return {account_id: rows[account_id] for account_id in sorted(rows, key=place)}


def _now(db: Connection, season: int) -> dict[int, _Figures]:
    figures: dict[int, _Figures] = {}
    for row in db.execute(select(ratings).filter_by(season_id=season).order_by(ratings.c.finish)):
        earlier = figures[row.account_id].games if row.account_id in figures else 0
        figures[row.account_id] = _Figures(
            row.version, row.rating, row.deviation, earlier + row.games
        )
    return figures


def _then(db: Connection, season: int, account_id: int, last: int) -> _Figures | None:
    own = (seats.c.account_id == account_id, seats.c.season_id == season, seats.c.finish <= last)
    latest = select(seats).where(*own, COUNTED).order_by(seats.c.finish.desc())
    if (seat := db.execute(latest.limit(1)).first()) is None:
        return None
    games = db.scalars(select(func.count()).where(*own, COUNTED)).one()
    return _Figures(seat.version, seat.rating_after, seat.deviation_after, games)


class Tally(NamedTuple):
    """Games that ended one way between two versions, from the first's side."""

    account_id: int
    version: str
    opponent_id: int
    opponent_version: str
    outcome: str
    games: int


def tallies(db: Connection, season: int, until: datetime | None) -> list[Tally]:
    other = seats.alias()
    keys = (
        seats.c.account_id,
        seats.c.version,
        other.c.account_id,
        other.c.version,
        seats.c.outcome,
    )
    rated = select(ratings.c.account_id).where(ratings.c.season_id == season)
    query = (
        select(*keys, func.count())
        .join(other, (other.c.match_id == seats.c.match_id) & (other.c.seat == 1))
        .where(seats.c.account_id.in_(rated), seats.c.season_id == season)
        .where(seats.c.seat == 0, COUNTED)
    )
    if until:
        query = query.where(seats.c.finish <= last_finish(db, until))
    return [Tally(*row) for row in db.execute(query.group_by(*keys))]
