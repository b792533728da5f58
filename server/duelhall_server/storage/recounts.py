"""Works a season's ratings out again from its matches, after one of them has been voided.

It goes a few matches at a time, so that moves are stored in between. Matches that end meanwhile
are rated from the old figures, and mended when their turn comes. The step that reaches the newest
match also replaces the ratings, and until then the season stays marked, so a crash loses nothing.
"""

from dataclasses import dataclass, field
from itertools import groupby

from sqlalchemy import Connection, delete, insert, select, update

from duelhall_server.ladders.book import Book, changes
from duelhall_server.storage.endings import CHANGE_SEAT
from duelhall_server.storage.engine import take_turns
from duelhall_server.storage.ratings import row_of, seat_values
from duelhall_server.storage.schema import matches, ratings, seasons, seats

STEP = 100


@dataclass(frozen=True)
class Recount:
    season: int
    voids: int = 0
    after: int = 0
    book: Book = field(default_factory=dict)


def wanted(db: Connection) -> list[Recount]:
    marked = db.scalars(select(seasons.c.id).where(seasons.c.new_voids > 0))
    return [Recount(season) for season in marked]


def step(db: Connection, recount: Recount) -> Recount | None:
    """What is left to do, if anything."""
    take_turns(db)
    season = recount.season
    voids = db.scalars(select(seasons.c.new_voids).where(seasons.c.id == season)).one()
    if voids != recount.voids:
        recount = Recount(season, voids)  # The new one may lie behind us.
    following = select(matches.c.id, matches.c.finish, matches.c.winner).where(
        matches.c.season_id == season, matches.c.finish > recount.after, matches.c.rated
    )
    batch = following.order_by(matches.c.finish).limit(STEP).subquery()
    query = select(seats, batch.c.winner).join(batch, batch.c.id == seats.c.match_id)
    rows = db.execute(query.order_by(batch.c.finish, seats.c.seat)).all()
    book, mended = dict(recount.book), []
    for finish, (*sides,) in groupby(rows, lambda row: row.finish):
        known = [(book.get(side.account_id, {}), side.version) for side in sides]
        for side, change in zip(sides, changes(known, sides[0].winner, finish), strict=True):
            book[side.account_id] = {**book.get(side.account_id, {}), side.version: change.after}
            values = seat_values(change)
            if any(side._mapping[name] != value for name, value in values.items()):
                mended.append({"match": side.match_id, "side": side.seat, **values})
    if mended:
        db.execute(CHANGE_SEAT, mended)
    if len(rows) == 2 * STEP:
        return Recount(season, voids, rows[-1].finish, book)
    _replace_ratings(db, season, book)
    return None


def _replace_ratings(db: Connection, season: int, book: Book) -> None:
    db.execute(delete(ratings).where(ratings.c.season_id == season))
    if rows := [
        row_of(season, account_id, version, kept)
        for account_id, versions in book.items()
        for version, kept in versions.items()
    ]:
        db.execute(insert(ratings), rows)
    db.execute(update(seasons).where(seasons.c.id == season).values(new_voids=0))
