"""What every request passes first: its Host, its sender's rate and the size of its body."""

import ipaddress
from contextlib import ExitStack

from fastapi.security.utils import get_authorization_scheme_param
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import MAX_FRAME_BYTES, Refusal
from duelhall_server.api.errors import response_for
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.static_files import StaticFiles
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics

_UPLOADS = ("/api/v1/admin/groups/", "/api/v1/admin/pools/", "/api/v1/admin/roster-headings")
_MOST_UPLOAD_BYTES = 1024 * 1024
_HEALTH_CHECKS = ("/healthz", "/livez")

# In turns of an address's pace, of which a stranger's request takes one.
_TURNS_WITH_A_TOKEN = 0.5
_TURNS_A_FILE = 0.05
_TURNS_A_HEALTH_CHECK = 0.25

# With all its connections waiting, an address gets 512 answers a second at the default limits.
_LONGEST_WAIT_SECONDS = 8
_LONGEST_SOCKET_WAIT_SECONDS = 2


def address_of(scope: Scope) -> str:
    return network_of(scope["client"][0]) if scope.get("client") else ""


def token_of(scope: Scope) -> str:
    """A request's bearer token, or the empty string."""
    scheme, token = get_authorization_scheme_param(Headers(scope=scope).get("authorization"))
    return token if scheme.lower() == "bearer" else ""


def network_of(address: str) -> str:
    """What a limit counts by. With IPv6 one machine has a whole /64 to choose from."""
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


class Admission:
    def __init__(
        self,
        app: ASGIApp,
        pages: StaticFiles,
        limiter: Limiter,
        metrics: Metrics,
        hosts: KnownHosts,
    ) -> None:
        self._app = app
        self._pages = pages
        self._limiter = limiter
        self._metrics = metrics
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            most = _MOST_UPLOAD_BYTES if scope["path"].startswith(_UPLOADS) else MAX_FRAME_BYTES
            receive, send = _bounded(receive, most), self._counted(send)
        with ExitStack() as stay:
            try:
                app = await self._admit(scope, stay)
            except Refusal as refusal:
                app = response_for(refusal)
                # A refused socket is under no count, so it must not be kept waiting.
                if scope["type"] == "http":
                    await self._limiter.throttle.wait(address_of(scope), 1, _LONGEST_WAIT_SECONDS)
            await app(scope, receive, send)

    async def _admit(self, scope: Scope, stay: ExitStack) -> ASGIApp:
        """Counts a request, waits for its turn, and returns what will answer it."""
        limiter, address = self._limiter, address_of(scope)
        self._hosts.check(scope)
        file = self._pages.response(scope)
        if file or (scope["type"] == "http" and scope["path"] in _HEALTH_CHECKS):
            # Never refused, and in a queue of their own: one missing file breaks the whole page.
            turns = _TURNS_A_FILE if file else _TURNS_A_HEALTH_CHECK
            await limiter.throttle.wait(f"{address} files", turns, _LONGEST_WAIT_SECONDS)
            return file or self._app
        key = limiter.key_for(token_of(scope), address)
        limiter.http.charge(key)
        if scope["type"] == "websocket":
            limiter.sockets.enter(address)
            stay.callback(limiter.sockets.leave, address)
            await limiter.throttle.wait(address, 1, _LONGEST_SOCKET_WAIT_SECONDS)
        else:
            turns = 1 if key == address else _TURNS_WITH_A_TOKEN
            await limiter.throttle.wait(address, turns, _LONGEST_WAIT_SECONDS)
        return self._app

    def _counted(self, send: Send) -> Send:
        async def count_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.http.labels(message["status"]).inc()
            await send(message)

        return count_and_send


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
