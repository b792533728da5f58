"""A child process that loads one bot and runs jobs on it, one at a time."""

import asyncio
import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from duelhall import jobs
from duelhall.bot import Bot
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.loader import BotFile, BotSource, load_bot
from duelhall.positions import Position
from duelhall.supervisor import Parent, start_function
from duelhall.watchdog import STUCK_AFTER_S, slow_after_s


@dataclass(frozen=True)
class Move:
    """The job of choosing a move. If it is `timed`, overrunning its budget is a fault."""

    position: Position
    timed: bool


Job: TypeAlias = Move | Callable[[Bot], object]


class Worker:
    """The parent's end of a worker process.

    `report` is called with each fault, from another thread. `folder` is the bot's working
    directory, if that is not ours. `options` are those of `start_function`.
    """

    def __init__(
        self,
        source: BotSource | BotFile,
        report: Callable[[Fault], None],
        folder: Path | None = None,
        **options: Any,
    ) -> None:
        self._report = report
        self.process = start_function(_serve_jobs, source, folder, **options)

    def submit(self, job: Job) -> asyncio.Future[Any]:
        """Start a job. Its future gives the result, or raises `BotError` or `ChildDiedError`."""
        return self.process.in_thread(self._run, job)

    def _run(self, job: Job) -> object:
        self.process.send(job)
        if isinstance(job, Move) and job.timed:
            reply = self._receive_timed(job.position)
        else:
            reply = self.process.receive()
        while isinstance(reply, Fault):
            self._report(reply)
            reply = self.process.receive()
        if isinstance(reply, BotError):
            raise reply
        return reply

    def _receive_timed(self, position: Position) -> object:
        """Return the next message, and report the move if the worker's own watchdog cannot.

        While the bot is in one long call into C, that can print a stack but not send a fault.
        """
        try:
            return self.process.receive(slow_after_s(position.budget) + STUCK_AFTER_S + 1.5)
        except TimeoutError:
            overrun = jobs.describe_overrun(position.budget)
            cause = f"{overrun}, in one long call; see the stack above"
            self._report(Fault("slow", "", cause, position))
        return self.process.receive()


def _serve_jobs(parent: Parent, source: BotSource | BotFile, folder: Path | None) -> None:
    if folder:
        os.chdir(folder)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A bot's prints must outlive a kill, and must not raise under a Windows code page.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    bot = jobs.run_job(load_bot, source)
    while True:
        job = parent.recv()
        if isinstance(bot, BotError):
            parent.send(bot)
        elif isinstance(job, Move):
            parent.send(jobs.answer_move(bot, job.position, parent.send, timed=job.timed))
        else:
            parent.send(jobs.run_job(job, bot))
