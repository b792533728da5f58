"""Runs jobs on all cores, and gives their results back in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, Self, TypeVar

from duelhall_lab.duels.pool import cores
from duelhall_protocol import DuelhallError

T = TypeVar("T")

# Enough that no worker waits, and so few that results never pile up.
_AHEAD = 3

# A worker that left in the middle of an answer would have its parent wait for the rest for ever.
_between_jobs = threading.Lock()


class Crew:
    def __init__(self, workers: int | None = None) -> None:
        """None is one for each core. With 0, jobs run in this process."""
        self._size = cores() if workers is None else workers
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        if self._size:
            context = multiprocessing.get_context("spawn")
            theirs, self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self._size, context, _report_for_work, (theirs,))
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(cancel_futures=True)

    def run(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        if self._pool is None:
            yield from (job() for job in jobs)
            return
        waiting: deque[Future[T]] = deque()
        try:
            for job in jobs:
                waiting.append(self._pool.submit(_do, job))
                if len(waiting) >= _AHEAD * self._size:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenProcessPool:
            raise DuelhallError(
                "a worker died; `duelhall duel` shows where a bot crashes"
            ) from None


def _report_for_work(lifeline: Any) -> None:
    """A worker leaves at once, in the middle of a job too, when its parent lets go or dies."""
    parent = multiprocessing.parent_process()

    def leave() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        while parent and parent.is_alive() and not _between_jobs.acquire(timeout=0.05):
            pass
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # A bot's prints must not get into the command's JSON.
    _between_jobs.acquire()
    threading.Thread(target=leave, daemon=True).start()


def _do(job: Callable[[], T]) -> T:
    _between_jobs.release()
    try:
        return job()
    finally:
        _between_jobs.acquire()
