"""Queries for a season's live standings, and for the counts that its marks are made of."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select

from duelhall_server.accounts.account_store import hosted_ids
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import matches, rank_of, ratings, seats
from duelhall_server.ladders import ladder_store
from duelhall_server.ladders.participants import over_at, participants
from duelhall_server.matches.result_store import last_finish
from duelhall_server.ratings.glicko import Rating, is_provisional
from duelhall_server.ratings.rules import RatingRecord, standing_order
from duelhall_server.ratings.season_results import OutcomeCount, SeasonResults, VersionSpan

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
    hosted: bool


class _Figures(NamedTuple):
    version: str
    """The version that played last."""

    record: RatingRecord
    games: int


def standings(db: Connection, season: int, until: datetime | None = None) -> dict[int, Standing]:
    """Return the listed players by account, best first, now or as they stood at `until`."""
    known, moment = _figures(db, season, until), over_at(db, season, until) or utc_now()
    players, hosted = participants(db, season, until), hosted_ids(db)
    rated = {key: known[key].record.rating_at(moment) for key in known if players[key].is_listed}
    return {
        key: Standing(
            *(players[key].name, players[key].kind, players[key].owner, known[key].version or None),
            *(rated[key].rating, rated[key].deviation, known[key].games),
            provisional=is_provisional(rated[key].deviation),
            hosted=key in hosted,
        )
        for key in sorted(rated, key=lambda key: (standing_order(rated[key]), players[key].name))
    }


def season_results(
    db: Connection, season: int, until: datetime | None, *, by_version: bool
) -> SeasonResults:
    """Return all that `ratings.marks` needs to know of a season."""
    versions = {key: each.version for key, each in _figures(db, season, until).items()}
    played = {key: each for key, each in participants(db, season, until).items() if key in versions}
    spans = _version_spans(db, season, until) if by_version else []
    seat_count = ladder_store.of_season(db, season).seats
    counts = _outcome_counts(db, season, until, seat_count)
    return SeasonResults(played, versions, counts, spans, seat_count)


def _figures(db: Connection, season: int, until: datetime | None) -> dict[int, _Figures]:
    """Return the latest figures of each account that had played by then."""
    found: dict[int, _Figures] = {}
    columns = ratings.c["account_id", "version", "rating", "deviation", "played_at", "games"]
    query = select(*columns).where(ratings.c.season_id == season)
    for row in db.execute(query.order_by(ratings.c.finish)):
        earlier = found[row.account_id].games if row.account_id in found else 0
        record = RatingRecord(Rating(row.rating, row.deviation), row.played_at)
        found[row.account_id] = _Figures(row.version, record, earlier + row.games)
    if not until:
        return found
    last = last_finish(db, until)
    return {key: then for key in found if (then := _figures_at(db, season, key, last))}


def _figures_at(db: Connection, season: int, account_id: int, last: int) -> _Figures | None:
    own = (seats.c.account_id == account_id, seats.c.season_id == season, seats.c.finish <= last)
    latest = select(seats, matches.c.finished_at).join(matches).where(*own, COUNTED)
    if (seat := db.execute(latest.order_by(seats.c.finish.desc()).limit(1)).first()) is None:
        return None
    games = db.scalars(select(func.count()).where(*own, COUNTED)).one()
    record = RatingRecord(Rating(seat.rating_after, seat.deviation_after), seat.finished_at)
    return _Figures(seat.version, record, games)


def _outcome_counts(
    db: Connection, season: int, until: datetime | None, seat_count: int
) -> list[OutcomeCount]:
    """Count the outcomes between each two seats of the season's matches, by their ranks."""
    other = seats.alias()
    own_rank, other_rank = rank_of(seats), rank_of(other)
    outcome = case((own_rank < other_rank, "win"), (own_rank > other_rank, "loss"), else_="draw")
    rival = other.c.account_id.label("rival"), other.c.version.label("rival_version")
    pairs = (
        select(*seats.c["account_id", "version"], *rival, outcome.label("outcome"))
        .join_from(
            seats, other, (other.c.match_id == seats.c.match_id) & (other.c.seat > seats.c.seat)
        )
        .where(*_counted_in(db, season, until), seats.c.seat < seat_count - 1)
        .subquery()
    )
    query = select(pairs, func.count()).group_by(*pairs.c)
    return [OutcomeCount._make(row) for row in db.execute(query)]


def _version_spans(db: Connection, season: int, until: datetime | None) -> list[VersionSpan]:
    keys, began = seats.c["account_id", "version"], matches.c.started_at
    query = select(*keys, func.min(began), func.max(began), func.count()).join_from(seats, matches)
    rows = db.execute(query.where(*_counted_in(db, season, until)).group_by(*keys))
    return [VersionSpan._make(row) for row in rows]


def _counted_in(db: Connection, season: int, until: datetime | None) -> list[ColumnElement[bool]]:
    # Naming the accounts lets the database use the index of each one's season.
    rated = select(ratings.c.account_id).where(ratings.c.season_id == season)
    conditions = [seats.c.account_id.in_(rated), seats.c.season_id == season, COUNTED]
    return [*conditions, seats.c.finish <= last_finish(db, until)] if until else conditions
