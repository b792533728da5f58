"""A crew's workers on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

from duelhall_protocol import DuelhallError

T = TypeVar("T")

DIED = "a worker died; `duelhall duel` shows where a bot crashes"

# A worker that left in the middle of an answer would have its parent wait for the rest for ever.
_between_jobs = threading.Lock()


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows waits on at most 63 pipes.


def hash_seed() -> str:
    """For every process that plays, so that all have sets of strings in the same order."""
    return os.environ.get("PYTHONHASHSEED", "0")


@contextmanager
def same_hashes() -> Iterator[None]:
    """For the processes that start meanwhile."""
    with ExitStack() as restore:
        if "PYTHONHASHSEED" not in os.environ:
            os.environ["PYTHONHASHSEED"] = hash_seed()
            restore.callback(os.environ.pop, "PYTHONHASHSEED")
        yield


def kill_group(leader: int | None) -> None:
    """Ends a process that has a group of its own, with all that it has started."""
    if sys.platform != "win32" and leader:
        with suppress(OSError):  # It may not have made its group yet.
            os.killpg(leader, signal.SIGKILL)


def kill(process: BaseProcess) -> None:
    kill_group(process.pid)
    process.kill()


class Processes:
    def __init__(self, size: int) -> None:
        self.size = size

    def __enter__(self) -> Self:
        context = multiprocessing.get_context("spawn")
        theirs, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self.size, context, _report_for_work, (theirs,))
        return self

    def __exit__(self, *_: object) -> None:
        self._lifeline.close()
        self._pool.shutdown(cancel_futures=True)

    def start(self, job: Callable[[], T]) -> Callable[[], T]:
        with _noticing_death(), same_hashes():  # The pool starts a process when it needs one.
            future = self._pool.submit(_do, job)
        return _noticing_death()(future.result)


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise DuelhallError(DIED) from None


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
