"""An event loop whose time passes only when it would otherwise sleep."""

import asyncio
import math
import selectors
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import patch


class Clock:
    """Whole milliseconds, shared by a server and those that follow it."""

    def __init__(self):
        self.ms = 0

    def __call__(self):
        return self.ms


class _TimeSkippingSelector(selectors.SelectSelector):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock
        self.stride = 1
        self.skipping = nullcontext

    def select(self, timeout=None):
        assert timeout is not None, "everything waits, and no timer is set"
        if timeout > 0:
            with self.skipping() if self.stride > 1 else nullcontext():
                self._clock.ms += max(self.stride, math.ceil(timeout * 1000 - 1e-3))
        return []


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    def __init__(self, clock):
        self.clock = clock
        self._time_skipper = _TimeSkippingSelector(clock)
        # asyncio runs a timer up to one clock resolution early, and that differs by platform.
        with patch("time.get_clock_info", return_value=SimpleNamespace(resolution=1e-6)):
            super().__init__(self._time_skipper)

    def time(self):
        return self.clock.ms / 1000

    def run_for(self, ms, stride=1, skipping=nullcontext):
        """With a `stride` time passes in long steps, each within `skipping`. Timers are late."""
        self._time_skipper.stride, self._time_skipper.skipping = stride, skipping
        self.run_until_complete(asyncio.sleep(ms / 1000))
        self._time_skipper.stride = 1

    def cancel_all_and_close(self):
        while tasks := asyncio.all_tasks(self):
            for task in tasks:
                task.cancel()
            self.stop()
            self.run_forever()
        self.close()
