"""Measures the time that a program is charged for: all but its waits for a busy machine."""

import threading
from time import monotonic, thread_time

from duelhall.process_tree import Usage, is_thread_runnable, tree_usage

# A program that answers before the first sample costs no measuring at all.
_FIRST_SAMPLE_S = 0.005
_SAMPLE_INTERVAL_S = 0.02


class ChargedTime:
    """Counts, from its creation, the time that a tree of processes computes or sleeps.

    Waiting for a core is free, and so is any time in which this process was held up itself. The
    result is never more than the time that has really passed.
    """

    def __init__(self, root_pid: int) -> None:
        self._root_pid = root_pid
        self._started_at = self._sampled_at = monotonic()
        self._interval_s = _FIRST_SAMPLE_S
        self._usage: Usage | None = None
        self._computed_s = 0.0
        self._slept_s = 0.0

    @property
    def mostly_slept(self) -> bool:
        return self._slept_s > 3 * self._computed_s

    def until_next_sample_s(self) -> float:
        return max(0, self._sampled_at + self._interval_s - monotonic())

    def update(self) -> float:
        """Take a sample if one is due, and return the seconds charged so far."""
        now = monotonic()
        if now >= self._sampled_at + self._interval_s:
            self._sample(now)
        # Since the last sample, it is given the benefit of the doubt.
        return min(self._computed_s + self._slept_s, now - self._started_at)

    def _sample(self, now: float) -> None:
        usage = tree_usage(self._root_pid)
        passed_s = min(now - self._sampled_at, 2 * self._interval_s)
        if self._usage and usage.pids == self._usage.pids:
            computed_s = max(0, usage.cpu_s - self._usage.cpu_s)
        else:
            # A process that nobody waits for takes its record with it, so assume the worst.
            computed_s = passed_s
        self._computed_s += computed_s
        if not usage.is_runnable:
            self._slept_s += max(0, passed_s - computed_s)
        self._usage, self._sampled_at, self._interval_s = usage, now, _SAMPLE_INTERVAL_S


class ThreadTimer:
    """Measures each `with` block of one thread, by the same rule as `ChargedTime`.

    A second thread takes the samples, until `close`.
    """

    def __init__(self) -> None:
        self.charged_s = 0.0
        """The time charged for the last block."""
        self._slept_s = 0.0
        self._is_closed = threading.Event()
        thread_id = threading.get_native_id()
        threading.Thread(target=self._count_sleep, args=(thread_id,), daemon=True).start()

    def __enter__(self) -> None:
        self._start = (monotonic(), thread_time(), self._slept_s)

    def __exit__(self, *_: object) -> None:
        started_at, computed_s, slept_s = self._start
        used_s = thread_time() - computed_s + self._slept_s - slept_s
        self.charged_s = min(used_s, monotonic() - started_at)

    def close(self) -> None:
        self._is_closed.set()

    def _count_sleep(self, thread_id: int) -> None:
        sampled_at = monotonic()
        while not self._is_closed.wait(_SAMPLE_INTERVAL_S):
            passed_s, sampled_at = monotonic() - sampled_at, monotonic()
            if not is_thread_runnable(thread_id):
                self._slept_s += min(passed_s, 2 * _SAMPLE_INTERVAL_S)
