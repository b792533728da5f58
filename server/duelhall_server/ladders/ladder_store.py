"""Queries on ladders and their seasons."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from duelhall_server.core.times import utc_now
from duelhall_server.db.errors import NameTakenError
from duelhall_server.db.schema import ladders, seasons
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.ratings.rating_store import season_id

_LADDERS = select(*(ladders.c[field.name] for field in fields(Ladder)))


@dataclass(frozen=True)
class Season:
    number: int
    started_at: datetime
    ended_at: datetime | None
    recomputing: bool
    """True while its ratings do not yet allow for a voided match."""


def ensure(db: Connection, wanted: Iterable[Ladder]) -> list[Ladder]:
    """Create the ladders whose names are free. Return those whose names another kind has taken."""
    by_name = {ladder.name.lower(): ladder for ladder in list_all(db)}
    blocked = []
    for ladder in wanted:
        if (found := by_name.get(ladder.name.lower())) is None:
            by_name[ladder.name.lower()] = ladder
            _insert(db, ladder)
        elif _kind_of(found) != _kind_of(ladder):
            blocked.append(ladder)
    return blocked


def _kind_of(ladder: Ladder) -> tuple[str, int, bool]:
    return ladder.game, ladder.seats, ladder.clock is None


def create(db: Connection, ladder: Ladder) -> None:
    if _exists(db, ladder.name):
        raise NameTakenError(f"there is already a ladder named {ladder.name}; choose another name")
    _insert(db, ladder)


def _insert(db: Connection, ladder: Ladder) -> None:
    ladder_id = db.scalar(insert(ladders).returning(ladders.c.id), vars(ladder))
    db.execute(insert(seasons), {"ladder_id": ladder_id, "number": 1})


def change(db: Connection, name: str, changes: dict[str, Any]) -> Ladder:
    if changes:
        db.execute(update(ladders).where(ladders.c.name == name).values(changes))
    return Ladder(**db.execute(_LADDERS.where(ladders.c.name == name)).one()._mapping)


def list_all(db: Connection) -> list[Ladder]:
    found = (Ladder(**row._mapping) for row in db.execute(_LADDERS))
    return sorted(found, key=lambda ladder: ladder.name)


def of_season(db: Connection, season: int) -> Ladder:
    return Ladder(**db.execute(_LADDERS.join(seasons).where(seasons.c.id == season)).one()._mapping)


def start_season(db: Connection, ladder: str) -> None:
    """End the current season and begin the next. Call it before the ladder's dates change."""
    season, now = season_id(db, ladder), utc_now()
    deadline = min(of_season(db, season).ends_at or now, now)
    ending = update(seasons).where(seasons.c.id == season).values(ended_at=now, deadline=deadline)
    last = db.execute(ending.returning(seasons)).one()
    db.execute(insert(seasons).values(ladder_id=last.ladder_id, number=last.number + 1))


def seasons_of(db: Connection, ladder: str) -> list[Season]:
    query = select(seasons).join(ladders).where(ladders.c.name == ladder)
    rows = db.execute(query.order_by(seasons.c.number))
    return [Season(row.number, row.started_at, row.ended_at, row.new_voids > 0) for row in rows]


def _exists(db: Connection, name: str) -> bool:
    return bool(db.scalar(select(ladders.c.id).where(func.lower(ladders.c.name) == name.lower())))
