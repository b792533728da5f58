"""How the generator's process runs: its event loop, and many things at once."""

import asyncio
import contextlib
import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from typing import TypeVar

from uvicorn.loops.auto import auto_loop_factory

from duelhall.stopping import run_until_stopped

SPARE_FILES = 200
"""What a process may need beside its connections."""

_T = TypeVar("_T")
_R = TypeVar("_R")


def run(main: Coroutine[object, object, _R]) -> _R:
    """Ctrl-C and SIGTERM let `main` stop the servers that it started."""
    results: list[_R] = []

    async def keep() -> None:
        results.append(await main)

    # A full search for garbage, through every connection, would be booked as the server's delay.
    gc.set_threshold(*gc.get_threshold()[:2], 1_000_000)
    run_until_stopped(keep(), auto_loop_factory())
    if not results:
        raise KeyboardInterrupt
    return results[0]


@contextlib.asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """Fails with its first failure alone, as the others mostly say the same."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def in_batches(
    job: Callable[[_T], Awaitable[_R]], items: Iterable[_T], at_once: int = 64
) -> list[_R]:
    waiting = enumerate(items)
    results: dict[int, _R] = {}

    async def work() -> None:
        for place, item in waiting:
            results[place] = await job(item)

    async with task_group() as group:
        for _ in range(at_once):
            group.create_task(work())
    return [results[place] for place in range(len(results))]
