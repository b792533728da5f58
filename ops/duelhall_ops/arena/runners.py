"""Runs each submission's code in a worker, and makes any failure of it the loss of one game."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from duelhall import Bot, BotError, Resign, jobs
from duelhall.faults import Fault
from duelhall.loader import snapshot_source
from duelhall.online.executor import BotExecutor
from duelhall.positions import Position
from duelhall.supervisor import ChildDiedError
from duelhall.worker import Job, Move, Worker
from duelhall_ops.arena.limits import LOAD_TIMEOUT_S, WORKER_ENV, Limits, apply_limits

T = TypeVar("T")

_MAX_LOG_BYTES = 1024 * 1024


@dataclass
class SubmissionPool:
    """Caps the idle processes, as a class has more submissions than a laptop has room for."""

    limits: Limits
    max_idle: int
    _idle: dict["SubmissionRunner", None] = field(default_factory=dict)

    def add_idle(self, runner: "SubmissionRunner") -> None:
        """Record that a runner is idle. If too many are, close the one that has been longest."""
        self._idle[runner] = None
        if len(self._idle) > self.max_idle:
            next(iter(self._idle)).close()

    def remove_idle(self, runner: "SubmissionRunner") -> None:
        self._idle.pop(runner, None)


class SubmissionRunner(BotExecutor):
    """The `BotExecutor` of one submission. It starts its one worker when a job needs it."""

    def __init__(self, file: Path, log: Path, pool: SubmissionPool) -> None:
        self._source = snapshot_source(str(file))
        self._log = log
        self._pool = pool
        self._worker: Worker | None = None
        self._lock = asyncio.Lock()
        self.faults = 0
        self.first_fault = ""

    async def call(self, job: Callable[[Bot], T]) -> T:
        return cast(T, await self._run(job, LOAD_TIMEOUT_S))

    async def read_profile(self) -> jobs.Profile:
        return await self.call(jobs.read_profile)

    async def choose_deck(self, game: str) -> str | list[list[str]] | None:
        return await self.call(partial(jobs.choose_deck, game))

    async def answer(self, position: Position) -> jobs.Answer:
        try:
            move = Move(position, timed=False)
            return cast(jobs.Answer, await self._run(move, self._pool.limits.move_timeout_s))
        except BotError as error:
            self._record_fault(Fault("death", "", str(error), position))
            return jobs.Answer(Resign(), None)

    def close(self) -> None:
        self._pool.remove_idle(self)
        if self._worker:
            self._worker.process.kill()
            self._worker = None

    async def _run(self, job: Job, timeout_s: float) -> object:
        async with self._lock:
            self._pool.remove_idle(self)
            try:
                if self._worker is None:
                    prepare = partial(apply_limits, self._pool.limits, self._log)
                    self._worker = Worker(
                        self._source, self._record_fault, prepare, extra_env=WORKER_ENV
                    )
                    await _run_job(self._worker, jobs.read_profile, LOAD_TIMEOUT_S)
                self._worker.process.resume()
                result = await _run_job(self._worker, job, timeout_s)
            except BaseException:
                self.close()
                raise
            finally:
                self._trim_log()
            # No thread that the bot has started may run on another submission's time.
            self._worker.process.pause()
            self._pool.add_idle(self)
            return result

    def _record_fault(self, fault: Fault) -> None:
        self.faults += 1
        self.first_fault = self.first_fault or str(fault)
        state = fault.position.state
        self._append_to_log(f"match {state['match']}, turn {state['turn']}: {fault}; resigning")

    def _trim_log(self) -> None:
        if self._log.exists() and self._log.stat().st_size > _MAX_LOG_BYTES:
            os.truncate(self._log, _MAX_LOG_BYTES // 2)
            self._append_to_log(f"\ncut here, as the limit on a log is {_MAX_LOG_BYTES} bytes")

    def _append_to_log(self, line: str) -> None:
        with self._log.open("a", encoding="utf-8", errors="replace") as file:
            print(line, file=file)


async def _run_job(worker: Worker, job: Job, timeout_s: float) -> object:
    """Return a job's result. Raise `BotError` for every kind of failure."""
    try:
        async with asyncio.timeout(timeout_s):
            return await worker.submit(job)
    except BotError:
        raise
    except TimeoutError:
        raise BotError(f"no answer within the limit of {timeout_s:g} s") from None
    except ChildDiedError as death:
        raise BotError(f"its {death}") from None
    except Exception as error:
        raise BotError(f"its answer cannot be read: {jobs.describe_error(error)}") from None
