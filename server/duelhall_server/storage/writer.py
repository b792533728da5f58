"""Group commit: many writes in one transaction, on a connection that is kept for the next."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine

from duelhall_server.storage.engine import drop, for_writing, succeed

Query = Callable[[Connection], Any]


@dataclass(slots=True)
class Row:
    """One of many that `query` can store at once."""

    query: Callable[[Connection, Sequence[Any]], None]
    row: object

    def __call__(self, db: Connection) -> None:
        self.query(db, [self.row])


class Failed(NamedTuple):
    problem: Exception
    in_doubt: bool = False


class Abandoned(Exception):
    pass


class Writer:
    """For one thread."""

    def __init__(self, engine: Engine) -> None:
        self._engine = for_writing(engine)
        self._number = secrets.randbits(31)
        self._db: Connection | None = None

    def commit(self, batch: list[Query], abandoned: Event) -> list[object]:
        """Each query's result. One that fails is dropped, and the rest go again without it."""
        failures: dict[int, Failed] = {}
        together, may_be_stale = True, self._db is not None
        while True:
            results: list[object] = [failures.get(place) for place in range(len(batch))]
            places: list[int] = []
            db, committing = None, False
            try:
                db = self._connected()
                with db.begin():
                    for query, places in _steps(batch, failures, together):
                        results[places[0]] = query(db)
                    places = []
                    if abandoned.is_set():
                        raise Abandoned
                    committing = True
                return results
            except Exception as problem:
                if db and places and not db.invalidated:
                    if len(places) == 1:
                        failures[places[0]] = Failed(problem)
                    together &= len(places) == 1
                    continue
                # The database may have restarted since the last commit, and be well by now.
                again = bool(db and db.invalidated) and may_be_stale and not committing
                may_be_stale = False
                self.close()
                if not again:
                    failed = Failed(problem, in_doubt=committing)
                    return [failures.get(place, failed) for place in range(len(batch))]

    def close(self) -> None:
        if self._db:
            drop(self._db)
            self._db = None

    def _connected(self) -> Connection:
        if not self._db:
            self._db = self._engine.connect()
            succeed(self._db, self._number)
        return self._db


def _steps(
    batch: list[Query], failures: dict[int, Failed], together: bool
) -> list[tuple[Query, list[int]]]:
    """What to run, each with the places in the batch that it stands for."""
    groups: dict[object, list[int]] = {}
    for place, query in enumerate(batch):
        if place not in failures:
            key = query.query if together and isinstance(query, Row) else place
            groups.setdefault(key, []).append(place)
    return [(_as_one([batch[place] for place in places]), places) for places in groups.values()]


def _as_one(queries: list[Any]) -> Query:
    first: Query = queries[0]
    if isinstance(first, Row):
        return lambda db: first.query(db, [each.row for each in queries])
    return first
