"""Time in which the server, and not a player, holds up play. No clock runs in it."""

import asyncio
import math


class Stalls:
    def __init__(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._due: dict[object, float] = {}
        self._past = 0.0
        self._since = math.inf

    def expect(self, cause: object, within_seconds: float) -> None:
        """Play stalls after that long, until `cause` is expected anew or is over."""
        self._due[cause] = self._time() + within_seconds
        self._reckon()

    def over(self, cause: object) -> None:
        self._due.pop(cause, None)
        self._reckon()

    def causes(self) -> list[object]:
        """Those that stall play now."""
        now = self._time()
        return (
            [cause for cause, due in self._due.items() if due <= now] if self._since <= now else []
        )

    def total_ms(self) -> int:
        """Stalls that overlap count once."""
        return round(1000 * (self._past + max(0, self._time() - self._since)))

    def playing_ms(self) -> int:
        """The time that players' clocks go by, which stands still during a stall."""
        # One reading of the time, as the process may be frozen between two.
        return round(1000 * (min(self._time(), self._since) - self._past))

    def _reckon(self) -> None:
        now = self._time()
        self._past += max(0, now - self._since)
        self._since = max(now, min(self._due.values(), default=math.inf))
