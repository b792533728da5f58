"""Deletes old matches' moves, reviews and bots' logs. It keeps results and the index of cards."""

import time
from contextlib import nullcontext
from datetime import datetime

from sqlalchemy import Engine, delete, func, select, update

from duelhall_server.db.engine import for_writing, lock_writes
from duelhall_server.db.schema import match_logs, matches, moves, reviews
from duelhall_server.db.sqlite.checkpoints import checkpointing
from duelhall_server.db.urls import sqlite_file
from duelhall_server.matches.result_store import last_finish

_BATCH_SIZE = 100


def count_prunable(engine: Engine, before: datetime) -> int:
    """Return how many matches `prune` would prune."""
    with engine.connect() as db:
        old = select(func.count()).where(matches.c.finish <= last_finish(db, before))
        return db.scalars(old.where(~matches.c.pruned)).one()


def prune(engine: Engine, before: datetime) -> int:
    """Delete the moves of the matches that ended before that time, and return how many matches.

    A server can go on using the database meanwhile.
    """
    file = sqlite_file(engine.url)
    # With no server to make checkpoints, the write-ahead log would grow until the end.
    with checkpointing(file, numbered=False) if file else nullcontext():
        return _prune_in_batches(engine, before)


def _prune_in_batches(engine: Engine, before: datetime) -> int:
    with engine.connect() as db:
        last = last_finish(db, before)
    old = select(matches.c.id, matches.c.finish).where(matches.c.finish <= last, ~matches.c.pruned)
    done = reached = 0
    while True:
        with engine.connect() as db:
            following = old.where(matches.c.finish > reached).order_by(matches.c.finish)
            if not (batch := db.execute(following.limit(_BATCH_SIZE)).all()):
                return done
        ids, reached, began = [row.id for row in batch], batch[-1].finish, time.monotonic()
        with for_writing(engine).begin() as db:
            lock_writes(db)  # Or a review that is being stored could outlast its moves.
            for table in (moves, reviews, match_logs):
                db.execute(delete(table).where(table.c.match_id.in_(ids)))
            db.execute(update(matches).where(matches.c.id.in_(ids)).values(pruned=True))
        done += len(batch)
        # SQLite's writers poll for the lock, so a server only gets it if it is often free.
        time.sleep(time.monotonic() - began)
