"""Runs a bot's code in worker processes, so that its connection never waits for it."""

import asyncio
import heapq
import itertools
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from duelhall import jobs, local_bots
from duelhall.bot import Bot, Resign
from duelhall.errors import BotError
from duelhall.faults import Fault, FaultLog
from duelhall.loader import BotFile, BotSource
from duelhall.online.executor import BotExecutor
from duelhall.positions import Position
from duelhall.supervisor import ChildDiedError
from duelhall.worker import Job, Move, Worker
from duelhall_protocol.messages import Deck, State

log = logging.getLogger("duelhall")

T = TypeVar("T")

MAX_WORKERS = 16

GROW_AFTER_S = 0.25

# A worker whose job was cancelled is killed, unless it finishes within this time.
_CANCELLED_JOB_TIMEOUT_S = 5.0

# Jobs get workers in the order of their deadlines. These are the deadlines of those with no clock.
_UNTIMED_MOVE_DEADLINE_S = 60.0
_OTHER_JOB_DEADLINE_S = 1.0


class WorkerPool(BotExecutor):
    """A `BotExecutor` that starts with one worker, and grows when a slow match holds up others.

    `on_move` is told the seconds that each move took once it had a worker. Without a folder for
    `faults`, no position is saved and no move is reported as slow. A job that has waited
    `grow_after_s` for a worker gets another one started.
    """

    def __init__(
        self,
        source: BotSource | BotFile,
        faults: Path | None,
        on_move: Callable[[Position, float], None],
        grow_after_s: float = GROW_AFTER_S,
    ) -> None:
        self._grow_after_s = grow_after_s
        self._on_move = on_move
        self._source = source
        self._folder: Path | None = None
        if isinstance(source, BotFile):
            self._source, self._folder = local_bots.locate(source)
        self._package = local_bots.package_of(source)
        self._fault_log = FaultLog(local_bots.name_of(source), faults)
        self._timed = faults is not None
        self._last_jobs: dict[Worker, asyncio.Future[Any]] = {}
        """Has every live worker."""
        self._idle: list[Worker] = []
        self._waiters: list[tuple[float, int, asyncio.Future[Worker]]] = []
        self._arrival_order = itertools.count()
        self._starting: asyncio.Task[None] | None = None

    async def read_profile(self) -> jobs.Profile:
        return (await self._call(jobs.read_profile)).overridden_by(self._package)

    async def choose_deck(self, game: str) -> str | Deck | None:
        if self._package and self._package.manifest.deck is not None:
            return self._package.manifest.deck
        return await self._call(partial(jobs.choose_deck, game))

    async def after_match(self, state: State, seat: int, memory: bytes | None) -> None:
        await self._call(partial(jobs.after_match, state, seat, memory))

    async def answer(self, position: Position) -> jobs.Answer:
        try:
            worker = await self._acquire(_deadline_s(position))
            started = time.monotonic()
            answer: jobs.Answer = await self._run(worker, Move(position, self._timed))
            self._on_move(position, time.monotonic() - started)
            return answer
        except BotError as error:
            await asyncio.to_thread(self._report, Fault("death", "", str(error), position))
            return jobs.Answer(Resign(), None)

    def close(self) -> None:
        if self._starting:
            self._starting.cancel()
        for worker, job in self._last_jobs.items():
            job.cancel()
            worker.process.kill()

    def _report(self, fault: Fault) -> None:
        self._fault_log.report(fault.rewritten(partial(local_bots.with_author_paths, self._source)))

    async def _call(self, job: Callable[[Bot], T]) -> T:
        return cast(T, await self._run(await self._acquire(_OTHER_JOB_DEADLINE_S), job))

    async def _acquire(self, deadline_s: float) -> Worker:
        if self._idle:
            return self._idle.pop()
        waiter = asyncio.Future[Worker]()
        entry = (time.monotonic() + deadline_s, next(self._arrival_order), waiter)
        heapq.heappush(self._waiters, entry)
        try:
            while not waiter.done():
                await asyncio.wait([waiter], timeout=self._grow_after_s if self._last_jobs else 0)
                is_starting = self._starting and not self._starting.done()
                if not (waiter.done() or is_starting) and len(self._last_jobs) < MAX_WORKERS:
                    await self._grow(waiter)
        except BaseException:
            if not waiter.cancel():
                self._release(waiter.result())
            raise
        return waiter.result()

    def _release(self, worker: Worker) -> None:
        while self._waiters:
            *_, waiter = heapq.heappop(self._waiters)
            if not waiter.done():
                waiter.set_result(worker)
                return
        self._idle.append(worker)

    async def _grow(self, waiter: asyncio.Future[Worker]) -> None:
        """Start a worker, and wait until it is ready or `waiter` has got another."""
        starting = self._starting = asyncio.create_task(self._start_worker())
        either: list[asyncio.Future[Any]] = [starting, waiter]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if starting.done():
            starting.result()

    async def _start_worker(self) -> None:
        worker = Worker(self._source, self._report, self._folder, ignore_sigterm=True)
        try:
            await self._run(worker, jobs.read_profile)
        except BotError as error:
            if not self._last_jobs:
                raise
            log.error("carrying on without one more worker: %s", error)

    async def _run(self, worker: Worker, job: Job) -> Any:
        """Run a job, and then release the worker or discard it, even if this call is cancelled."""

        def on_done(future: asyncio.Future[Any]) -> None:
            error = asyncio.CancelledError() if future.cancelled() else future.exception()
            # A worker that cannot read the bot's profile has failed to load the bot.
            if not error or (isinstance(error, BotError) and job is not jobs.read_profile):
                self._release(worker)
            else:
                del self._last_jobs[worker]
                worker.process.kill()

        future = self._last_jobs[worker] = worker.submit(job)
        future.add_done_callback(on_done)
        try:
            return await asyncio.shield(future)
        except asyncio.CancelledError:
            future.get_loop().call_later(_CANCELLED_JOB_TIMEOUT_S, future.cancel)
            raise
        except BotError as error:
            raise BotError(local_bots.with_author_paths(self._source, str(error))) from None
        except ChildDiedError as death:
            raise BotError(f"the bot's {death}") from None


def _deadline_s(position: Position) -> float:
    """Return how long a move can wait before it costs more of its clock than a move should."""
    state = position.state
    if not (clocks := state["clocks"]):
        return _UNTIMED_MOVE_DEADLINE_S
    return min(_UNTIMED_MOVE_DEADLINE_S, clocks[state["to_move"]] / 60_000)
