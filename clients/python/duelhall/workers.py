"""The processes that a bot thinks in, so that its socket never waits for it."""

import asyncio
import heapq
import itertools
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from duelhall import jobs
from duelhall.bot import Bot, Resign
from duelhall.errors import BotError
from duelhall.faults import Fault, FaultLog
from duelhall.loading import BotSource, name_of, pinned
from duelhall.positions import Position
from duelhall.worker import Job, Move, Worker, outlast_sigterm

log = logging.getLogger("duelhall")

T = TypeVar("T")

MOST_WORKERS = 16

# A job that has waited this many seconds for a worker has another one started.
_PATIENCE = 0.25

# A worker whose answer is no longer wanted has this long to come back, or it is stuck.
_GRACE = 5.0

# Jobs get workers in the order of their deadlines. These are for those that have no clock.
_UNTIMED_MOVE_SECONDS = 60.0
_OTHER_JOB_SECONDS = 1.0


class Thinkers(Protocol):
    """Wherever a bot's code runs."""

    async def do(self, job: Callable[[Bot], T]) -> T: ...
    async def answer(self, position: Position) -> jobs.Answer: ...
    def close(self) -> None: ...


class Workers:
    """Starts with one process, and grows when a slow match would hold up the others."""

    def __init__(
        self, source: BotSource, faults: Path | None, on_move: Callable[[Position, float], None]
    ) -> None:
        """Without a folder for `faults`, none is saved and no move is reported as slow.

        `on_move` is told the seconds that each move took once it had a worker.
        """
        self._on_move = on_move
        self._source = pinned(source)
        self._report = FaultLog(name_of(source), faults).report
        self._timed = faults is not None
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._waiting: list[tuple[float, int, asyncio.Future[Worker]]] = []
        self._tickets = itertools.count()
        self._threads = ThreadPoolExecutor(MOST_WORKERS, thread_name_prefix="bot")
        self._growing: asyncio.Task[None] | None = None

    async def do(self, job: Callable[[Bot], T]) -> T:
        return cast(T, await self._ask(await self._free_worker(_OTHER_JOB_SECONDS), job))

    async def answer(self, position: Position) -> jobs.Answer:
        try:
            worker = await self._free_worker(_can_wait(position))
            began = time.monotonic()
            answer = await self._ask(worker, Move(position, self._timed))
            self._on_move(position, time.monotonic() - began)
            return cast(jobs.Answer, answer)
        except BotError as problem:
            await asyncio.to_thread(self._report, Fault("death", "", str(problem), position))
            return jobs.Answer(Resign(), None)

    def close(self) -> None:
        if self._growing:
            self._growing.cancel()
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()

    async def _free_worker(self, due_in: float) -> Worker:
        if self._idle:
            return self._idle.pop()
        given = asyncio.Future[Worker]()
        heapq.heappush(self._waiting, (time.monotonic() + due_in, next(self._tickets), given))
        try:
            while not given.done():
                await asyncio.wait([given], timeout=_PATIENCE if self._all else 0)
                is_growing = self._growing and not self._growing.done()
                if not (given.done() or is_growing) and len(self._all) < MOST_WORKERS:
                    await self._grow(given)
        except BaseException:
            if not given.cancel():
                self._hand_on(given.result())
            raise
        return given.result()

    def _hand_on(self, worker: Worker) -> None:
        while self._waiting:
            *_, given = heapq.heappop(self._waiting)
            if not given.done():
                given.set_result(worker)
                return
        self._idle.append(worker)

    async def _grow(self, given: asyncio.Future[Worker]) -> None:
        """Starts a worker, and waits for it unless another is `given` first."""
        growing = self._growing = asyncio.create_task(self._start_worker())
        either: list[asyncio.Future[Any]] = [growing, given]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if growing.done():
            growing.result()

    async def _start_worker(self) -> None:
        worker = Worker(self._source, self._report, outlast_sigterm)
        self._all.add(worker)
        try:
            await self._ask(worker, jobs.profile)
        except BotError as problem:
            if not self._all:
                raise
            log.error("carrying on without one more worker: %s", problem)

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
                self._hand_on(worker)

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


def _can_wait(position: Position) -> float:
    """The seconds after which a move begins to cost its clock more than a move should."""
    state = position.state
    if not (clocks := state["clocks"]):
        return _UNTIMED_MOVE_SECONDS
    return min(_UNTIMED_MOVE_SECONDS, clocks[state["to_move"]] / 60_000)
