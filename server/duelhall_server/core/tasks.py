"""Background work, which no request waits for."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine

from duelhall_protocol import Refusal

log = logging.getLogger(__name__)


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


async def retry_until_accepted(work: Callable[[], Awaitable[None]]) -> None:
    """Retry `work` each second while it is refused, as when the database or a node is down."""
    while True:
        try:
            return await work()
        except Refusal:
            await asyncio.sleep(1)


class BackgroundTasks:
    """Runs tasks and logs their failures. It holds them, as asyncio keeps only weak references."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[object, object, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._on_done)
        return task

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("background work failed", exc_info=task.exception())

    async def stop(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)


class PeriodicTask:
    """Work that runs when woken and at least every `interval_s`, never twice at once."""

    def __init__(self, work: Callable[[], Awaitable[None]], interval_s: float) -> None:
        self._work = work
        self._interval_s = interval_s
        self._woken = asyncio.Event()
        self._lock = asyncio.Lock()

    def wake(self) -> None:
        """Have the next run start without waiting for the interval."""
        self._woken.set()

    async def wait_idle(self) -> None:
        """Wait for the run in progress, if there is one."""
        async with self._lock:
            pass

    async def run_now(self) -> None:
        """Do a whole run that begins after this call."""
        async with self._lock:
            await self._work()

    async def run(self) -> None:
        """Repeat the work until cancelled. A failure is logged, and the next run tries again."""
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._interval_s):
                    await self._woken.wait()
            self._woken.clear()
            try:
                await self.run_now()
            except Refusal as refusal:
                log.debug("a periodic task will be tried again: %s", refusal)
            except Exception:
                log.exception("a periodic task failed")
