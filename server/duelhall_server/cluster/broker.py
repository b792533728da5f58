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
from nats.aio.subscription import Subscription
from nats.errors import Error

from duelhall_server.core.nats_urls import NatsServers, read_nats_urls
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.errors import CannotOpenError

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = 5
_CLOSE_TIMEOUT_S = 1
_MAX_UNSENT_BYTES = 16 * 1024 * 1024
_MIN_PAYLOAD_LIMIT = 1024


class Broker:
    """Sends and receives the messages of one node, and reconnects for as long as it takes."""

    def __init__(self, urls: str, password: str | None = None, ca_file: Path | None = None) -> None:
        """`password` takes the place of one in `urls`. `ca_file` is trusted for a tls:// URL."""
        servers = read_nats_urls(urls)
        self._urls = servers.urls
        self._options = _login_options(servers, password) | _tls_options(servers, ca_file)
        self._client = Client()
        self._subscription: Subscription | None = None
        self._tasks = BackgroundTasks()
        self._last_error = "no answer"
        self._rejection = ""
        self._has_reported_loss = False

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    @property
    def max_payload(self) -> int:
        """The size of the largest message that the present NATS server takes."""
        return max(self._client.max_payload, _MIN_PAYLOAD_LIMIT)

    async def connect(self, lease_s: float) -> None:
        """Connect for the first time, or raise a `CannotOpenError` that names the cause."""
        # By default it takes minutes to notice a server that has stopped answering.
        self._options["ping_interval"] = lease_s / 5
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                await self._connect_client(self._urls)
        except (TimeoutError, Error, OSError):
            raise self._cannot_use(self._rejection or self._last_error) from None
        if self._client.max_payload < _MIN_PAYLOAD_LIMIT:
            raise self._cannot_use(f"its max_payload must be {_MIN_PAYLOAD_LIMIT} bytes or more")
        self._tasks.start(self._replace_stuck_clients(check_interval_s=lease_s / 40))

    async def subscribe(self, node: int, on_message: Callable[[bytes], None]) -> None:
        """Receive the node's messages. Raises unless NATS lets this user both send and receive."""

        async def receive(message: Msg) -> None:
            if message.data:
                on_message(message.data)

        self._receive, self._rejection = receive, ""
        try:
            self._subscription = await self._client.subscribe(_subject(node), cb=receive)
            await self._client.publish(_subject(node), b"")
            for _ in range(2):  # The first ping can overtake what is waiting to be written.
                await self._client.flush(CONNECT_TIMEOUT_S)
        except (Error, OSError) as error:
            raise self._cannot_use(str(error)) from None
        if self._rejection:
            raise self._cannot_use(f"{self._rejection}; allow publish and subscribe on duelhall.*")

    async def send(self, node: int, data: bytes) -> None:
        """Send a message to a node. It is dropped if NATS is out of reach or far behind."""
        if self._client.is_connected and self._client.pending_data_size < _MAX_UNSENT_BYTES:
            with contextlib.suppress(Error, OSError):
                await self._client.publish(_subject(node), data)

    async def close(self) -> None:
        await self._tasks.stop()
        await _close_client(self._client)

    async def _connect_client(self, urls: list[str]) -> None:
        """Try the servers in turn until one accepts, or this is cancelled."""
        connecting = asyncio.create_task(
            self._client.connect(
                urls,
                name="duelhall",
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                # Or `publish` waits for a full buffer, and cannot even be cancelled.
                pending_size=0,
                error_cb=self._on_error,
                disconnected_cb=self._on_disconnected,
                reconnected_cb=self._on_reconnected,
                **self._options,
            )
        )
        try:
            await asyncio.shield(connecting)
        finally:
            # On Python 3.11 nats-py can swallow a cancellation, and would then try for ever.
            while connecting.cancel():
                await asyncio.wait([connecting], timeout=0.1)

    async def _replace_stuck_clients(self, check_interval_s: float) -> None:
        """Make a new client whenever this one cannot finish closing a lost connection.

        nats-py reports the loss, and tries another server, only once the old connection is closed.
        A frozen server would never read what was written to it, nor answer the end of TLS.
        """
        was_closing = False
        while True:
            await asyncio.sleep(check_interval_s)
            if self._client.is_connected:  # A reconnection may freeze before it is reported.
                self._has_reported_loss = False
            is_closing = self._client.is_reconnecting and not self._has_reported_loss
            if was_closing and is_closing:
                await self._replace_client()
            was_closing = is_closing and not was_closing

    async def _replace_client(self) -> None:
        await self._on_disconnected()
        stuck, self._client = self._client, Client()
        if self._subscription:
            await self._subscription.unsubscribe()
        self._tasks.start(_close_client(stuck))
        # Its list also has the servers that it has learnt of from NATS.
        await self._connect_client([url.geturl() for url in stuck.servers])
        if self._subscription:
            subject = self._subscription.subject
            self._subscription = await self._client.subscribe(subject, cb=self._receive)
        await self._on_reconnected()

    async def _on_error(self, error: Exception) -> None:
        self._last_error = str(error) or "no answer"
        # NATS hangs up as it rejects a client, so a later try may see only a reset.
        if type(error) is Error or isinstance(error, ssl.SSLCertVerificationError):
            self._rejection = self._rejection or self._last_error

    async def _on_disconnected(self) -> None:
        if self._client.is_reconnecting:
            self._has_reported_loss = True
            log.warning("NATS is out of reach: %s", self._last_error, extra={"event": "nats_lost"})

    async def _on_reconnected(self) -> None:
        self._has_reported_loss = False
        log.info("NATS is back", extra={"event": "nats_back"})
        if self._client.max_payload < _MIN_PAYLOAD_LIMIT:
            log.error("NATS drops messages, as its max_payload is below %d", _MIN_PAYLOAD_LIMIT)

    def _cannot_use(self, cause: str) -> CannotOpenError:
        hosts = ", ".join(url.partition("://")[2] for url in self._urls)
        return CannotOpenError(f"cannot use NATS at {hosts}: {cause}")


async def _close_client(client: Client) -> None:
    """Close a client without waiting long for a server that may be frozen."""
    closing = asyncio.create_task(client.close())
    asyncio.get_running_loop().call_later(_CLOSE_TIMEOUT_S, closing.cancel)
    await asyncio.gather(closing, return_exceptions=True)


def _login_options(servers: NatsServers, password: str | None) -> dict[str, Any]:
    """Return the login as arguments of nats-py, which cannot read every password from a URL."""
    password = password or servers.password
    if servers.user and password:
        return {"user": servers.user, "password": password}
    return {"token": servers.user or password}


def _tls_options(servers: NatsServers, ca_file: Path | None) -> dict[str, Any]:
    """Return the arguments that make nats-py trust a private authority."""
    if not (ca_file and any(url.startswith("tls:") for url in servers.urls)):
        return {}
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(ca_file)
    except OSError as error:
        raise CannotOpenError(f"DUELHALL_CA_FILE: cannot use {ca_file}: {error.strerror}") from None
    return {"tls": context}


def _subject(node: int) -> str:
    return f"duelhall.{node}"
