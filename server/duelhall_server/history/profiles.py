"""Loads a player's public profile, rating curve and results by version."""

import reprlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account_store import WITH_OWNERS, find_id, is_hosted
from duelhall_server.db.schema import accounts, ladders, matches, ratings, seasons, seats
from duelhall_server.ladders.standings import COUNTED
from duelhall_server.ratings.glicko import is_provisional
from duelhall_server.ratings.outcomes import Results
from duelhall_server.ratings.rating_store import season_id

_MAX_CURVE_POINTS = 200


@dataclass(frozen=True)
class GameRecord(Results):
    """A player's results in one game."""

    game: str


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str
    owner: str | None
    hosted: bool
    """Whether it is a bot that the server's runners play."""

    created_at: datetime
    records: list[GameRecord]
    ladders: list[str]
    """The ladders on which the player has a rating."""


@dataclass(frozen=True)
class CurvePoint:
    """A player's rating after one match."""

    match: str
    finished_at: datetime
    version: str | None
    rating: float
    deviation: float


@dataclass(frozen=True)
class Curve:
    points: list[CurvePoint]


@dataclass(frozen=True)
class VersionRecord(Results):
    """The results of one version of a bot, and its rating after its latest match."""

    version: str | None
    rating: float
    deviation: float
    provisional: bool


@dataclass(frozen=True)
class Versions:
    versions: list[VersionRecord]


def profile(db: Connection, name: str) -> Profile:
    """Return a player's public profile, or refuse an unknown name."""
    row = db.execute(WITH_OWNERS.where(accounts.c.folded_name == name.lower())).first()
    if row is None:
        raise Refusal(Code.NOT_FOUND, f"there is no player {reprlib.repr(name)}")
    by_game = _results_by(db, seats.c.game, seats.c.account_id == row.id)
    rated = select(ladders.c.name).select_from(ratings.join(seasons).join(ladders))
    return Profile(
        row.name,
        row.kind,
        row.owner,
        is_hosted(db, row.id),
        row.created_at,
        [GameRecord(**vars(by_game[game]), game=game) for game in sorted(by_game)],
        sorted(set(db.scalars(rated.where(ratings.c.account_id == row.id)))),
    )


def curve(db: Connection, name: str, ladder: str, season: int | None, version: str | None) -> Curve:
    """Return the rating after each of the player's latest matches in a season, oldest first."""
    after = seats.c["version", "rating_after", "deviation_after"]
    query = (
        select(matches.c.id, matches.c.finished_at, *after)
        .join_from(seats, matches)
        .where(seats.c.account_id == find_id(db, name), COUNTED)
        .where(seats.c.season_id == season_id(db, ladder, season))
    )
    if version is not None:
        query = query.where(seats.c.version == version)
    rows = db.execute(query.order_by(seats.c.finish.desc()).limit(_MAX_CURVE_POINTS)).all()
    return Curve(
        [CurvePoint(match, at, label or None, *rest) for match, at, label, *rest in rows[::-1]]
    )


def versions(db: Connection, name: str, ladder: str, season: int | None) -> Versions:
    """Return the record of each of a bot's versions in a season, the last to play first."""
    player, in_season = find_id(db, name), season_id(db, ladder, season)
    own = (seats.c.account_id == player, seats.c.season_id == in_season)
    results = _results_by(db, seats.c.version, *own)
    stored = select(ratings).filter_by(account_id=player, season_id=in_season)
    return Versions(
        [
            VersionRecord(
                **vars(results[row.version]),
                version=row.version or None,
                rating=row.rating,
                deviation=row.deviation,
                provisional=is_provisional(row.deviation),
            )
            for row in db.execute(stored.order_by(ratings.c.finish.desc()))
            if row.version in results
        ]
    )


def _results_by(
    db: Connection, key: ColumnElement[str], *conditions: ColumnElement[bool]
) -> dict[str, Results]:
    """Count the wins, draws and losses of the seats that meet the conditions, grouped by `key`."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    query = select(key, seats.c.outcome, func.count()).where(*conditions, COUNTED)
    for value, outcome, count in db.execute(query.group_by(key, seats.c.outcome)):
        counts[value][outcome] = count
    return {value: Results.of(outcomes) for value, outcomes in counts.items()}
