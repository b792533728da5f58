"""Runs many coroutines at once, and raises the first failure among them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from typing import TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")


@contextlib.asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """Yield a task group that raises only its first failure, as the rest mostly say the same."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def map_concurrently(
    job: Callable[[_T], Awaitable[_R]], items: Iterable[_T], at_once: int = 64
) -> list[_R]:
    """Await `job(item)` for each item, `at_once` at a time, and return the results in order."""
    items = list(items)
    waiting = enumerate(items)
    results: dict[int, _R] = {}

    async def work() -> None:
        for index, item in waiting:
            results[index] = await job(item)

    async with task_group() as group:
        for _ in range(min(at_once, len(items))):
            group.create_task(work())
    return [results[index] for index in range(len(results))]


@contextlib.asynccontextmanager
async def in_background(jobs: Iterable[Coroutine[object, object, None]]) -> AsyncIterator[None]:
    """Run the jobs for as long as the block lasts. If one fails, so does the block."""
    async with task_group() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()
