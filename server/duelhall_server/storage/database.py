"""Runs queries off the event loop: reads in a pool, writes in one thread with group commit."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Thread
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from duelhall_protocol import Code, Refusal
from duelhall_server.storage.engine import for_writing
from duelhall_server.storage.errors import cause_of

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


class _Write(NamedTuple):
    query: Callable[[Connection], Any]
    done: asyncio.Future[Any]


class _Failed(NamedTuple):
    problem: Exception


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(4, thread_name_prefix="reader")
        self._scholar = ThreadPoolExecutor(1, thread_name_prefix="scholar")
        self._writes: SimpleQueue[_Write | None] = SimpleQueue()
        self._writer = Thread(target=self._write_all, name="writer", daemon=True)
        self._writer.start()

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._read_in(self._readers, lambda db: query(db, *args, **kwargs))

    async def study(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A read that may be long. These queue for one thread, and hold up no ordinary read."""
        return await self._read_in(self._scholar, lambda db: query(db, *args, **kwargs))

    async def _read_in(self, threads: ThreadPoolExecutor, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.connect() as db:
                return query(db)

        try:
            return await self._loop.run_in_executor(threads, run)
        except SQLAlchemyError as problem:
            raise _unavailable(problem) from problem

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Returns once `query` is committed. It may run twice, so it must change nothing else."""
        done: asyncio.Future[T] = self._loop.create_future()
        self._writes.put(_Write(lambda db: query(db, *args, **kwargs), done))
        try:
            return await done
        except SQLAlchemyError as problem:
            raise _unavailable(problem) from problem

    async def close(self) -> None:
        self._writes.put(None)
        await asyncio.to_thread(self._writer.join)
        self._readers.shutdown()
        self._scholar.shutdown(cancel_futures=True)

    def _write_all(self) -> None:
        engine = for_writing(self._engine)
        while True:
            # All that queued up during the last commit shares the next one, and its fsync.
            waiting = [self._writes.get()]
            while not self._writes.empty():
                waiting.append(self._writes.get())
            if batch := [write for write in waiting if write]:
                self._loop.call_soon_threadsafe(_settle, batch, _commit(engine, batch))
            if len(batch) < len(waiting):
                return


def _commit(engine: Engine, batch: list[_Write]) -> list[object]:
    """Each write's result. One whose query fails is dropped, and the rest go again without it."""
    failures: dict[int, _Failed] = {}
    while True:
        culprit = None
        try:
            with engine.begin() as db:
                results: list[object] = []
                for culprit, write in enumerate(batch):
                    results.append(failures.get(culprit) or write.query(db))
                culprit = None
            return results
        except Exception as problem:
            if culprit is None:
                return [failures.get(index) or _Failed(problem) for index in range(len(batch))]
            failures[culprit] = _Failed(problem)


def _settle(batch: list[_Write], results: list[object]) -> None:
    for write, result in zip(batch, results, strict=True):
        if write.done.cancelled():
            continue
        if isinstance(result, _Failed):
            write.done.set_exception(result.problem)
        else:
            write.done.set_result(result)


def _unavailable(problem: SQLAlchemyError) -> Refusal:
    log.warning("the database failed: %s", cause_of(problem))
    return Refusal(Code.UNAVAILABLE, "the server cannot use its database just now; try again")
