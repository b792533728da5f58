"""The kinds of limit: on a rate, on a count, and on how closely requests follow each other.

Most count for each *key* apart, which is an address, an account or a connection. A refusal names
the limit and how long to wait.
"""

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

_THROTTLE_BURST = 10


@dataclass(slots=True)
class _Window:
    ends_at: float
    spent: int = 0


class RateLimit:
    """A rate such as "500 per 5 seconds", counted in fixed windows for each key.

    The windows are kept here, as the store of `limits` would walk every key 100 times a second.
    """

    def __init__(self, name: str, rate: str, lifted: bool) -> None:
        item = limits.parse(rate)
        self._allowance, self._window_s = item.amount, item.get_expiry()
        self._message = f"the limit on {name} is {rate}"
        self._lifted = lifted
        self._windows: OrderedDict[str, _Window] = OrderedDict()
        self.name = name
        self.on_use: Callable[[str, str, int], None] | None = None
        """Called with the limit's name, the key and the cost of each use on this node."""

    def allows(self, key: str, cost: int = 1) -> bool:
        """Count a use, and return whether it is within the limit."""
        if self._lifted:
            return True
        if self.on_use and cost:
            self.on_use(self.name, key, cost)
        return self.spend(key, cost)

    def spend(self, key: str, cost: int) -> bool:
        """Count a use without calling `on_use`, and return whether it is within the limit."""
        now, windows = time.monotonic(), self._windows
        while windows and next(iter(windows.values())).ends_at <= now:
            windows.popitem(last=False)
        window = windows.get(key) or windows.setdefault(key, _Window(now + self._window_s))
        window.spent += cost
        return window.spent <= self._allowance

    def charge(self, key: str, cost: int = 1) -> None:
        """Count a use, and refuse it if it is past the limit."""
        if not self.allows(key, cost):
            raise self._refusal(self._windows[key])

    def is_used_up(self, key: str) -> bool:
        """Return whether the next use would be refused."""
        if (window := self._windows.get(key)) is None:
            return False
        return window.spent >= self._allowance and window.ends_at > time.monotonic()

    def check(self, key: str) -> None:
        """Refuse if nothing is left, but count nothing. It is for a use that may turn out free."""
        if self.is_used_up(key):
            raise self._refusal(self._windows[key])

    def _refusal(self, window: _Window) -> Refusal:
        wait_ms = max(1, math.ceil((window.ends_at - time.monotonic()) * 1000))
        message = f"{self._message}; wait {math.ceil(wait_ms / 1000)} s"
        return Refusal(Code.RATE_LIMITED, message, wait_ms)


class CountLimit:
    """A limit on how many of something one may hold. The caller does the counting."""

    def __init__(self, name: str, maximum: int, lifted: bool, remedy: str) -> None:
        self._maximum = math.inf if lifted else maximum
        self._message = f"the limit on {name} is {maximum}; {remedy}"

    def has_room(self, held: int) -> bool:
        return held < self._maximum

    def check(self, held: int) -> None:
        """Refuse if there is no room for one more than `held`."""
        if not self.has_room(held):
            raise Refusal(Code.RATE_LIMITED, self._message, _COUNT_RETRY_MS)


class ConcurrencyLimiter:
    """Counts what each key holds at once, such as an address's sockets, and enforces a limit."""

    def __init__(self, limit: CountLimit) -> None:
        self._limit = limit
        self.held: Counter[str] = Counter()
        self.held_by_node: dict[int, dict[str, int]] = {}
        """The counts of the other nodes, which add to this one's."""

        self.on_change: Callable[[str], None] = lambda _: None

    def enter(self, key: str) -> None:
        """Count one more for the key, or refuse."""
        elsewhere = sum(held.get(key, 0) for held in self.held_by_node.values())
        self._limit.check(self.held[key] + elsewhere)
        self.held[key] += 1
        self.on_change(key)

    def leave(self, key: str) -> None:
        self.held[key] -= 1
        if not self.held[key]:
            del self.held[key]
        self.on_change(key)


class Slot:
    """One of the things that a `ConcurrencyLimiter` counts, which can pass to another key."""

    def __init__(self, limiter: ConcurrencyLimiter, key: str) -> None:
        """Refuses if the key has no room."""
        limiter.enter(key)
        self._limiter = limiter
        self._key = key

    def move_to(self, key: str) -> None:
        self._limiter.enter(key)
        self.release()
        self._key = key

    def release(self) -> None:
        self._limiter.leave(self._key)


class KeyedSemaphore:
    """A semaphore with a bounded queue for each key, so that one key's burst delays only itself."""

    def __init__(self, queue_limit: CountLimit, at_once: int) -> None:
        self._waiting = ConcurrencyLimiter(queue_limit)
        self._at_once = at_once
        self._semaphores: dict[str, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def turn(self, key: str) -> AsyncIterator[None]:
        """Hold the key's semaphore during the block. Refuses if its queue is full."""
        self._waiting.enter(key)
        try:
            async with self._semaphores.setdefault(key, asyncio.Semaphore(self._at_once)):
                yield
        finally:
            self._waiting.leave(key)
            if key not in self._waiting.held:
                del self._semaphores[key]


class Throttle:
    """Spaces out each key's requests, as even a burst within its rate would stall play."""

    def __init__(self, spacing_ms: float) -> None:
        self._spacing_s = spacing_ms / 1000
        self._free_at: OrderedDict[str, float] = OrderedDict()

    async def wait(self, key: str, cost: float, max_delay_s: float) -> None:
        """Reserve the key's next turn, and wait for it. Never refuses."""
        if delay_s := self.reserve(key, cost, max_delay_s):
            await asyncio.sleep(delay_s)

    def reserve(self, key: str, cost: float, max_delay_s: float) -> float:
        """Take the key's next turn, `cost` spacings after its last, and return the time to it."""
        now, free_at = asyncio.get_running_loop().time(), self._free_at
        earliest = now - _THROTTLE_BURST * self._spacing_s
        while free_at and next(iter(free_at.values())) <= earliest:
            free_at.popitem(last=False)
        due = max(earliest, free_at.get(key, earliest)) + cost * self._spacing_s
        free_at[key] = min(due, max(free_at.get(key, now), now + max_delay_s))
        free_at.move_to_end(key)
        return min(max(0, due - now), max_delay_s)
