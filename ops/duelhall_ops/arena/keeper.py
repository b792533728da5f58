"""Runs one submission's code, and makes any failure of it the loss of one game."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from duelhall import Bot, BotError, Resign, jobs
from duelhall.faults import Fault
from duelhall.loading import pinned
from duelhall.positions import Position
from duelhall.worker import Job, Move, Worker
from duelhall_ops.arena.cell import LOADING_SECONDS, Limits, confine

T = TypeVar("T")

_MOST_LOG_BYTES = 1024 * 1024


@dataclass
class Yard:
    """What the keepers share. A class has more submissions than a laptop has room for processes."""

    limits: Limits
    threads: Executor
    most_alive: int
    _idle: dict["Keeper", None] = field(default_factory=dict)

    def wake(self, keeper: "Keeper") -> None:
        self._idle.pop(keeper, None)

    def rest(self, keeper: "Keeper") -> None:
        self._idle[keeper] = None
        if len(self._idle) > self.most_alive:
            next(iter(self._idle)).close()


class Keeper:
    def __init__(self, file: Path, log: Path, yard: Yard) -> None:
        self._source = pinned(str(file))
        self._log = log
        self._yard = yard
        self._worker: Worker | None = None
        self._lock = asyncio.Lock()
        self.faults = 0
        self.first_fault = ""

    async def do(self, job: Callable[[Bot], T]) -> T:
        return cast(T, await self._ask(job, LOADING_SECONDS))

    async def answer(self, position: Position) -> jobs.Answer:
        try:
            move = Move(position, timed=False)
            return cast(jobs.Answer, await self._ask(move, self._yard.limits.move_seconds))
        except BotError as problem:
            self._note(Fault("death", "", str(problem), position))
            return jobs.Answer(Resign(), None)

    def close(self) -> None:
        self._yard.wake(self)
        if self._worker:
            self._worker.kill()
            self._worker = None

    async def _ask(self, job: Job, seconds: float) -> object:
        async with self._lock:
            self._yard.wake(self)
            try:
                if self._worker is None:
                    prepare = partial(confine, self._yard.limits, self._log)
                    self._worker = Worker(self._source, self._note, prepare)
                    await self._run(self._worker, jobs.profile, LOADING_SECONDS)
                result = await self._run(self._worker, job, seconds)
            except BaseException:
                self.close()
                raise
            finally:
                self._trim_log()
            # So that no thread of its own thinks, or spins, on another's time.
            self._worker.signal("SIGSTOP")
            self._yard.rest(self)
            return result

    async def _run(self, worker: Worker, job: Job, seconds: float) -> object:
        worker.signal("SIGCONT")
        asking = asyncio.get_running_loop().run_in_executor(self._yard.threads, worker.ask, job)
        try:
            async with asyncio.timeout(seconds):
                result = await asking
        except TimeoutError:
            raise BotError(f"no answer within the limit of {seconds:g} s") from None
        except (EOFError, OSError):
            raise BotError(f"its process died (exit code {worker.kill()})") from None
        except Exception as problem:
            raise BotError(f"its answer cannot be read: {jobs.cause_of(problem)}") from None
        if isinstance(result, BotError):
            raise result
        return result

    def _note(self, fault: Fault) -> None:
        self.faults += 1
        self.first_fault = self.first_fault or str(fault)
        state = fault.position.state
        self._write(f"match {state['match']}, turn {state['turn']}: {fault}; resigning")

    def _trim_log(self) -> None:
        if self._log.exists() and self._log.stat().st_size > _MOST_LOG_BYTES:
            os.truncate(self._log, _MOST_LOG_BYTES // 2)
            self._write(f"\ncut here, as the limit on a log is {_MOST_LOG_BYTES} bytes")

    def _write(self, line: str) -> None:
        with self._log.open("a", encoding="utf-8", errors="replace") as file:
            print(line, file=file)
