"""The processes that a bot thinks in, so that its socket never waits for it."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol, TypeVar, cast

from duelhall import jobs
from duelhall.bot import Bot, Resign
from duelhall.errors import BotError
from duelhall.faults import Fault, FaultLog
from duelhall.loading import BotSource, name_of, pinned
from duelhall.positions import Position
from duelhall.worker import Job, Move, Worker

log = logging.getLogger("duelhall")

T = TypeVar("T")

MOST_WORKERS = 16

# A job that has waited this many seconds for a worker has another one started.
_PATIENCE = 0.25

# A worker whose answer is no longer wanted has this long to come back, or it is stuck.
_GRACE = 5.0


class Thinkers(Protocol):
    """Wherever a bot's code runs."""

    async def do(self, job: Callable[[Bot], T]) -> T: ...
    async def answer(self, position: Position) -> jobs.Answer: ...
    def close(self) -> None: ...


class Workers:
    """Starts with one process, and grows when a slow match would hold up the others."""

    def __init__(self, source: BotSource, faults: Path | None) -> None:
        """Without a folder for `faults`, none is saved and no move is timed."""
        self._source = pinned(source)
        self._report = FaultLog(name_of(source), faults).report
        self._timed = faults is not None
        self._all: set[Worker] = set()
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        self._threads = ThreadPoolExecutor(MOST_WORKERS, thread_name_prefix="bot")
        self._growing = False

    async def do(self, job: Callable[[Bot], T]) -> T:
        return cast(T, await self._ask(await self._free_worker(), job))

    async def answer(self, position: Position) -> jobs.Answer:
        try:
            worker = await self._free_worker()
            return cast(jobs.Answer, await self._ask(worker, Move(position, self._timed)))
        except BotError as problem:
            await asyncio.to_thread(self._report, Fault("death", "", str(problem), position))
            return jobs.Answer(Resign(), None)

    def close(self) -> None:
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()

    async def _free_worker(self) -> Worker:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE if self._all else 0):
                    return await self._idle.get()
            if len(self._all) < MOST_WORKERS and not self._growing:
                await self._grow()

    async def _grow(self) -> None:
        worker = Worker(self._source, self._report)
        self._all.add(worker)
        self._growing = True
        try:
            await self._ask(worker, jobs.profile)
        except BotError as problem:
            if not self._all:
                raise
            log.error("carrying on without one more worker: %s", problem)
        finally:
            self._growing = False

    async def _ask(self, worker: Worker, job: Job) -> object:
        loop = asyncio.get_running_loop()
        answer = loop.run_in_executor(self._threads, worker.ask, job)

        def release(_: object) -> None:
            # One that cannot say what its bot is has failed to load it, and is no use.
            if answer.exception() or (
                job is jobs.profile and isinstance(answer.result(), BotError)
            ):
                self._all.discard(worker)
                worker.kill()
            else:
                self._idle.put_nowait(worker)

        answer.add_done_callback(release)
        try:
            result = await asyncio.shield(answer)
        except asyncio.CancelledError:
            loop.call_later(_GRACE, lambda: answer.done() or worker.kill())
            raise
        except (EOFError, OSError):
            raise BotError(f"the bot's process died (exit code {worker.kill()})") from None
        if isinstance(result, BotError):
            raise result
        return result
