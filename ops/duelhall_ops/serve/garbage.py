"""Schedules the server's garbage collections, so that they seldom pause play for long.

Python makes a full collection whenever the heap has grown by a quarter. With thousands of
connections each takes hundreds of milliseconds, and a burst of new ones causes several that find
nothing. Here the growth that new connections and matches account for causes none.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Callable

# New objects are collected by time, as Python's count of them stands still while as many are freed.
# The interval shrinks as the server gets busier, to keep each pause near the target.
_YOUNG_PAUSE_S = 0.003
_MAX_YOUNG_INTERVAL_S = 0.25
_MAX_YOUNG_SHARE = 0.04  # Of the time. At full speed a shorter interval gives no shorter pause.

_CHECK_INTERVAL_S = 2  # Measuring the heap walks all of its pools.

# Garbage of few blocks may hold large buffers.
_MAX_FULL_INTERVAL_S = 600

# Sizes are in the blocks of `sys.getallocatedblocks`, of which most objects take one or two.
_BLOCKS_PER_LOAD = 400
_MIN_GROWTH_BLOCKS = 50_000
_GROWTH_SHARE = 0.25


class GarbageCollector:
    """Collects new objects often, and all objects only when the heap is likely to hold garbage."""

    def __init__(self, load: Callable[[], int]) -> None:
        """`load` returns the number of connections and running matches."""
        self._load = load
        self._frozen_blocks = 0
        self._record_heap()

    async def run(self) -> None:
        """Take the place of Python's own schedule until cancelled."""
        gc.disable()
        try:
            interval_s = _MAX_YOUNG_INTERVAL_S
            while True:
                check_at = time.monotonic() + _CHECK_INTERVAL_S
                while time.monotonic() < check_at:
                    await asyncio.sleep(interval_s)
                    interval_s = _collect_young(interval_s)
                self.collect_if_due()
        finally:
            gc.enable()

    def freeze(self) -> None:
        """Leave all that exists now out of later collections."""
        gc.freeze()
        self._record_heap()
        self._frozen_blocks = self._blocks

    def collect_if_due(self) -> None:
        """Make a full collection if the heap has outgrown the load, or the last was long ago."""
        allowed = max(_MIN_GROWTH_BLOCKS, _GROWTH_SHARE * (self._blocks - self._frozen_blocks))
        allowed += _BLOCKS_PER_LOAD * max(0, self._load() - self._recorded_load)
        is_overdue = time.monotonic() - self._recorded_at > _MAX_FULL_INTERVAL_S
        if is_overdue or sys.getallocatedblocks() - self._blocks > allowed:
            gc.collect()
            self._record_heap()

    def _record_heap(self) -> None:
        self._blocks = sys.getallocatedblocks()
        self._recorded_load = self._load()
        self._recorded_at = time.monotonic()


def _collect_young(interval_s: float) -> float:
    """Collect the objects made in the last `interval_s`, and return the next interval."""
    began = time.perf_counter()
    gc.collect(1)
    pause_s = max(time.perf_counter() - began, 1e-6)
    wanted_s = max(interval_s * _YOUNG_PAUSE_S / pause_s, pause_s / _MAX_YOUNG_SHARE)
    return min(wanted_s, _MAX_YOUNG_INTERVAL_S)
