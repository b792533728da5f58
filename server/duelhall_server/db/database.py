"""Runs queries off the event loop: reads in a pool of threads, and writes through `Writer`."""

import asyncio
import logging
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine, delete, insert
from sqlalchemy.exc import SQLAlchemyError

from duelhall_server.core.stalls import Stalls
from duelhall_server.db.errors import UnavailableError, cause_of
from duelhall_server.db.schema import policies
from duelhall_server.db.sqlite.checkpoints import long_read
from duelhall_server.db.writer import Writer

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_WARNING_INTERVAL_S = 10
_PROBE_TIMEOUT_S = 2
_PROBE_INTERVAL_S = 1


class Database:
    """The way to the database from the event loop. A query is a function of a `Connection`."""

    def __init__(self, engine: Engine, timeout_ms: int = 10_000, node: int | None = None) -> None:
        """A read or a commit that takes longer than `timeout_ms` is refused as unavailable.

        A `node` can write only while it has a lease.
        """
        self._engine = engine
        self._timeout_s = timeout_ms / 1000
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(4, thread_name_prefix="reader")
        self._slow_reader = ThreadPoolExecutor(1, thread_name_prefix="slow-reader")
        self._last_warning = ("", -math.inf)
        self._probe: asyncio.Future[Any] | None = None
        self._probed_at = -math.inf
        self._short_reads = 0
        self.stalls = Stalls()
        self.writer = Writer(engine, node, self._timeout_s, self.stalls, self._warn)

    def is_busy(self) -> bool:
        """Return whether a commit or a short query is under way."""
        return self.writer.is_busy or self._short_reads > 0

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a short query and return its result. Raises `UnavailableError` if that fails."""
        self._short_reads += 1
        try:
            async with asyncio.timeout(self._timeout_s):
                return await self._read_in(self._readers, lambda db: query(db, *args, **kwargs))
        except TimeoutError:
            self._warn(TimeoutError(f"no answer within {self._timeout_s:g} s"))
            raise UnavailableError from None
        finally:
            self._short_reads -= 1

    async def read_slow(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query that may be long. These share one thread, and hold up no ordinary read."""

        def read(db: Connection) -> T:
            with long_read(self._engine):
                try:
                    return query(db, *args, **kwargs)
                finally:
                    db.rollback()

        return await self._read_in(self._slow_reader, read)

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commit `query` and return its result. It may run twice, so it may change nothing else."""
        result: T = await self.writer.submit(lambda db: query(db, *args, **kwargs))
        return result

    async def is_writable(self) -> bool:
        """Return whether a real commit succeeds promptly. Callers share one commit a second."""
        now = self._loop.time()
        is_old = now - self._probed_at >= _PROBE_INTERVAL_S
        if self._probe is None or (self._probe.done() and is_old):
            self._probe, self._probed_at = self.writer.submit(_write_and_undo), now
            # Or asyncio would log a failure that came after every caller had given up.
            self._probe.add_done_callback(asyncio.Future.exception)
        probe, left = self._probe, self._probed_at + _PROBE_TIMEOUT_S - now
        await asyncio.wait([probe], timeout=max(0, left))
        return probe.done() and probe.exception() is None

    async def close(self) -> None:
        await self.writer.close()
        for threads in (self._readers, self._slow_reader):
            threads.shutdown(cancel_futures=True)

    async def _read_in(self, threads: ThreadPoolExecutor, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.connect() as db:
                return query(db)

        try:
            return await self._loop.run_in_executor(threads, run)
        except SQLAlchemyError as error:
            self._warn(error)
            raise UnavailableError from None  # Its detail can quote a row, seed and all.

    def _warn(self, error: Exception) -> None:
        """Log a failure, but not again for each of the thousands of requests in one outage."""
        cause, now = cause_of(error), self._loop.time()
        if cause != self._last_warning[0] or now - self._last_warning[1] > _WARNING_INTERVAL_S:
            self._last_warning = (cause, now)
            log.warning("the database failed: %s", cause, extra={"event": "database_failed"})


def _write_and_undo(db: Connection) -> None:
    """Change a page but no data. An update to the same value would pass on a full disk."""
    db.execute(insert(policies).values(name="probe", value=""))
    db.execute(delete(policies).filter_by(name="probe"))
