"""Spreads a burst of requests over many passes of the event loop, so that moves get in between."""

import asyncio
import time
from collections import deque

# However long play makes each pass, one request is let in for each such interval.
_MAX_SPACING_S = 0.005


class Pacer:
    """Lets one request in for each pass of the loop, in the order of arrival.

    A move needs several passes, and would otherwise wait in each for all requests that are ready.
    """

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._is_pacing = False

    async def wait(self) -> None:
        """Wait for a turn. The first request after a pause has one at once."""
        loop = asyncio.get_running_loop()
        if self._is_pacing:
            self._waiting.append(turn := loop.create_future())
            await turn
        else:
            self._is_pacing = True
            loop.call_soon(self._give_turns, time.perf_counter())

    def _give_turns(self, last_at: float) -> None:
        if not self._waiting:
            self._is_pacing = False
            return
        loop = asyncio.get_running_loop()
        now = time.perf_counter()
        for _ in range(min(len(self._waiting), 1 + int((now - last_at) / _MAX_SPACING_S))):
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
        loop.call_soon(self._give_turns, now)
