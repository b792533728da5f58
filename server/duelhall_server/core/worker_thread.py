"""A thread that works for the event loop, without the two futures of `loop.run_in_executor`."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

from duelhall_server.core.outcomes import OnDone

T = TypeVar("T")


class WorkerThread:
    """Runs functions one at a time, and gives each outcome to a callback on the event loop."""

    def __init__(self, name: str) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[], Any], OnDone[Any]] | None] = SimpleQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, work: Callable[[], T], on_done: OnDone[T]) -> None:
        self._jobs.put((work, on_done))

    def stop(self) -> None:
        """Let the thread end once it has done the work that it has."""
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            work, on_done = job
            try:
                outcome = work()
            except Exception as error:
                outcome = error
            with contextlib.suppress(RuntimeError):  # The loop has closed, and nobody waits.
                self._loop.call_soon_threadsafe(on_done, outcome)
