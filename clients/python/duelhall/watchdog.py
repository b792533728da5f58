"""Notices a move that is over its budget while it still runs, and finds the line that it is on."""

import contextlib
import faulthandler
import itertools
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType

from duelhall.tracebacks import author_line

_POLL_INTERVAL_S = 0.05
_MAX_LIMIT_S = 86_400.0

# Code in C can hold the interpreter, so that no thread of ours gets to run. Then faulthandler,
# which needs no interpreter, prints the stack once a move is this long past its limit, or up to a
# second later.
STUCK_AFTER_S = 1.0


def slow_after_s(budget: float) -> float:
    """Return when a move counts as slow. A search that stops at its budget ends a little later."""
    return min(budget * 1.25 + 0.1, _MAX_LIMIT_S)


@dataclass
class _WatchedMove:
    thread: int
    budget_ends_at: float
    slow_at: float
    on_slow: Callable[[str], None]
    line: str | None = None


class Watchdog:
    """Watches all of a process's moves from one thread, so that a quick move costs little."""

    def __init__(self) -> None:
        self._lock = threading.Condition()
        self._move: _WatchedMove | None = None
        self._dump_at: float | None = None
        self._has_dumped = False
        threading.Thread(target=self._run, name="watchdog", daemon=True).start()

    @contextlib.contextmanager
    def watch(self, budget: float, on_slow: Callable[[str], None]) -> Iterator[None]:
        """Watch the block. If it is slow, call `on_slow` once with its line at the budget's end."""
        now = time.monotonic()
        move = _WatchedMove(
            threading.get_ident(), now + budget, now + slow_after_s(budget), on_slow
        )
        with self._lock:
            self._move = move
            self._schedule_stack_dump(move.slow_at + STUCK_AFTER_S)
            self._lock.notify()
        try:
            yield
        finally:
            with self._lock:
                self._check_move()
                self._move = None

    def _run(self) -> None:
        while True:
            with self._lock:
                self._check_move()
                while not self._move:
                    self._cancel_stack_dump()
                    self._lock.wait()
                left = self._move.budget_ends_at - time.monotonic()
            time.sleep(left if 0 < left < _POLL_INTERVAL_S else _POLL_INTERVAL_S)

    def _check_move(self) -> None:
        move, now = self._move, time.monotonic()
        if move and now > move.budget_ends_at and move.line is None:
            stack = traceback.walk_stack(sys._current_frames()[move.thread])
            move.line = author_line(itertools.takewhile(_is_inside_the_move, stack))
        if move and now > move.slow_at:
            self._move = None
            self._cancel_stack_dump()
            move.on_slow(move.line or "")

    def _schedule_stack_dump(self, earliest: float) -> None:
        # Scheduling starts a thread, so the last one is kept while it is near enough.
        if self._has_dumped or (self._dump_at and earliest <= self._dump_at <= earliest + 1):
            return
        self._dump_at = earliest + 1
        faulthandler.dump_traceback_later(self._dump_at - time.monotonic(), file=2)

    def _cancel_stack_dump(self) -> None:
        if self._dump_at:
            self._has_dumped = time.monotonic() > self._dump_at
            self._dump_at = None
            faulthandler.cancel_dump_traceback_later()


def _is_inside_the_move(entry: tuple[FrameType, int]) -> bool:
    """Return False at the frame in `duelhall.jobs` that called the bot."""
    return entry[0].f_globals.get("__name__") != "duelhall.jobs"
