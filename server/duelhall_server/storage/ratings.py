"""Ratings, by season, account and version."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from duelhall_server.ladders.book import Change, Kept, Versions, changes, going_in
from duelhall_server.ladders.glicko import Rating
from duelhall_server.storage.ladders import season_id
from duelhall_server.storage.schema import ratings

_OWN = (ratings.c.season_id == bindparam("season")) & (ratings.c.account_id == bindparam("account"))
_THIS_VERSION = ratings.c.version == bindparam("label")
_DECIDING = (
    select(ratings).where(_OWN).order_by(_THIS_VERSION.desc(), ratings.c.finish.desc()).limit(1)
)
_CHANGE = update(ratings).where(_OWN, _THIS_VERSION)


def current(db: Connection, ladder: str, versions: Mapping[int, str]) -> dict[int, Rating]:
    """What each account would go into a match with, in that version."""
    season = season_id(db, ladder)
    return {
        account_id: going_in(_deciding(db, season, account_id, version), version)
        for account_id, version in versions.items()
    }


def rate(
    db: Connection, season: int, players: Sequence[tuple[int, str]], winner: int | None, finish: int
) -> list[Change]:
    """Reads the ratings in the transaction that writes them, so no other result comes between."""
    sides = [(_deciding(db, season, *player), player[1]) for player in players]
    made = changes(sides, winner, finish)
    for (account_id, version), change in zip(players, made, strict=True):
        if change.after.games == 1:
            db.execute(insert(ratings), row_of(season, account_id, version, change.after))
        else:
            key = {"season": season, "account": account_id, "label": version}
            db.execute(_CHANGE, key | _values(change.after))
    return made


def row_of(season: int, account_id: int, version: str, kept: Kept) -> dict[str, Any]:
    return {"season_id": season, "account_id": account_id, "version": version, **_values(kept)}


def seat_values(change: Change | None) -> dict[str, float | None]:
    """What a seat keeps of it."""
    before, after = (change.before, change.after.rating) if change else (None, None)
    return {
        "rating_before": before.rating if before else None,
        "deviation_before": before.deviation if before else None,
        "rating_after": after.rating if after else None,
        "deviation_after": after.deviation if after else None,
    }


def _values(kept: Kept) -> dict[str, Any]:
    return {**vars(kept.rating), "games": kept.games, "finish": kept.finish}


def _deciding(db: Connection, season: int, account_id: int, version: str) -> Versions:
    """The only row that matters to a match: that version's, or else the latest one's."""
    rows = db.execute(_DECIDING, {"season": season, "account": account_id, "label": version})
    return {
        row.version: Kept(Rating(row.rating, row.deviation, row.volatility), row.games, row.finish)
        for row in rows
    }
