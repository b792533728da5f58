"""Group commit: queues writes, and commits all that are waiting in one transaction.

In a move's path this comes after `matches/handler.py`, which calls `Writer.queue_row`. The
writer's thread runs `matches/match_store.py`'s `append` and commits. It then wakes the event loop
once, which calls back the handlers of all the moves in that commit.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from duelhall_server.core.outcomes import OnDone, future_of
from duelhall_server.core.stalls import Stalls
from duelhall_server.core.worker_thread import WorkerThread
from duelhall_server.db.engine import (
    discard_connection,
    for_writing,
    lock_writes,
    replace_writer_connection,
    tune_for_writer,
)
from duelhall_server.db.errors import InDoubtError, UnavailableError
from duelhall_server.db.postgresql import leases

log = logging.getLogger(__name__)

T = TypeVar("T")

BatchQuery = Callable[[Connection, Sequence[T]], Sequence[object] | None]
"""Writes many rows, and returns either None or a result for each."""

_MAX_BATCH_SIZE = 2000
_STALL_AFTER_S = 0.25


@dataclass(slots=True)
class _BatchedRow:
    query: BatchQuery[Any]
    row: object


_Write = Callable[[Connection], object] | _BatchedRow
_QueuedWrite = tuple[_Write, OnDone[Any]]


class _Failure(NamedTuple):
    error: Exception
    in_doubt: bool = False


class _AbandonedError(Exception):
    """Rolls back a transaction whose callers have already been told that it timed out."""


class Writer:
    """The queue of writes. It lives on the event loop, and commits in a thread of its own.

    A write raises `UnavailableError` if the database fails or takes over `timeout_s`, and
    `InDoubtError` if it may have been committed all the same.
    """

    def __init__(
        self,
        engine: Engine,
        node: int | None,
        timeout_s: float,
        stalls: Stalls,
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._connection = _WriterConnection(engine, node)
        self._timeout_s = timeout_s
        self._stalls = stalls
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._thread = WorkerThread("writer")
        self._queue: list[_QueuedWrite] = []
        self._is_idle = asyncio.Event()
        self._is_idle.set()
        self._is_closed = False
        self.in_doubt_count = 0

    @property
    def is_busy(self) -> bool:
        return not self._is_idle.is_set()

    def queue_row(self, query: BatchQuery[T], row: T, on_done: OnDone[Any]) -> None:
        """Queue a row. One call of `query` gets all of its rows that share a commit."""
        self._enqueue(_BatchedRow(query, row), on_done)

    def write_batched(self, query: BatchQuery[T], row: T) -> Awaitable[Any]:
        """Queue a row as `queue_row` does, and return a future of its result."""
        return future_of(partial(self.queue_row, query, row))

    def submit(self, write: _Write) -> asyncio.Future[Any]:
        """Queue a write, and return a future that gets its result once it is committed."""
        return future_of(partial(self._enqueue, write))

    async def close(self) -> None:
        """Commit what is queued, and close the connection."""
        while self.is_busy:
            await self._is_idle.wait()
        self._is_closed = True
        await future_of(partial(self._thread.run, self._connection.close))
        self._thread.stop()

    def _enqueue(self, write: _Write, on_done: OnDone[Any]) -> None:
        if self._is_closed:
            self._loop.call_soon(on_done, UnavailableError())
            return
        self._queue.append((write, on_done))
        if self._is_idle.is_set():
            self._is_idle.clear()
            self._loop.call_soon(self._begin_commit)

    def _begin_commit(self) -> None:
        """Give the thread all that has queued up since the last commit, to share one fsync."""
        if not (batch := self._queue[:_MAX_BATCH_SIZE]):
            self._is_idle.set()
            return
        del self._queue[:_MAX_BATCH_SIZE]
        abandoned, writes = Event(), [write for write, _ in batch]
        self._timer = self._loop.call_later(self._timeout_s, self._on_timeout, batch, abandoned)
        self._stalls.stall_after(self, _STALL_AFTER_S)
        self._thread.run(
            partial(self._connection.commit, writes, abandoned),
            partial(self._end_commit, batch, abandoned),
        )

    def _end_commit(
        self, batch: list[_QueuedWrite], abandoned: Event, results: list[object] | Exception
    ) -> None:
        self._timer.cancel()
        self._stalls.clear(self)
        if isinstance(results, Exception):
            results = [_Failure(results, in_doubt=True)] * len(batch)
        if not abandoned.is_set():
            for (_, on_done), result in zip(batch, results, strict=True):
                self._report(on_done, result)
        self._begin_commit()

    def _on_timeout(self, batch: list[_QueuedWrite], abandoned: Event) -> None:
        """Fail a commit that hangs and, for as long as it does, the writes that queue behind it."""
        abandoned.set()
        error = TimeoutError(f"no answer within {self._timeout_s:g} s")
        behind, self._queue = self._queue, []
        for _, on_done in batch:
            self._report(on_done, _Failure(error, in_doubt=True))
        for _, on_done in behind:
            self._report(on_done, _Failure(error))
        self._timer = self._loop.call_later(self._timeout_s, self._on_timeout, [], abandoned)

    def _report(self, on_done: OnDone[Any], outcome: object) -> None:
        if type(outcome) is _Failure:
            outcome = self._error_for(outcome)
        try:
            on_done(outcome)
        except Exception:  # The rest of the batch must still be answered.
            log.exception("the work that follows a write failed")

    def _error_for(self, failure: _Failure) -> Exception:
        """Count and log a failure, and return what its caller is told."""
        error, in_doubt = failure
        self.in_doubt_count += in_doubt
        if not (in_doubt or isinstance(error, SQLAlchemyError | TimeoutError)):
            return error
        self._on_failure(error)
        return InDoubtError() if in_doubt else UnavailableError()


class _WriterConnection:
    """The connection that the writer's thread keeps from one commit to the next."""

    def __init__(self, engine: Engine, node: int | None) -> None:
        self._engine = for_writing(engine)
        self._node = node
        self._writer_id = node or secrets.randbits(31)
        self._db: Connection | None = None

    def commit(self, batch: list[_Write], abandoned: Event) -> list[object]:
        """Commit a batch and return each write's result. A write that fails is left out."""
        may_be_stale, use_savepoints = self._db is not None, False
        while True:
            db, stage = None, "beginning"
            try:
                db = self._connect()
                with db.begin():
                    # An unbatched write may read before it writes, so it must be the only writer.
                    # So must an ending, which takes the lock in `result_store.store_endings`.
                    if self._node and not all(isinstance(write, _BatchedRow) for write in batch):
                        lock_writes(db)
                    stage = "writing"
                    results = _run_batch(db, batch, abandoned, use_savepoints)
                    stage = "committing"
                return results
            except Exception as error:
                is_lost = db is None or db.invalidated
                if stage == "writing" and not (is_lost or use_savepoints):
                    if len(batch) == 1:
                        return [_Failure(error)]
                    use_savepoints = True
                    continue
                self.close()
                # The database may have restarted since the last commit, and be up again by now.
                if not (is_lost and may_be_stale) or stage == "committing":
                    return [_Failure(error, in_doubt=stage == "committing")] * len(batch)
                may_be_stale = False

    def close(self) -> None:
        if self._db:
            discard_connection(self._db)
            self._db = None

    def _connect(self) -> Connection:
        if not self._db:
            self._db = self._engine.connect()
            replace_writer_connection(self._db, self._writer_id)
            tune_for_writer(self._db)
            if self._node:
                with self._db.begin():
                    leases.require_lease(self._db, self._node)
        return self._db


def _run_batch(
    db: Connection, batch: list[_Write], abandoned: Event, use_savepoints: bool
) -> list[object]:
    """Run the writes, with one call for all rows of a query. Return the results in order."""
    groups: dict[object, list[int]] = {}
    for index, write in enumerate(batch):
        key = write.query if isinstance(write, _BatchedRow) else index
        groups.setdefault(key, []).append(index)
    by_index: dict[int, object] = {}
    for indexes in groups.values():
        writes = [batch[index] for index in indexes]
        results = _run_in_savepoint(db, writes, abandoned) if use_savepoints else _run(db, writes)
        by_index.update(zip(indexes, results, strict=True))
    if abandoned.is_set():
        raise _AbandonedError
    return [by_index[index] for index in range(len(batch))]


def _run_in_savepoint(db: Connection, writes: list[_Write], abandoned: Event) -> Sequence[object]:
    """Run writes so that one which fails undoes only itself. This is slow, and seldom needed."""
    if abandoned.is_set():
        raise _AbandonedError
    savepoint = db.begin_nested()
    try:
        results = _run(db, writes)
    except Exception as error:
        if db.invalidated:
            raise
        savepoint.rollback()  # Raises if the failure has undone the whole transaction.
        if len(writes) == 1:
            return [_Failure(error)]
        return [_run_in_savepoint(db, [write], abandoned)[0] for write in writes]
    savepoint.commit()
    return results


def _run(db: Connection, writes: list[Any]) -> Sequence[object]:
    """Run one write, or several rows that share a query."""
    if isinstance(first := writes[0], _BatchedRow):
        return first.query(db, [each.row for each in writes]) or [None] * len(writes)
    return [first(db)]
