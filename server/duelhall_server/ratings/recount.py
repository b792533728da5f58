"""Works a season's ratings out again from its matches, after a void or an upgrade.

It goes a few matches at a time, so that moves are stored in between. Matches that end meanwhile
are rated from the old figures, and corrected when the recount reaches them. The last step replaces
the ratings, and until then the season stays marked for a recount, so a crash loses nothing.
"""

from dataclasses import dataclass, field
from itertools import groupby
from math import ceil, comb
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select, update

from duelhall_server.db.bulk import BulkStatement
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import accounts, ladders, matches, rank_of, ratings, seasons, seats
from duelhall_server.ratings import rating_store
from duelhall_server.ratings.rating_store import SEAT_RATINGS, VersionKey, VersionRating
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match

PAIRS_PER_STEP = 100
"""The pairs of seats that a step rates, as the work for a match grows with its pairs."""

_CORRECT_SEATS = BulkStatement(
    """
    UPDATE seats SET
        rating_before = {rating_before}, deviation_before = {deviation_before},
        rating_after = {rating_after}, deviation_after = {deviation_after}
    FROM {rows} WHERE seats.match_id = {match} AND seats.seat = {seat}
    """,
    match="text",
    seat="int",
    **dict.fromkeys(SEAT_RATINGS, "float"),
)


@dataclass(frozen=True)
class Recount:
    """How far the recount of a season has come."""

    season: int
    voids: int = 0
    after: int = 0
    """The finish number of the last match that has been rated again."""

    records: dict[int, RatingRecord] = field(default_factory=dict)
    """The ratings so far, by account id."""

    rows: dict[VersionKey, VersionRating] = field(default_factory=dict)
    """The rows to store at the end."""


def pending(db: Connection) -> list[Recount]:
    """Return a new recount for each season that needs one."""
    marked = db.scalars(select(seasons.c.id).where(seasons.c.new_voids > 0))
    return [Recount(season) for season in marked]


def step(db: Connection, recount: Recount) -> Recount | None:
    """Rate the next few matches again. Return the progress, or None once the recount is done."""
    lock_writes(db)
    season = recount.season
    terms = select(seasons.c.new_voids, ladders.c.seats).join_from(seasons, ladders)
    voids, seat_count = db.execute(terms.where(seasons.c.id == season)).one()
    if voids != recount.voids:
        recount = Recount(season, voids)  # Start again: the new void may be an early match.
    match_count = ceil(PAIRS_PER_STEP / comb(seat_count, 2))
    batch = _next_seats(db, recount, match_count)
    # Copies, as the writer may run this step twice.
    records, rows, corrections = dict(recount.records), dict(recount.rows), []
    for finish, (*sides,) in groupby(batch, lambda seat: seat.finish):
        players = [
            RatedPlayer(s.owner_id, records.get(s.account_id, RatingRecord())) for s in sides
        ]
        first, ranks = sides[0], [side.rank for side in sides]
        left_turns = {side.seat: side.left_turn for side in sides}
        match = FinishedMatch(ranks, first.reason, first.turns, first.finished_at, left_turns)
        for side, change in zip(sides, rate_match(players, match), strict=True):
            records[side.account_id] = change.after
            key = season, side.account_id, side.version
            rating_store.count_game(rows, key, change.after, finish)
            values = rating_store.seat_ratings(change)
            if values != tuple(getattr(side, name) for name in SEAT_RATINGS):
                corrections.append((side.match_id, side.seat, *values))
    _CORRECT_SEATS.run(db, corrections)
    if len(batch) == seat_count * match_count:
        return Recount(season, voids, batch[-1].finish, records, rows)
    db.execute(delete(ratings).where(ratings.c.season_id == season))
    rating_store.add_games(db, rows)
    db.execute(update(seasons).where(seasons.c.id == season).values(new_voids=0))
    return None


def _next_seats(db: Connection, recount: Recount, match_count: int) -> list[Row[Any]]:
    """Return the seats of the next few rated matches, in the order in which those finished."""
    following = select(*matches.c["id", "finish", "turns", "finished_at"]).where(
        matches.c.season_id == recount.season, matches.c.finish > recount.after, matches.c.rated
    )
    batch = following.order_by(matches.c.finish).limit(match_count).subquery()
    columns = [column for column in seats.c if column is not seats.c.rank]
    owner_id = func.coalesce(accounts.c.owner_id, accounts.c.id).label("owner_id")
    query = select(
        *columns, rank_of(seats), owner_id, *batch.c["turns", "finished_at"]
    ).select_from(seats.join(batch, batch.c.id == seats.c.match_id).join(accounts))
    return list(db.execute(query.order_by(batch.c.finish, seats.c.seat)))
