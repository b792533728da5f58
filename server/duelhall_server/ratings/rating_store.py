"""Reads and writes live ratings. An account has one in each season, whatever its version."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, ladders, ratings, seasons, seats
from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import (
    FinishedMatch,
    RatedPlayer,
    RatingChange,
    RatingRecord,
    rate_match,
)

OWNER_ID = func.coalesce(accounts.c.owner_id, accounts.c.id).label("owner_id")
"""The id of a bot's owner, or else of the account itself."""

UPDATE_SEAT = update(seats).where(
    seats.c.match_id == bindparam("match"), seats.c.seat == bindparam("side")
)
"""Updates the seat that the parameters `match` and `side` name."""

_OF_ACCOUNT = (ratings.c.season_id == bindparam("season")) & (
    ratings.c.account_id == bindparam("account")
)
_LATEST = select(ratings).where(_OF_ACCOUNT).order_by(ratings.c.finish.desc()).limit(1)
_ADD_GAME = (
    update(ratings)
    .where(_OF_ACCOUNT, ratings.c.version == bindparam("label"))
    .values(games=ratings.c.games + 1)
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
    return {each: _record(db, season, each).rating_at(now) for each in account_ids}


def update_ratings(
    db: Connection, season: int, seats: Sequence[Any], match: FinishedMatch, finish: int
) -> list[RatingChange]:
    """Update the ratings of a finished match's players, and return each seat's change.

    Each of `seats` has `account_id`, `owner_id` and `version`. The ratings are read in the
    transaction that writes them, so no other result comes between.
    """
    sides = [RatedPlayer(seat.owner_id, _record(db, season, seat.account_id)) for seat in seats]
    changes = rate_match(sides, match)
    for seat, change in zip(seats, changes, strict=True):
        key = {"season": season, "account": seat.account_id, "label": seat.version}
        if not db.execute(_ADD_GAME, key | _record_columns(change.after, finish)).rowcount:
            row = rating_row(season, seat.account_id, seat.version, change.after, 1, finish)
            db.execute(insert(ratings), row)
    return changes


def rating_row(
    season: int, account_id: int, version: str, record: RatingRecord, games: int, finish: int
) -> dict[str, Any]:
    """Return a row for the `ratings` table."""
    key = {"season_id": season, "account_id": account_id, "version": version}
    return {**key, "games": games, **_record_columns(record, finish)}


def seat_values(change: RatingChange | None) -> dict[str, float | None]:
    """Return the rating columns of a seat: its figures before and after the match, or nulls."""
    before, after = (change.before, change.after.rating) if change else (None, None)
    return {
        "rating_before": before.rating if before else None,
        "deviation_before": before.deviation if before else None,
        "rating_after": after.rating if after else None,
        "deviation_after": after.deviation if after else None,
    }


def _record_columns(record: RatingRecord, finish: int) -> dict[str, Any]:
    others = {"played_at": record.played_at, "gains": record.gains, "finish": finish}
    return vars(record.rating) | others


def _record(db: Connection, season: int, account_id: int) -> RatingRecord:
    """Return an account's latest record in a season, or a newcomer's."""
    row = db.execute(_LATEST, {"season": season, "account": account_id}).first()
    if row is None:
        return RatingRecord()
    gains = {int(owner): points for owner, points in row.gains.items()}
    return RatingRecord(Rating(row.rating, row.deviation, row.volatility), row.played_at, gains)
