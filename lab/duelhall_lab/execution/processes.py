"""Runs jobs in worker processes on this machine."""

import os
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from duelhall.supervisor import Child, ChildDiedError, Parent, start_function
from duelhall_protocol import DuelhallError

T = TypeVar("T")

WORKER_DIED = "a worker died; `duelhall duel` shows where a bot crashes"


def worker_environment() -> dict[str, str]:
    """Return the variables that make every process that plays order its sets of strings alike."""
    return {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0")}


def redirect_stdout_to_stderr() -> None:
    """Keep what a bot prints out of the command's own output, which may be JSON."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr


class ProcessPool:
    """Up to `size` worker processes. Unlike the standard pool's, they can be stopped in a job."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers: list[Child] = []
        self._idle = SimpleQueue[Child]()
        self._threads = ThreadPoolExecutor(size)

    def submit(self, job: Callable[[], T]) -> Callable[[], T]:
        if len(self._workers) < self.size:
            # A job has no time limit, so Ctrl-Z and a closed terminal must reach its worker.
            worker = start_function(_serve_jobs, extra_env=worker_environment(), own_group=False)
            self._workers.append(worker)
            self._idle.put(worker)
        return self._threads.submit(self._run_on_worker, job).result

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)

    def _run_on_worker(self, job: Callable[[], object]) -> Any:
        worker = self._idle.get()
        try:
            worker.send(job)
            outcome = worker.receive()
        except ChildDiedError:
            raise DuelhallError(WORKER_DIED) from None
        finally:
            self._idle.put(worker)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _serve_jobs(parent: Parent) -> None:
    """Answer each job with its result, or with the exception that it raised."""
    redirect_stdout_to_stderr()
    while True:
        job = parent.recv()
        try:
            outcome = job()
        except Exception as error:
            error.add_note(f"In the worker:\n{traceback.format_exc()}")  # A pickle keeps no frames.
            outcome = error
        parent.send(outcome)
