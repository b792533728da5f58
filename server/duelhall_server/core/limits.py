"""The kinds of limit. A refusal names the limit, and the wait."""

import asyncio
import math
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import limits

from duelhall_protocol import Code, Refusal

# A count falls when something ends, and nobody knows when that will be.
_COUNT_RETRY_MS = 5000

_TURNS_AT_ONCE = 10


@dataclass(slots=True)
class _Window:
    ends: float
    spent: int = 0


class RateLimit:
    """Fixed windows. The store of `limits` would walk every key 100 times a second, in a thread."""

    def __init__(self, what: str, rate: str, lifted: bool) -> None:
        item = limits.parse(rate)
        self._most, self._seconds = item.amount, item.get_expiry()
        self._message = f"the limit on {what} is {rate}"
        self._lifted = lifted
        self._windows: OrderedDict[str, _Window] = OrderedDict()
        self.what = what
        self.on_spending: Callable[[str, str, int], None] | None = None

    def allows(self, who: str, cost: int = 1) -> bool:
        if self._lifted:
            return True
        if self.on_spending and cost:
            self.on_spending(self.what, who, cost)
        return self.spend(who, cost)

    def spend(self, who: str, cost: int) -> bool:
        now, windows = time.monotonic(), self._windows
        while windows and next(iter(windows.values())).ends <= now:
            windows.popitem(last=False)
        window = windows.get(who) or windows.setdefault(who, _Window(now + self._seconds))
        window.spent += cost
        return window.spent <= self._most

    def charge(self, who: str, cost: int = 1) -> None:
        """Counts a use, and refuses it if it is past the limit."""
        if not self.allows(who, cost):
            raise self._refusal(self._windows[who])

    def check(self, who: str) -> None:
        """Refuses if nothing is left, and counts nothing. For a use that may turn out free."""
        window = self._windows.get(who)
        if window and window.spent >= self._most and window.ends > time.monotonic():
            raise self._refusal(window)

    def _refusal(self, window: _Window) -> Refusal:
        wait_ms = max(1, math.ceil((window.ends - time.monotonic()) * 1000))
        message = f"{self._message}; wait {math.ceil(wait_ms / 1000)} s"
        return Refusal(Code.RATE_LIMITED, message, wait_ms)


class CountLimit:
    def __init__(self, what: str, most: int, lifted: bool, remedy: str) -> None:
        self._most = math.inf if lifted else most
        self._message = f"the limit on {what} is {most}; {remedy}"

    def has_room(self, held: int) -> bool:
        return held < self._most

    def check(self, held: int) -> None:
        """Refuses one more on top of `held`."""
        if not self.has_room(held):
            raise Refusal(Code.RATE_LIMITED, self._message, _COUNT_RETRY_MS)


class ConcurrencyLimiter:
    """A count for each address."""

    def __init__(self, count: CountLimit) -> None:
        self._count = count
        self.held: Counter[str] = Counter()
        self.elsewhere: dict[int, dict[str, int]] = {}
        """By node."""

        self.on_change: Callable[[str], None] = lambda _: None

    def enter(self, who: str) -> None:
        self._count.check(self.held[who] + sum(n.get(who, 0) for n in self.elsewhere.values()))
        self.held[who] += 1
        self.on_change(who)

    def leave(self, who: str) -> None:
        self.held[who] -= 1
        if not self.held[who]:
            del self.held[who]
        self.on_change(who)


class KeyedSemaphore:
    """A queue for each address, served `at_once` at a time, so its burst delays only itself."""

    def __init__(self, count: CountLimit, at_once: int) -> None:
        self._waiting = ConcurrencyLimiter(count)
        self._at_once = at_once
        self._locks: dict[str, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def turn(self, who: str) -> AsyncIterator[None]:
        self._waiting.enter(who)
        try:
            async with self._locks.setdefault(who, asyncio.Semaphore(self._at_once)):
                yield
        finally:
            self._waiting.leave(who)
            if who not in self._waiting.held:
                del self._locks[who]


class Throttle:
    """Spaces out what each address asks for, as a burst within its rate would still stall play."""

    def __init__(self, spacing_ms: float) -> None:
        self._spacing = spacing_ms / 1000
        self._free_at: OrderedDict[str, float] = OrderedDict()

    async def wait(self, who: str, turns: float, longest_seconds: float) -> None:
        now, free_at = asyncio.get_running_loop().time(), self._free_at
        rested = now - _TURNS_AT_ONCE * self._spacing
        while free_at and next(iter(free_at.values())) <= rested:
            free_at.popitem(last=False)
        due = max(rested, free_at.get(who, rested)) + turns * self._spacing
        free_at[who] = min(due, max(free_at.get(who, now), now + longest_seconds))
        free_at.move_to_end(who)
        if due > now:
            await asyncio.sleep(min(due - now, longest_seconds))
