"""A node's connection to NATS. Each node has one subject, and the others send to it."""

import asyncio
import contextlib
import logging
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

from duelhall_server.core.nats_urls import NatsServers, read_nats_urls
from duelhall_server.db.errors import CannotOpenError

log = logging.getLogger(__name__)

_FIRST_CONTACT_SECONDS = 5
_MOST_WAITING_BYTES = 16 * 1024 * 1024
_LEAST_MAX_PAYLOAD = 1024


class Broker:
    def __init__(self, urls: str, password: str | None = None, ca_file: Path | None = None) -> None:
        """`password` takes the place of one in `urls`. `ca_file` is trusted for a tls:// URL."""
        servers = read_nats_urls(urls)
        self._urls = servers.urls
        self._credentials = _login(servers, password) | _trust(servers, ca_file)
        self._client = Client()
        self._problem = "no answer"
        self._refusal = ""

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    @property
    def max_payload(self) -> int:
        """The size of the largest message that the present NATS server takes."""
        return max(self._client.max_payload, _LEAST_MAX_PAYLOAD)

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
                **self._credentials,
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
            raise self._unusable(self._refusal or self._problem) from None
        if self._client.max_payload < _LEAST_MAX_PAYLOAD:
            raise self._unusable(f"its max_payload must be {_LEAST_MAX_PAYLOAD} bytes or more")

    async def listen(self, node: int, hear: Callable[[bytes], None]) -> None:
        """Subscribes, and makes sure that NATS lets this user both send and receive."""

        async def receive(message: Msg) -> None:
            if message.data:
                hear(message.data)

        self._refusal = ""
        try:
            await self._client.subscribe(_subject(node), cb=receive)
            await self._client.publish(_subject(node), b"")
            for _ in range(2):  # The first ping can overtake what is waiting to be written.
                await self._client.flush(_FIRST_CONTACT_SECONDS)
        except (Error, OSError) as problem:
            raise self._unusable(str(problem)) from None
        if self._refusal:
            raise self._unusable(f"{self._refusal}; allow publish and subscribe on duelhall.*")

    def _unusable(self, cause: str) -> CannotOpenError:
        hosts = ", ".join(url.partition("://")[2] for url in self._urls)
        return CannotOpenError(f"cannot use NATS at {hosts}: {cause}")

    async def send(self, node: int, data: bytes) -> None:
        """It may be lost."""
        if self._client.is_connected and self._client.pending_data_size < _MOST_WAITING_BYTES:
            with contextlib.suppress(Error, OSError):
                await self._client.publish(_subject(node), data)

    def unstick(self) -> None:
        """Cuts a connection that nats-py is closing, as it tries no other server until then.

        A silent server would never read what was written to it, nor answer the end of TLS.
        """
        writer = getattr(self._client._transport, "_io_writer", None)
        below_tls = getattr(self._client._transport, "_bare_io_writer", None)
        if writer and below_tls and writer.is_closing():
            tcp = below_tls.transport
            if tcp.get_write_buffer_size() or not tcp.is_closing():
                tcp.abort()

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError, Error, OSError):
            async with asyncio.timeout(1):
                await self._client.close()
        self.unstick()

    async def _note_problem(self, problem: Exception) -> None:
        self._problem = str(problem) or "no answer"
        # NATS hangs up as it refuses, so a later try may see only a reset.
        if type(problem) is Error or isinstance(problem, ssl.SSLCertVerificationError):
            self._refusal = self._refusal or self._problem

    async def _note_loss(self) -> None:
        if self._client.is_reconnecting:
            log.warning("NATS is out of reach: %s", self._problem, extra={"event": "nats_lost"})

    async def _note_return(self) -> None:
        log.info("NATS is back", extra={"event": "nats_back"})
        if self._client.max_payload < _LEAST_MAX_PAYLOAD:
            log.error("NATS drops messages, as its max_payload is below %d", _LEAST_MAX_PAYLOAD)


def _login(servers: NatsServers, password: str | None) -> dict[str, Any]:
    """As arguments of nats-py, which would neither decode a URL's escapes nor do without them."""
    password = password or servers.password
    if servers.user and password:
        return {"user": servers.user, "password": password}
    return {"token": servers.user or password}


def _trust(servers: NatsServers, ca_file: Path | None) -> dict[str, Any]:
    if not (ca_file and any(url.startswith("tls:") for url in servers.urls)):
        return {}
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(ca_file)
    except OSError as problem:
        raise CannotOpenError(
            f"DUELHALL_CA_FILE: cannot use {ca_file}: {problem.strerror}"
        ) from None
    return {"tls": context}


def _subject(node: int) -> str:
    return f"duelhall.{node}"
