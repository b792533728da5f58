"""Runs a program's main coroutine until it ends, or Ctrl-C or SIGTERM stops it."""

import asyncio
import contextlib
import math
import signal
import time
from collections.abc import Callable, Coroutine

# A wrapper such as `timeout` sends its signal to the process and again to its whole group.
_DUPLICATE_SIGNAL_WINDOW_S = 0.05


def run_until_stopped(
    main: Coroutine[object, object, None],
    loop_factory: Callable[[], asyncio.AbstractEventLoop] | None = None,
    *,
    on_signal: Callable[[], None] | None = None,
) -> None:
    """Run `main` in a new event loop. Ctrl-C or SIGTERM cancels it once, which is a normal end.

    With `on_signal`, each signal calls that in place of cancelling.
    """

    async def stoppable() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(main)
        last_signal = -math.inf

        def cancel() -> None:
            if not task.cancelling():
                task.cancel()

        def stop(*_: object) -> None:
            nonlocal last_signal
            if time.monotonic() - last_signal > _DUPLICATE_SIGNAL_WINDOW_S:
                last_signal = time.monotonic()
                loop.call_soon_threadsafe(on_signal or cancel)

        previous = {kind: signal.signal(kind, stop) for kind in (signal.SIGINT, signal.SIGTERM)}
        try:
            with contextlib.suppress(asyncio.CancelledError):
                await task
        finally:
            for kind, handler in previous.items():
                signal.signal(kind, handler)

    with asyncio.Runner(loop_factory=loop_factory) as runner:
        runner.run(stoppable())
