"""Callbacks in place of futures, for the path of a move.

A future costs a task to wait on it, and a pass of the event loop to wake that task. So a move is
handed on with a callback, and the callers that are in no hurry wrap the same methods in a future.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias, TypeVar

T = TypeVar("T")

OnDone: TypeAlias = Callable[[T | Exception], None]
"""Is called once, perhaps at once, with the result of some work or with the error that ended it."""


def future_of(start: Callable[[OnDone[T]], None]) -> asyncio.Future[T]:
    """Call `start` with a callback, and return a future of the outcome that the callback gets."""
    future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def settle(outcome: T | Exception) -> None:
        if future.done():  # It was cancelled.
            return
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    start(settle)
    return future


async def report_outcome(work: Awaitable[T], on_done: OnDone[T]) -> None:
    """Await `work`, and give its outcome to `on_done`."""
    try:
        result = await work
    except Exception as error:
        on_done(error)
    else:
        on_done(result)
