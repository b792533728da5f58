"""What anyone may know of a player."""

import reprlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account_store import WITH_OWNERS, find_id
from duelhall_server.db.schema import accounts, ladders, matches, ratings, seasons, seats
from duelhall_server.ladders.standings import COUNTED
from duelhall_server.ratings.glicko import is_provisional
from duelhall_server.ratings.outcomes import Results
from duelhall_server.ratings.rating_store import season_id

_MOST_POINTS = 200


@dataclass(frozen=True)
class Record(Results):
    game: str


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str
    owner: str | None
    created_at: datetime
    records: list[Record]
    ladders: list[str]
    """Those on which it has a rating."""


@dataclass(frozen=True)
class Point:
    match: str
    finished_at: datetime
    version: str | None
    rating: float
    deviation: float


@dataclass(frozen=True)
class Curve:
    points: list[Point]


@dataclass(frozen=True)
class Version(Results):
    version: str | None
    rating: float
    deviation: float
    provisional: bool


@dataclass(frozen=True)
class Versions:
    versions: list[Version]


def profile(db: Connection, name: str) -> Profile:
    row = db.execute(WITH_OWNERS.where(accounts.c.folded_name == name.lower())).first()
    if row is None:
        raise Refusal(Code.NOT_FOUND, f"there is no player {reprlib.repr(name)}")
    by_game = _results(db, seats.c.game, seats.c.account_id == row.id)
    rated = select(ladders.c.name).select_from(ratings.join(seasons).join(ladders))
    return Profile(
        row.name,
        row.kind,
        row.owner,
        row.created_at,
        [Record(**vars(by_game[game]), game=game) for game in sorted(by_game)],
        sorted(set(db.scalars(rated.where(ratings.c.account_id == row.id)))),
    )


def curve(db: Connection, name: str, ladder: str, season: int | None, version: str | None) -> Curve:
    """The rating after each of the player's latest matches in a season, oldest first."""
    after = seats.c["version", "rating_after", "deviation_after"]
    query = (
        select(matches.c.id, matches.c.finished_at, *after)
        .join_from(seats, matches)
        .where(seats.c.account_id == find_id(db, name), COUNTED)
        .where(seats.c.season_id == season_id(db, ladder, season))
    )
    if version is not None:
        query = query.where(seats.c.version == version)
    rows = db.execute(query.order_by(seats.c.finish.desc()).limit(_MOST_POINTS)).all()
    return Curve([Point(match, at, label or None, *rest) for match, at, label, *rest in rows[::-1]])


def versions(db: Connection, name: str, ladder: str, season: int | None) -> Versions:
    """The one that played last comes first."""
    player, wanted = find_id(db, name), season_id(db, ladder, season)
    own = (seats.c.account_id == player, seats.c.season_id == wanted)
    results = _results(db, seats.c.version, *own)
    kept = select(ratings).filter_by(account_id=player, season_id=wanted)
    return Versions(
        [
            Version(
                **vars(results[row.version]),
                version=row.version or None,
                rating=row.rating,
                deviation=row.deviation,
                provisional=is_provisional(row.deviation),
            )
            for row in db.execute(kept.order_by(ratings.c.finish.desc()))
            if row.version in results
        ]
    )


def _results(
    db: Connection, key: ColumnElement[str], *conditions: ColumnElement[bool]
) -> dict[str, Results]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    query = select(key, seats.c.outcome, func.count()).where(*conditions, COUNTED)
    for value, outcome, count in db.execute(query.group_by(key, seats.c.outcome)):
        counts[value][outcome] = count
    return {value: Results.of(outcomes) for value, outcomes in counts.items()}
