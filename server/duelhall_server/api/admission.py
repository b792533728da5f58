"""The checks that every request passes first: its Host, its sender's rate and its body's size."""

import ipaddress

from fastapi.security.utils import get_authorization_scheme_param
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import Refusal
from duelhall_server.api.body_limits import limit_body
from duelhall_server.api.errors import response_for
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.pacer import Pacer
from duelhall_server.api.static_files import StaticFiles
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.limits import Slot
from duelhall_server.core.metrics import Metrics
from duelhall_server.db.database import Database

_HEALTH_CHECKS = ("/healthz", "/livez")

# Costs in the throttle of an address, where a request without a token costs 1.
_COST_WITH_TOKEN = 0.5
_COST_OF_FILE = 0.05
_COST_OF_HEALTH_CHECK = 0.25

# With all its connections waiting, an address gets 512 answers a second at the default limits.
_MAX_DELAY_S = 8
_MAX_HANDSHAKE_DELAY_S = 2


def is_websocket_request(scope: Scope) -> bool:
    """Return whether an HTTP request is the opening handshake of a socket."""
    return scope["path"] == "/ws" and Headers(scope=scope).get("upgrade", "").lower() == "websocket"


def token_of(scope: Scope) -> str:
    """Return a request's bearer token, or the empty string."""
    scheme, token = get_authorization_scheme_param(Headers(scope=scope).get("authorization"))
    return token if scheme.lower() == "bearer" else ""


def address_of(scope: Scope) -> str:
    """Return the address that a request is counted against. A trusted proxy may have named it."""
    return network_of(scope["client"][0]) if scope.get("client") else ""


def network_of(address: str) -> str:
    """Return an IPv4 address as it is, and for IPv6 its /64, all of which one machine can use."""
    if ":" not in address:
        return address
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


class Admission:
    """The ASGI application of the port. It checks and throttles a request, and then passes it on.

    A handshake goes to `websocket`, a file of the page is sent from `files`, and all else goes to
    `http`.
    """

    def __init__(
        self,
        http: ASGIApp,
        websocket: ASGIApp,
        files: StaticFiles,
        hosts: KnownHosts,
        limiter: Limiter,
        metrics: Metrics,
        database: Database,
    ) -> None:
        self._http = http
        self._websocket = websocket
        self._files = files
        self._hosts = hosts
        self._limiter = limiter
        self._metrics = metrics
        self._light_pacer = Pacer()
        # A route runs for milliseconds, and a commit's thread would wait that long for the GIL
        # after each statement. So it begins when the database's threads are idle, if that is soon.
        self._api_pacer = Pacer(should_pause=database.is_busy)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_websocket_request(scope):
            await self._serve_websocket(scope, receive, send)
            return
        try:
            app = await self._admit_http(scope)
        except Refusal as refusal:
            app = response_for(refusal)
            await self._limiter.throttle.wait(address := address_of(scope), 1, _MAX_DELAY_S)
            await self._light_pacer.wait(address)
        await app(scope, limit_body(scope, receive), self._count_status(send))

    async def _admit_http(self, scope: Scope) -> ASGIApp:
        """Count a request, wait for its turn, and return what will answer it."""
        limiter, address = self._limiter, address_of(scope)
        self._hosts.check(scope)
        file = self._files.response(scope)
        if file or scope["path"] in _HEALTH_CHECKS:
            # Never refused, and in a queue of their own: one missing file breaks the whole page.
            cost = _COST_OF_FILE if file else _COST_OF_HEALTH_CHECK
            await limiter.throttle.wait(f"{address} files", cost, _MAX_DELAY_S)
            await self._light_pacer.wait(address)
            return file or self._http
        key = limiter.key_for(token_of(scope), address)
        limiter.http.charge(key)
        cost = 1 if key == address else _COST_WITH_TOKEN
        await limiter.throttle.wait(address, cost, _MAX_DELAY_S)
        await self._api_pacer.wait(address)
        return self._http

    async def _serve_websocket(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Count a socket against its address for as long as it lasts, or refuse it."""
        limiter, address = self._limiter, address_of(scope)
        try:
            self._hosts.check(scope)
            limiter.http.charge(limiter.key_for(token_of(scope), address))
            slot = scope["socket_slot"] = Slot(limiter.sockets, address)
        except Refusal as refusal:
            response = response_for(refusal)
            response.headers["Connection"] = "close"
            await response(scope, receive, send)
            return
        try:
            await limiter.throttle.wait(address, 1, _MAX_HANDSHAKE_DELAY_S)
            await self._light_pacer.wait(address)
            await self._websocket(scope, receive, send)
        finally:
            slot.release()

    def _count_status(self, send: Send) -> Send:
        async def count_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.http.labels(message["status"]).inc()
            await send(message)

        return count_and_send
