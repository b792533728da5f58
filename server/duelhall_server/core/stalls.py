"""Keeps play time: the time that players' clocks go by, which stops while the server stalls.

A stall is time in which the server, and not a player, holds up play. `matches/clocks.py` compares
it with the other ways in which a clock stands still.
"""

import asyncio
import math

_BUSY_PASS = object()
_BUSY_PASS_AFTER_S = 0.002
_PASSES_WATCHED = 2  # So that a busy loop is watched without a break, and an idle one can sleep.


class Stalls:
    """The causes that stall play, or soon may. Stalls that overlap count once."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._time = self._loop.time
        self._stalls_at: dict[object, float] = {}
        self._passes_left = 0
        self._stalled_s = 0.0
        self._stall_start = math.inf

    def stall_after(self, cause: object, delay_s: float) -> None:
        """Stall play after `delay_s`, until this is called again for `cause` or it is cleared."""
        self._stalls_at[cause] = self._time() + delay_s
        self._update()

    def clear(self, cause: object) -> None:
        """Clear a cause, so that it does not stall play."""
        self._stalls_at.pop(cause, None)
        self._update()

    def stall_if_pass_is_long(self) -> None:
        """Stall play if this pass of the loop or the next takes long, as moves then lie unread."""
        is_watching, self._passes_left = self._passes_left > 0, _PASSES_WATCHED
        if not is_watching:
            self._watch_pass()

    def _watch_pass(self) -> None:
        if self._passes_left:
            self.stall_after(_BUSY_PASS, _BUSY_PASS_AFTER_S)
            self._loop.call_soon(self._end_pass)
        else:
            self.clear(_BUSY_PASS)

    def _end_pass(self) -> None:
        self._passes_left -= 1
        self._watch_pass()

    def causes(self) -> list[object]:
        """Return the causes that stall play now, and may go on after this pass of the loop."""
        now = self._time()
        started = (cause for cause, starts_at in self._stalls_at.items() if starts_at <= now)
        return [cause for cause in started if cause is not _BUSY_PASS]

    def play_time_ms(self) -> int:
        """Return the play time, in milliseconds from an arbitrary start."""
        # One reading of the time, as the process may be frozen between two.
        now, stall_start = self._time(), self._stall_start
        return round(1000 * ((now if now < stall_start else stall_start) - self._stalled_s))

    def _update(self) -> None:
        now = self._time()
        self._stalled_s += max(0, now - self._stall_start)
        self._stall_start = max(now, min(self._stalls_at.values(), default=math.inf))
