"""Reconnects to a server with backoff, and repeats requests across connections."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

from duelhall.client import Client
from duelhall.errors import Disconnected
from duelhall_protocol import CloseCode, Code, Refusal

log = logging.getLogger("duelhall")

T = TypeVar("T")

TEMPORARY_CODES = (Code.UNAVAILABLE, Code.RATE_LIMITED)
_FINAL_CLOSE_CODES = (CloseCode.REPLACED, CloseCode.REFUSED)

_FIRST_DELAY_S = 0.1
_MAX_DELAY_S = 2.0

# Long enough for a server that was started at the same moment, short enough for a typo.
_FIRST_CONNECT_TIMEOUT_S = 5.0


class ReconnectingClient:
    """Keeps a connection open. `connect` returns a new `Client` for each attempt."""

    def __init__(self, connect: Callable[[], Client]) -> None:
        self._connect = connect
        self._client: Client | None = None
        self._connected = asyncio.Event()

    async def run(self, serve: Callable[[Client], Awaitable[None]]) -> NoReturn:
        """Run `serve` on one connection after another. Raise when trying again cannot help."""
        deadline: float | None = time.monotonic() + _FIRST_CONNECT_TIMEOUT_S
        delay_s = _FIRST_DELAY_S
        while True:
            try:
                async with self._connect() as self._client:
                    deadline, delay_s = None, _FIRST_DELAY_S
                    self._connected.set()
                    await serve(self._client)
            except (Disconnected, Refusal) as error:
                if not is_temporary(error) or (deadline and time.monotonic() > deadline):
                    raise
                if self._connected.is_set():
                    log.info("disconnected: %s; reconnecting", error)
            finally:
                self._connected.clear()
            # With jitter, so that all the bots of a restarted server do not return at once.
            await asyncio.sleep(delay_s * random.uniform(0.5, 1))
            delay_s = min(2 * delay_s, _MAX_DELAY_S)

    async def call_with_retry(self, request: Callable[[Client], Awaitable[T]]) -> T:
        """Repeat a request until it succeeds or is refused for good. It must be safe to repeat."""
        while True:
            await self._connected.wait()
            assert self._client
            try:
                return await request(self._client)
            except Disconnected:
                await asyncio.sleep(_FIRST_DELAY_S)
            except Refusal as refusal:
                if not is_temporary(refusal):
                    raise
                await asyncio.sleep((refusal.retry_after_ms or 500) / 1000)


def is_temporary(error: Disconnected | Refusal) -> bool:
    """Return whether the same request may succeed later."""
    if isinstance(error, Refusal):
        return error.code in TEMPORARY_CODES
    return error.close_code not in _FINAL_CLOSE_CODES
