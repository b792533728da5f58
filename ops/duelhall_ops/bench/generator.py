"""The load generator's own process: its event loop, and how busy it is."""

import gc
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import TypeVar

from uvicorn.loops.auto import auto_loop_factory

from duelhall.signals import run_until_stopped

SPARE_FILES = 200
"""The open files that a process may need besides its connections."""

SATURATED = 0.9
"""A generator that is busy for this share of the time is itself the bottleneck."""

_R = TypeVar("_R")


def run(main: Coroutine[object, object, _R]) -> _R:
    """Run `main` and return its result. At Ctrl-C or SIGTERM, let it stop its servers first."""
    results: list[_R] = []

    async def keep_result() -> None:
        results.append(await main)

    # A full garbage collection, over every connection, would be measured as the server's delay.
    # So would the young ones, unless they are frequent and short.
    gc.set_threshold(700, 10, 1_000_000)
    run_until_stopped(keep_result(), auto_loop_factory())
    if not results:
        raise KeyboardInterrupt
    return results[0]


def busy_seconds() -> float:
    """Return the time that this process has run, and on Linux also waited for a core."""
    try:
        waited = int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        waited = 0
    return time.process_time() + waited
