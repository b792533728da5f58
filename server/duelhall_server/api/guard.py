"""What every request passes first: its Host, its address's rate and the size of its body."""

import ipaddress
import re
from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import MAX_FRAME_BYTES, Code, Refusal
from duelhall_server.api.failures import response_for
from duelhall_server.limiter import Limiter
from duelhall_server.metrics import Metrics

_UPLOADS = ("/api/v1/admin/groups/", "/api/v1/admin/pools/")
_MOST_UPLOAD_BYTES = 1024 * 1024
_TURNS_A_FILE = 0.25
_LONGEST_WAIT_SECONDS = 2


def address_of(scope: Scope) -> str:
    return network_of(scope["client"][0]) if scope.get("client") else ""


def network_of(address: str) -> str:
    """What a limit counts by. With IPv6 one machine has a whole /64 to choose from."""
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


class Guard:
    def __init__(
        self, app: ASGIApp, limiter: Limiter, metrics: Metrics, hosts: set[str] | None
    ) -> None:
        """`hosts` are the only names to answer to, or None for any."""
        self._app = app
        self._limiter = limiter
        self._metrics = metrics
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            most = _MOST_UPLOAD_BYTES if scope["path"].startswith(_UPLOADS) else MAX_FRAME_BYTES
            receive, send = _bounded(receive, most), self._counted(send)
        address, is_file = address_of(scope), not scope["path"].startswith(("/api/", "/ws"))
        app, turns = self._app, _TURNS_A_FILE if is_file else 1
        with ExitStack() as stay:
            try:
                self._limiter.http.charge(address)
                self._check_host(scope)
                if scope["type"] == "websocket":
                    self._limiter.sockets.enter(address)
                    stay.callback(self._limiter.sockets.leave, address)
            except Refusal as refusal:
                app = response_for(refusal)
            # A refused socket is under no count, so it must not be kept waiting.
            if app is self._app or scope["type"] == "http":
                await self._limiter.pace.wait(address, turns, _LONGEST_WAIT_SECONDS)
            await app(scope, receive, send)

    def _counted(self, send: Send) -> Send:
        async def count_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.http.labels(message["status"]).inc()
            await send(message)

        return count_and_send

    def _check_host(self, scope: Scope) -> None:
        # A foreign page can point its own name at 127.0.0.1, but cannot hide that name.
        host = re.sub(r":\d+$", "", Headers(scope=scope).get("host", "")).strip("[]").lower()
        if self._hosts is not None and host not in self._hosts:
            message = "this server is on loopback and does not know that Host; see --public-host"
            raise Refusal(Code.FORBIDDEN, message)


def _bounded(receive: Receive, most: int) -> Receive:
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        event = await receive()
        size += len(event.get("body", b""))
        if size > most:
            raise HTTPException(413, f"the limit on this request's body is {most} bytes")
        return event

    return receive_within_limit
