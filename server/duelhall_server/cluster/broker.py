"""A node's connection to NATS. Each node has one subject, and the others send to it."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from urllib.parse import urlsplit

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

from duelhall_server.storage.errors import CannotOpen

log = logging.getLogger(__name__)

_FIRST_CONTACT_SECONDS = 5
_MOST_WAITING_BYTES = 16 * 1024 * 1024


class Broker:
    def __init__(self, urls: str) -> None:
        self._urls = urls.split(",")
        self._client = Client()
        self._problem = "no answer"
        self._refusal = ""

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    async def connect(self, lease_seconds: float) -> None:
        connecting = asyncio.create_task(
            self._client.connect(
                self._urls,
                name="duelhall",
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                # By default it takes minutes to notice a broker that has stopped answering.
                ping_interval=lease_seconds / 5,  # type: ignore[arg-type]
                # Or `publish` waits for a full buffer, and cannot even be cancelled.
                pending_size=0,
                error_cb=self._note_problem,
                disconnected_cb=self._note_loss,
                reconnected_cb=self._note_return,
            )
        )
        try:
            await asyncio.wait([connecting], timeout=_FIRST_CONTACT_SECONDS)
        finally:
            # On Python 3.11 nats-py can swallow a cancellation, and would then try for ever.
            while connecting.cancel():
                await asyncio.wait([connecting], timeout=0.1)
        try:
            connecting.result()
        except (asyncio.CancelledError, TimeoutError, Error, OSError):
            # Not the URLs, which may hold a password.
            hosts = ", ".join(urlsplit(url).netloc.rpartition("@")[2] for url in self._urls)
            cause = self._refusal or self._problem
            raise CannotOpen(f"cannot use NATS at {hosts}: {cause}") from None

    async def listen(self, node: int, hear: Callable[[bytes], None]) -> None:
        async def receive(message: Msg) -> None:
            hear(message.data)

        await self._client.subscribe(_subject(node), cb=receive)

    async def send(self, node: int, data: bytes) -> None:
        """It may be lost."""
        if self._client.is_connected and self._client.pending_data_size < _MOST_WAITING_BYTES:
            with contextlib.suppress(Error, OSError):
                await self._client.publish(_subject(node), data)

    def unstick(self) -> None:
        """nats-py tries no other server until a silent one has read all that was written to it."""
        writer = getattr(self._client._transport, "_io_writer", None)
        if writer and writer.is_closing() and writer.transport.get_write_buffer_size():
            writer.transport.abort()

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError, Error, OSError):
            async with asyncio.timeout(1):
                await self._client.close()
        self.unstick()

    async def _note_problem(self, problem: Exception) -> None:
        self._problem = str(problem) or "no answer"
        # NATS hangs up as it refuses, so a later try may see only a reset.
        if type(problem) is Error:
            self._refusal = self._refusal or self._problem

    async def _note_loss(self) -> None:
        if self._client.is_reconnecting:
            log.warning("NATS is out of reach: %s", self._problem, extra={"event": "nats_lost"})

    async def _note_return(self) -> None:
        log.info("NATS is back", extra={"event": "nats_back"})


def _subject(node: int) -> str:
    return f"duelhall.{node}"
