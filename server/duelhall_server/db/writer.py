"""Group commit: many writes in one transaction, on a connection that is kept for the next."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine

from duelhall_server.db import leases
from duelhall_server.db.engine import drop, for_writing, keep_plans, lock_writes, succeed


@dataclass(slots=True)
class Row:
    """One of many that `query` takes at once. It returns nothing, or a result for each."""

    query: Callable[[Connection, Sequence[Any]], Sequence[object] | None]
    row: object


Write = Callable[[Connection], object] | Row


class Failed(NamedTuple):
    problem: Exception
    in_doubt: bool = False


class Abandoned(Exception):
    pass


class Writer:
    """For one thread."""

    def __init__(self, engine: Engine, node: int | None) -> None:
        self._engine = for_writing(engine)
        self._node = node
        self._number = node or secrets.randbits(31)
        self._db: Connection | None = None

    def commit(self, batch: list[Write], abandoned: Event) -> list[object]:
        """Each write's result. One that fails is left out of the commit."""
        may_be_stale, careful = self._db is not None, False
        while True:
            db, stage = None, "beginning"
            try:
                db = self._connected()
                with db.begin():
                    # Any write but a match's own may check first, and counts on being alone.
                    # An ending does too, and takes its turn in `endings.close`.
                    if self._node and not all(isinstance(write, Row) for write in batch):
                        lock_writes(db)
                    stage = "writing"
                    results = _write(db, batch, abandoned, careful)
                    stage = "committing"
                return results
            except Exception as problem:
                is_lost = db is None or db.invalidated
                if stage == "writing" and not (is_lost or careful):
                    if len(batch) == 1:
                        return [Failed(problem)]
                    careful = True
                    continue
                self.close()
                # The database may have restarted since the last commit, and be well by now.
                if not (is_lost and may_be_stale) or stage == "committing":
                    return [Failed(problem, in_doubt=stage == "committing")] * len(batch)
                may_be_stale = False

    def close(self) -> None:
        if self._db:
            drop(self._db)
            self._db = None

    def _connected(self) -> Connection:
        if not self._db:
            self._db = self._engine.connect()
            succeed(self._db, self._number)
            keep_plans(self._db)
            if self._node:
                with self._db.begin():
                    leases.check(self._db, self._node)
        return self._db


def _write(db: Connection, batch: list[Write], abandoned: Event, careful: bool) -> list[object]:
    groups: dict[object, list[int]] = {}
    for place, write in enumerate(batch):
        groups.setdefault(write.query if isinstance(write, Row) else place, []).append(place)
    by_place: dict[int, object] = {}
    for places in groups.values():
        writes = [batch[place] for place in places]
        results = _run_with_care(db, writes, abandoned) if careful else _run(db, writes)
        by_place.update(zip(places, results, strict=True))
    if abandoned.is_set():
        raise Abandoned
    return [by_place[place] for place in range(len(batch))]


def _run_with_care(db: Connection, writes: list[Write], abandoned: Event) -> Sequence[object]:
    """Each has a savepoint to fall back to. That is dear, and seldom needed."""
    if abandoned.is_set():
        raise Abandoned
    savepoint = db.begin_nested()
    try:
        results = _run(db, writes)
    except Exception as problem:
        if db.invalidated:
            raise
        savepoint.rollback()  # Raises if the failure has undone the whole transaction.
        if len(writes) == 1:
            return [Failed(problem)]
        return [_run_with_care(db, [write], abandoned)[0] for write in writes]
    savepoint.commit()
    return results


def _run(db: Connection, writes: list[Any]) -> Sequence[object]:
    """One write, or rows that share a query."""
    if isinstance(first := writes[0], Row):
        return first.query(db, [each.row for each in writes]) or [None] * len(writes)
    return [first(db)]
