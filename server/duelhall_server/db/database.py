"""Runs queries off the event loop: reads in a pool, and writes in one thread, many to a commit."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine, delete, insert
from sqlalchemy.exc import SQLAlchemyError

from duelhall_server.core.stalls import Stalls
from duelhall_server.db.checkpoints import long_read
from duelhall_server.db.errors import InDoubtError, UnavailableError, cause_of
from duelhall_server.db.schema import policies
from duelhall_server.db.writer import Failed, Row, Write, Writer

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_Waiting = tuple[Write, asyncio.Future[Any]]

_SECONDS_BETWEEN_WARNINGS = 10
_LARGEST_BATCH = 2000
_HEALTHY_COMMIT_SECONDS = 0.25
_PROBE_WAIT_SECONDS = 2
_SECONDS_BETWEEN_PROBES = 1


class Database:
    def __init__(self, engine: Engine, patience_ms: int = 10_000, node: int | None = None) -> None:
        """A read or a commit that takes longer than `patience_ms` is refused as unavailable.

        A `node` can write only while it has a lease.
        """
        self._engine = engine
        self._patience = patience_ms / 1000
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(4, thread_name_prefix="reader")
        self._scholar = ThreadPoolExecutor(1, thread_name_prefix="scholar")
        self._scribe = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._writer = Writer(engine, node)
        self._waiting: list[_Waiting] = []
        self._writing: asyncio.Task[None] | None = None
        self._warned = ("", -math.inf)
        self._probe: asyncio.Future[Any] | None = None
        self._probed_at = -math.inf
        self.stalls = Stalls()
        self.doubts = 0
        """How many writes have ended `InDoubtError`."""

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        try:
            async with asyncio.timeout(self._patience):
                return await self._read_in(self._readers, lambda db: query(db, *args, **kwargs))
        except TimeoutError:
            self._warn(self._overdue())
            raise UnavailableError from None

    async def read_slow(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A read that may be long. These queue for one thread, and hold up no ordinary read."""

        def read(db: Connection) -> T:
            with long_read(self._engine):
                try:
                    return query(db, *args, **kwargs)
                finally:
                    db.rollback()

        return await self._read_in(self._scholar, read)

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Returns once `query` is committed. It may run twice, so it must change nothing else."""
        result: T = await self._queue(lambda db: query(db, *args, **kwargs))
        return result

    def write_batched(
        self, query: Callable[[Connection, Sequence[T]], Sequence[object] | None], row: T
    ) -> Awaitable[Any]:
        """Like `write`, but one call of `query` gets the rows of all who share the commit."""
        return self._queue(Row(query, row))

    async def is_writable(self) -> bool:
        """Whether a real commit succeeds promptly. Callers share one commit a second at most."""
        now = self._loop.time()
        is_old = now - self._probed_at >= _SECONDS_BETWEEN_PROBES
        if self._probe is None or (self._probe.done() and is_old):
            self._probe, self._probed_at = self._queue(_write_and_undo), now
            # Or asyncio would log a failure that came after every caller had given up.
            self._probe.add_done_callback(asyncio.Future.exception)
        probe, left = self._probe, self._probed_at + _PROBE_WAIT_SECONDS - now
        await asyncio.wait([probe], timeout=max(0, left))
        return probe.done() and probe.exception() is None

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await self._loop.run_in_executor(self._scribe, self._writer.close)
        for threads in (self._scribe, self._readers, self._scholar):
            threads.shutdown(cancel_futures=True)

    async def _read_in(self, threads: ThreadPoolExecutor, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.connect() as db:
                return query(db)

        try:
            return await self._loop.run_in_executor(threads, run)
        except SQLAlchemyError as problem:
            self._warn(problem)
            raise UnavailableError from None  # Its detail can quote a row, seed and all.

    def _queue(self, query: Write) -> asyncio.Future[Any]:
        done = self._loop.create_future()
        self._waiting.append((query, done))
        self._writing = self._writing or self._loop.create_task(self._write_all())
        return done

    async def _write_all(self) -> None:
        try:
            # All that queued up during the last commit shares the next one, and its fsync.
            while batch := self._waiting[:_LARGEST_BATCH]:
                del self._waiting[:_LARGEST_BATCH]
                await self._commit(batch)
        finally:
            self._writing = None

    async def _commit(self, batch: list[_Waiting]) -> None:
        abandoned, queries = Event(), [query for query, _ in batch]
        self._alarm = self._loop.call_later(self._patience, self._give_up, batch, abandoned)
        self.stalls.expect(self, _HEALTHY_COMMIT_SECONDS)
        try:
            results = await self._loop.run_in_executor(
                self._scribe, self._writer.commit, queries, abandoned
            )
        finally:
            self._alarm.cancel()
            self.stalls.over(self)
        if abandoned.is_set():
            return
        for (_, done), result in zip(batch, results, strict=True):
            if type(result) is Failed:
                self._fail(done, result)
            elif not done.done():
                done.set_result(result)

    def _give_up(self, batch: list[_Waiting], abandoned: Event) -> None:
        """On a commit that hangs, and from then on, now and again, on all who wait behind it."""
        abandoned.set()
        for _, done in batch:
            self._fail(done, Failed(self._overdue(), in_doubt=True))
        for _, done in self._waiting:
            self._fail(done, Failed(self._overdue()))
        self._waiting.clear()
        self._alarm = self._loop.call_later(self._patience, self._give_up, [], abandoned)

    def _fail(self, done: asyncio.Future[Any], failed: Failed) -> None:
        problem = failed.problem
        self.doubts += failed.in_doubt
        if failed.in_doubt or isinstance(problem, SQLAlchemyError | TimeoutError):
            self._warn(problem)
            problem = InDoubtError() if failed.in_doubt else UnavailableError()
        if not done.done():
            done.set_exception(problem)

    def _overdue(self) -> TimeoutError:
        return TimeoutError(f"no answer within {self._patience:g} s")

    def _warn(self, problem: Exception) -> None:
        """Not for each of the thousands of requests that one outage fails."""
        cause, now = cause_of(problem), self._loop.time()
        if cause != self._warned[0] or now - self._warned[1] > _SECONDS_BETWEEN_WARNINGS:
            self._warned = (cause, now)
            log.warning("the database failed: %s", cause, extra={"event": "database_failed"})


def _write_and_undo(db: Connection) -> None:
    """Changes a page and no data. An update to the same value would pass on a full disk."""
    db.execute(insert(policies).values(name="probe", value=""))
    db.execute(delete(policies).filter_by(name="probe"))
