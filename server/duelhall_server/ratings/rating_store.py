"""Reads and writes live ratings. An account has one in each season, whatever its version."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from pydantic_core import from_json
from sqlalchemy import Connection, select

from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.bulk import BulkStatement, json_field, parse_time_field, time_field
from duelhall_server.db.schema import ladders, seasons
from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import (
    FinishedMatch,
    RatedPlayer,
    RatingChange,
    RatingRecord,
    rate_match,
)

SEAT_RATINGS = ("rating_before", "deviation_before", "rating_after", "deviation_after")
"""The columns of a seat that say what its match did to its rating."""

VersionKey: TypeAlias = tuple[int, int, str]
"""The ids of a season and an account, and a version label."""


class VersionRating(NamedTuple):
    """An account's record after the latest of some games that one of its versions played."""

    record: RatingRecord
    games: int
    finish: int


class _RatedSeat(NamedTuple):
    finish: int
    seat: int
    match: str
    season: int
    reason: str
    turns: int
    finished_at: str
    account: int
    owner: int
    version: str
    left_turn: int | None


_RATED_SEATS = BulkStatement(
    """
    SELECT
        matches.finish, seats.seat, matches.id, matches.season_id, matches.reason, matches.turns,
        CAST(matches.finished_at AS text), accounts.id, coalesce(accounts.owner_id, accounts.id),
        seats.version, seats.left_turn
    FROM {rows} CROSS JOIN matches CROSS JOIN seats CROSS JOIN accounts
    WHERE matches.id = {match} AND matches.rated
        AND seats.match_id = {match} AND accounts.id = seats.account_id
    """,
    match="text",
)
_LATEST_RECORDS = BulkStatement(
    """
    SELECT
        season_id, account_id, rating, deviation, volatility,
        CAST(played_at AS text), CAST(gains AS text)
    FROM {rows} CROSS JOIN ratings
    WHERE season_id = {season} AND account_id = {account} AND version = (
        SELECT version FROM ratings WHERE season_id = {season} AND account_id = {account}
        ORDER BY finish DESC LIMIT 1
    )
    """,
    season="int",
    account="int",
)
# Without a WHERE, SQLite would take the ON for that of a join.
_ADD_GAMES = BulkStatement(
    """
    INSERT INTO ratings (
        season_id, account_id, version, rating, deviation, volatility, played_at, gains,
        games, finish
    )
    SELECT
        {season}, {account}, {version}, {rating}, {deviation}, {volatility}, {played_at}, {gains},
        {games}, {finish}
    FROM {rows} WHERE true
    ON CONFLICT (season_id, account_id, version) DO UPDATE SET
        rating = excluded.rating, deviation = excluded.deviation, volatility = excluded.volatility,
        played_at = excluded.played_at, gains = excluded.gains,
        games = ratings.games + excluded.games, finish = excluded.finish
    """,
    season="int",
    account="int",
    version="text",
    rating="float",
    deviation="float",
    volatility="float",
    played_at="timestamptz",
    gains="json",
    games="int",
    finish="bigint",
)


def season_id(db: Connection, ladder: str, number: int | None = None) -> int:
    """Return the id of a ladder's season, by default the current one. Refuses an unknown one."""
    query = select(seasons.c.id).join(ladders).where(ladders.c.name == ladder)
    if number is not None:
        query = query.where(seasons.c.number == number)
    found: int | None = db.scalar(query.order_by(seasons.c.number.desc()).limit(1))
    if found is None:
        raise Refusal(Code.NOT_FOUND, f"the ladder {ladder} has no season {number}")
    return found


def current_ratings(db: Connection, ladder: str, account_ids: Collection[int]) -> dict[int, Rating]:
    """Return the rating with which each account would go into a match on that ladder now."""
    season, now = season_id(db, ladder), utc_now()
    records = _latest_records(db, [(season, each) for each in account_ids])
    return {account: record.rating_at(now) for (_, account), record in records.items()}


def update_ratings(
    db: Connection, ranks: Mapping[str, Sequence[int]]
) -> dict[tuple[str, int], tuple[float, ...]]:
    """Update ratings for matches that have just ended, given the ranks by each match's id.

    Return the `seat_ratings` of those that are rated, by the match's id and the seat.
    The ratings are read in the transaction that writes them, so no other result comes between.
    """
    found = sorted(map(_RatedSeat._make, _RATED_SEATS.fetch(db, [(each,) for each in ranks])))
    if not found:
        return {}
    records = _latest_records(db, {(side.season, side.account) for side in found})
    versions: dict[VersionKey, VersionRating] = {}
    by_seat = {}
    for finish, (*sides,) in groupby(found, lambda side: side.finish):
        players = [RatedPlayer(side.owner, records[side.season, side.account]) for side in sides]
        first, own_ranks = sides[0], ranks[sides[0].match]
        left_turns = {side.seat: side.left_turn for side in sides}
        finished_at = parse_time_field(first.finished_at)
        match = FinishedMatch(own_ranks, first.reason, first.turns, finished_at, left_turns)
        for side, change in zip(sides, rate_match(players, match), strict=True):
            records[side.season, side.account] = change.after
            count_game(versions, (side.season, side.account, side.version), change.after, finish)
            by_seat[side.match, side.seat] = seat_ratings(change)
    add_games(db, versions)
    return by_seat


def count_game(
    versions: dict[VersionKey, VersionRating], key: VersionKey, after: RatingRecord, finish: int
) -> None:
    """Add a version's next game to `versions`, given the record that it led to."""
    versions[key] = VersionRating(after, versions[key].games + 1 if key in versions else 1, finish)


def add_games(db: Connection, versions: Mapping[VersionKey, VersionRating]) -> None:
    """Store each version's new record, and add its games to any that are stored."""
    rows = [
        (
            *key,
            record.rating.rating,
            record.rating.deviation,
            record.rating.volatility,
            time_field(record.played_at) if record.played_at else None,
            json_field(record.gains),
            games,
            finish,
        )
        for key, (record, games, finish) in versions.items()
    ]
    _ADD_GAMES.run(db, rows)


def seat_ratings(change: RatingChange) -> tuple[float, ...]:
    """Return a seat's values for the columns `SEAT_RATINGS`."""
    before, after = change.before, change.after.rating
    return before.rating, before.deviation, after.rating, after.deviation


def _latest_records(
    db: Connection, keys: Collection[tuple[int, int]]
) -> dict[tuple[int, int], RatingRecord]:
    """Return the latest record, or a newcomer's, for each pair of a season and an account."""
    records = dict.fromkeys(keys, RatingRecord())
    for season, account, *figures, played_at, gains in _LATEST_RECORDS.fetch(db, list(keys)):
        records[season, account] = RatingRecord(
            Rating(*figures),
            parse_time_field(played_at) if played_at else None,
            {int(owner): points for owner, points in from_json(gains).items()},
        )
    return records
