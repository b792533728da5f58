"""Slows the ladders while the server is saturated, so that running matches keep their latency.

Starting a match takes the path of a move: through the event loop and a commit, on the node that
will run it. So a start that takes longer than usual shows that moves are queueing there. All
ladders then pause in proportion to the delay, and the load falls as their matches end.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from duelhall_server.core.metrics import Metrics
from duelhall_server.matches.directory import MatchDirectory

log = logging.getLogger(__name__)

MIN_RUNNING = 10
"""With fewer ladder matches than this, ladders are not the load, and they never pause."""

_PAUSE_PER_DELAY = 10
_MAX_PAUSE_MS = 5000

# A lone slow commit is no news. Pauses are logged once they fill this much of a minute.
_REPORT_WINDOW_MS = 60_000
_REPORT_AFTER_MS = 10_000


@dataclass(eq=False)
class BackPressure:
    """Decides when ladders may start their next match. Only the leader's is in use."""

    directory: MatchDirectory
    metrics: Metrics
    allowed_delay_ms: int
    now: Callable[[], int]

    def __post_init__(self) -> None:
        self._quickest_ms: dict[str, int] = {}
        """By ladder, the time of a start without queueing. Disks and games differ in that."""

        self._paused_until = self._window_ends = self.now()
        self._paused_in_window_ms = 0

    def pause_left_ms(self) -> int:
        """Return how long it is until a ladder may start a match, or 0 if one may now."""
        left = self._paused_until - self.now()
        return left if left > 0 and self._are_many_running() else 0

    def record_start(self, ladder: str, took_ms: int) -> None:
        """Record how long a match took to start, and begin a pause if that was too long."""
        quickest = self._quickest_ms[ladder] = min(took_ms, self._quickest_ms.get(ladder, took_ms))
        usual_ms = 2 * quickest  # It may have had to wait for the commit before its own.
        excess_ms = took_ms - usual_ms - self.allowed_delay_ms
        if excess_ms > 0 and self._are_many_running():
            pause_ms = min(_PAUSE_PER_DELAY * excess_ms, _MAX_PAUSE_MS)
            self._paused_until = self.now() + pause_ms
            self._report(pause_ms)

    def _are_many_running(self) -> bool:
        # A challenge can be rated on a ladder too, but no ladder started it.
        own = (each for each in self.directory.newest_first() if each.ladder and not each.challenge)
        return len(list(islice(own, MIN_RUNNING))) == MIN_RUNNING

    def _report(self, pause_ms: int) -> None:
        self.metrics.ladder_pauses.inc(pause_ms / 1000)
        if (now := self.now()) >= self._window_ends:
            self._window_ends, self._paused_in_window_ms = now + _REPORT_WINDOW_MS, 0
        before = self._paused_in_window_ms
        self._paused_in_window_ms += pause_ms
        if before < _REPORT_AFTER_MS <= self._paused_in_window_ms:
            message = "the server is saturated, so its ladders start fewer matches"
            log.warning(message, extra={"event": "saturated"})
