"""Spreads a burst of requests over many passes of the event loop, so that moves get in between."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable

# However busy the server is, one request is let in for each such interval.
_MAX_SPACING_S = 0.005
_MAX_PAUSE_S = 0.01
_POLL_INTERVAL_S = 0.001


class Pacer:
    """Lets one request in for each pass of the loop. The addresses that wait take turns.

    A move needs several passes, and would otherwise wait in each for all requests that are ready.
    """

    def __init__(self, should_pause: Callable[[], bool] = lambda: False) -> None:
        """While `should_pause` returns True, requests wait a few milliseconds longer."""
        self._should_pause = should_pause
        self._waiting: OrderedDict[str, deque[asyncio.Future[None]]] = OrderedDict()
        self._is_pacing = False

    async def wait(self, address: str) -> None:
        """Wait for a turn. On a quiet server it comes at once."""
        loop = asyncio.get_running_loop()
        if not self._is_pacing:
            self._is_pacing = True
            loop.call_soon(self._give_turns, time.perf_counter())
            if not self._should_pause():
                return
        turn = loop.create_future()
        self._waiting.setdefault(address, deque()).append(turn)
        await turn

    def _give_turns(self, last_turn_at: float) -> None:
        loop, now = asyncio.get_running_loop(), time.perf_counter()
        if not self._waiting:
            self._is_pacing = False
        elif now - last_turn_at < _MAX_PAUSE_S and self._should_pause():
            loop.call_later(_POLL_INTERVAL_S, self._give_turns, last_turn_at)
        else:
            turns = 1 + int((now - last_turn_at) / _MAX_SPACING_S)
            while turns and self._waiting:
                turns -= 1
                self._give_turn()
            # Queued behind the requests that it has woken, so it sees the work that they begin.
            loop.call_soon(self._give_turns, now)

    def _give_turn(self) -> None:
        address, queue = self._waiting.popitem(last=False)
        if not (turn := queue.popleft()).cancelled():
            turn.set_result(None)
        if queue:
            self._waiting[address] = queue
