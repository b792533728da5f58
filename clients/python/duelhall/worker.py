"""One process that a bot thinks in, and both ends of the pipe to it."""

import contextlib
import faulthandler
import io
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from duelhall import jobs
from duelhall.bot import Bot
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.loading import BotFile, BotSource, load_bot
from duelhall.positions import Position
from duelhall.watchdog import STUCK_AFTER, limit_for

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class Move:
    position: Position
    timed: bool


Job: TypeAlias = Move | Callable[[Bot], object]


class _Pipe(Protocol):
    """Its class is another on Windows."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...


class Worker:
    def __init__(
        self,
        source: BotSource | BotFile,
        report: Callable[[Fault], None],
        prepare: Callable[[], None] | None = None,
    ) -> None:
        """`prepare` runs in the new process, before any of the bot's code."""
        context = multiprocessing.get_context("spawn")
        self._report = report
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(source, theirs, prepare))
        with _signals_held():
            self._process.start()
        self._group = self._process.pid
        theirs.close()

    def ask(self, job: Job) -> object:
        """Blocks until the job's result or `BotError`, and reports its faults meanwhile."""
        self._pipe.send(job)
        if isinstance(job, Move) and job.timed:
            self._report_if_stuck(job.position)
        while isinstance(answer := self._pipe.recv(), Fault):
            self._report(answer)
        return answer

    def signal(self, name: str) -> None:
        """To it and the processes that its bot has started. Windows has no such thing."""
        if sys.platform != "win32" and self._group:
            with contextlib.suppress(OSError):  # It may not have made its group yet.
                os.killpg(self._group, signal.Signals[name])

    def kill(self) -> int | None:
        self.signal("SIGKILL")
        self._group = None  # Once it is reaped, the number may be another's.
        self._process.kill()
        self._process.join()
        return self._process.exitcode

    def _report_if_stuck(self, position: Position) -> None:
        """Its own watchdog can print a stack then, but cannot save the position."""
        if not self._pipe.poll(limit_for(position.budget) + STUCK_AFTER + 1.5):
            cause = f"{jobs.overrun(position.budget)}, in one long call; see the stack above"
            self._report(Fault("slow", "", cause, position))


def outlast_sigterm() -> None:
    """Leaves SIGTERM to the parent, as a service manager sends it to all of a bot's processes."""
    # Not SIG_IGN, which the processes that the bot starts would inherit.
    signal.signal(signal.SIGTERM, lambda *_: None)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """A process that is started meanwhile gets no signal to stop until it is ready for one."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _work(source: BotSource | BotFile, pipe: _Pipe, prepare: Callable[[], None] | None) -> None:
    """Answers each job, until the parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    if sys.platform != "win32":
        os.setpgid(0, 0)  # So that stopping it stops the processes that the bot has started.
    if prepare:
        prepare()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    faulthandler.enable(file=2)  # A crash in C prints the author's line.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A bot's prints must outlive a kill, and not raise under a code page of Windows.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    bot = jobs.attempt(load_bot, source)
    with contextlib.suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            if isinstance(bot, BotError):
                pipe.send(bot)
            elif isinstance(job, Move):
                pipe.send(jobs.ask(bot, job.position, pipe.send, timed=job.timed))
            else:
                pipe.send(jobs.attempt(job, bot))
