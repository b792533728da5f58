"""Enforces the limits on an HTTP connection that uvicorn leaves to a proxy.

They are the size of a request's head, the time to send a request and to read an answer, the depth
of pipelining, and the connections of one address.
"""

import asyncio
import contextlib
import ipaddress
from http import HTTPStatus
from typing import Any, cast

import httptools
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from duelhall_protocol import Code, Refusal
from duelhall_server.api.admission import network_of
from duelhall_server.api.errors import response_for
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings

MAX_HEAD_BYTES = 32 * 1024
MAX_PIPELINED = 16

SHUTDOWN_LINGER_S = 0.5
"""How long a server that is stopping waits for a peer to close its end."""

_PARSE_SLICE_BYTES = 2048


class HttpGuard(asyncio.Protocol):
    """Stands between a transport and uvicorn's protocol, and passes on what is within the limits.

    It uses that protocol only as an `asyncio.Protocol`, so it has a parser of its own to tell where
    each request begins and ends.
    """

    _transport: asyncio.Transport
    _lent: "_LentTransport"

    def __init__(
        self, settings: Settings, limiter: Limiter, guards: set["HttpGuard"], **from_uvicorn: Any
    ) -> None:
        """The guard is in `guards` for as long as it has its connection."""
        self._settings = settings
        self._connections = limiter.http_connections
        self._guards = guards
        # Uvicorn copies `app_state` into each request's scope, where `guard_of` finds it.
        from_uvicorn["app_state"] = {"guard": self}
        self._uvicorn: asyncio.Protocol = HttpToolsProtocol(**from_uvicorn)
        self._parser = httptools.HttpRequestParser(self)
        self._loop = asyncio.get_running_loop()
        self._counted_address: str | None = None
        self._head_bytes: int | None = 0
        """Bytes of the request line and headers read so far; None while the body is read."""

        self._request_timer: asyncio.TimerHandle | None = None
        self._answer_timer: asyncio.TimerHandle | None = None
        self.unanswered = 0

    def hand_over(self, protocol: asyncio.Protocol) -> asyncio.Transport:
        """Give the connection to another protocol, and return its transport.

        Refuses if the connection is closing, or if another request is pipelined behind this one.
        """
        if self._lent.is_closing() or self.unanswered > 1:
            raise Refusal(Code.BAD_MESSAGE, "await the answer to a handshake before sending more")
        self._release()
        self._transport.set_protocol(protocol)
        self._transport.resume_reading()
        return self._transport

    def is_closing(self) -> bool:
        return self._lent.is_closing()

    def allow_slow_body(self, timeout_ms: int) -> None:
        """Give the request that is being read this long from now, in place of the usual limit."""
        if self._request_timer and self.unanswered == 1:
            self._request_timer.cancel()
            self._request_timer = None
            self._start_request_timer(timeout_ms)

    def abort_if_lingering(self) -> None:
        """Drop the connection if it only waits for the peer to close.

        Closing TLS waits for an answer, which an idle HTTP client never sends.
        """
        is_tls = not self._transport.can_write_eof()
        if self._lent.is_revoked or (is_tls and self._transport.is_closing()):
            self._transport.abort()

    # Called by the transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._lent = _LentTransport(self._transport)
        self._guards.add(self)
        self._uvicorn.connection_made(cast(asyncio.Transport, self._lent))
        # So that any unread byte calls `pause_writing`. At 0, TLS would never write.
        self._transport.set_write_buffer_limits(high=1, low=0)
        self._start_request_timer()
        peer = transport.get_extra_info("peername")
        if peer and not self._is_trusted_proxy(peer[0]):
            try:
                self._connections.enter(address := network_of(peer[0]))
                self._counted_address = address
            except Refusal as refusal:
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, refusal)
                self._close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._release()

    def data_received(self, data: bytes) -> None:
        self._start_request_timer()
        while data and not self._lent.is_closing():
            size = min(len(data), _PARSE_SLICE_BYTES, MAX_HEAD_BYTES - (self._head_bytes or 0))
            part, data = data[:size], data[size:]
            if self._head_bytes is not None:
                self._head_bytes += size
            # Uvicorn's parser meets the same faults, and uvicorn answers them.
            with contextlib.suppress(httptools.HttpParserError, httptools.HttpParserUpgrade):
                self._parser.feed_data(part)
            self._uvicorn.data_received(part)
            if self._head_bytes == MAX_HEAD_BYTES:
                message = f"the limit on a request's URL and headers is {MAX_HEAD_BYTES} bytes"
                status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
                self._refuse(status, Refusal(Code.BAD_MESSAGE, message))
            elif self.unanswered - 1 > MAX_PIPELINED:
                message = f"the limit on pipelined requests is {MAX_PIPELINED}; await the answers"
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, Refusal(Code.RATE_LIMITED, message))

    def pause_writing(self) -> None:
        if not self._lent.is_revoked:  # Nothing would resume it.
            self._uvicorn.pause_writing()
        self._check_reading(unread_before=None)

    def resume_writing(self) -> None:
        self._uvicorn.resume_writing()
        if self._answer_timer:
            self._answer_timer.cancel()

    # Called by the parser

    def on_message_begin(self) -> None:
        self._start_request_timer()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self.unanswered += 1

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if self._request_timer:
            self._request_timer.cancel()
            self._request_timer = None

    # Timeouts, refusals and closing

    def _start_request_timer(self, timeout_ms: int | None = None) -> None:
        if not self._request_timer:
            timeout_ms = timeout_ms or self._settings.hello_ms
            self._request_timer = self._loop.call_later(
                timeout_ms / 1000, self._on_request_timeout, timeout_ms
            )

    def _on_request_timeout(self, timeout_ms: int) -> None:
        message = f"the limit on the time to send a request is {timeout_ms} ms"
        self._refuse(HTTPStatus.REQUEST_TIMEOUT, Refusal(Code.BAD_MESSAGE, message))
        self._close()

    def _check_reading(self, unread_before: int | None) -> None:
        """Drop a peer that has read nothing of its answer since the last check."""
        unread = self._transport.get_write_buffer_size()
        if unread == unread_before:
            self._transport.abort()
        else:
            timeout_s = self._settings.hello_ms / 1000
            self._answer_timer = self._loop.call_later(timeout_s, self._check_reading, unread)

    def _refuse(self, status: HTTPStatus, refusal: Refusal) -> None:
        """Answer in uvicorn's place, and discard input until the peer closes or time is up."""
        if self._lent.is_closing():
            return
        self._disconnect_uvicorn()
        self._start_request_timer()
        response = response_for(refusal, status)
        head = [f"HTTP/1.1 {status} {status.phrase}".encode(), b"connection: close"]
        head += [b": ".join(header) for header in response.raw_headers]
        self._transport.write(b"\r\n".join([*head, b"", response.body]))
        half_close(self._transport)

    def _is_trusted_proxy(self, address: str) -> bool:
        proxies = filter(None, self._settings.trusted_proxies.split(","))
        return any(ipaddress.ip_address(address) in ipaddress.ip_network(each) for each in proxies)

    def _close(self) -> None:
        if not self._transport.is_closing():  # After a second close, TLS cannot be aborted.
            self._transport.close()

    def _disconnect_uvicorn(self) -> None:
        if not self._lent.is_revoked:
            self._lent.is_revoked = True
            self._uvicorn.connection_lost(None)

    def _release(self) -> None:
        self._disconnect_uvicorn()
        self._guards.discard(self)
        for timer in (self._request_timer, self._answer_timer):
            if timer:
                timer.cancel()
        if self._counted_address is not None:
            self._connections.leave(self._counted_address)


class _LentTransport:
    """A transport as uvicorn sees it. Once it is revoked or closing, every call does nothing."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self.is_revoked = False

    def is_closing(self) -> bool:
        return self.is_revoked or self._transport.is_closing()

    def __getattr__(self, name: str) -> Any:
        return (lambda *_: None) if self.is_closing() else getattr(self._transport, name)


def guard_of(scope: Scope) -> HttpGuard:
    """Return the guard of the connection that a request came on."""
    return cast(HttpGuard, scope["state"]["guard"])


def report_answers(app: ASGIApp) -> ASGIApp:
    """Wrap an application, so that each guard knows how many of its requests are unanswered."""

    async def call_and_report(scope: Scope, receive: Receive, send: Send) -> None:
        guard, is_cut_off = guard_of(scope), False

        async def send_or_end(message: Message) -> None:
            # Uvicorn tells only the last pipelined request that its connection has gone, so an
            # earlier one would stream to its end. Completing the response stops it.
            nonlocal is_cut_off
            if not is_cut_off:
                is_cut_off = bool(message.get("more_body")) and guard.is_closing()
                await send({"type": "http.response.body"} if is_cut_off else message)

        try:
            await app(scope, receive, send_or_end)
        finally:
            guard.unanswered -= 1

    return call_and_report


def half_close(transport: asyncio.Transport) -> None:
    """Stop writing but go on reading, as closing with data unread would reset the connection."""
    if transport.is_closing():
        return
    transport.resume_reading()
    try:
        if transport.can_write_eof():
            transport.write_eof()
        else:  # TLS closes one direction at a time by itself.
            transport.close()
    except OSError:  # Asyncio's own loop raises this if the peer has just gone.
        transport.abort()
