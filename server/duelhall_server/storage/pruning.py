"""Drops the moves of old matches, and keeps their results."""

import time
from datetime import datetime

from sqlalchemy import Engine, delete, func, select, update

from duelhall_server.storage.engine import for_writing
from duelhall_server.storage.schema import cards_played, matches, moves
from duelhall_server.storage.search import last_finish

_STEP = 100


def prunable(engine: Engine, before: datetime) -> int:
    with engine.connect() as db:
        old = select(func.count()).where(matches.c.finish <= last_finish(db, before))
        return db.scalars(old.where(~matches.c.pruned)).one()


def prune(engine: Engine, before: datetime) -> int:
    """Returns the number of matches. A server can go on using the database."""
    with engine.connect() as db:
        last = last_finish(db, before)
        cards = db.scalars(select(cards_played.c.card).distinct()).all()
    old = select(matches.c.id, matches.c.finish).where(matches.c.finish <= last, ~matches.c.pruned)
    done = reached = 0
    while True:
        with engine.connect() as db:
            following = old.where(matches.c.finish > reached).order_by(matches.c.finish)
            if not (lot := db.execute(following.limit(_STEP)).all()):
                return done
        ids, reached, began = [row.id for row in lot], lot[-1].finish, time.monotonic()
        with for_writing(engine).begin() as db:
            db.execute(delete(moves).where(moves.c.match_id.in_(ids)))
            played = delete(cards_played).where(cards_played.c.card.in_(cards))
            db.execute(played.where(cards_played.c.finish.between(lot[0].finish, reached)))
            db.execute(update(matches).where(matches.c.id.in_(ids)).values(pruned=True))
        done += len(lot)
        # SQLite's writers poll for the lock, so a server only gets it if it is often free.
        time.sleep(time.monotonic() - began)
