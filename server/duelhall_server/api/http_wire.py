"""Uvicorn's HTTP protocol, with the limits that it leaves to a proxy."""

import asyncio
import ipaddress
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from duelhall_protocol import Code, Refusal
from duelhall_server.api.admission import network_of
from duelhall_server.api.errors import response_for
from duelhall_server.api.socket_wire import end_writing
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings

MOST_HEAD_BYTES = 32 * 1024
MOST_PIPELINED = 16

_PARSED_AT_ONCE = 2048


class HttpWire(HttpToolsProtocol):
    def __init__(self, settings: Settings, limiter: Limiter, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._settings = settings
        self._open = limiter.http_connections
        self._counted: str | None = None
        self._head_bytes: int | None = 0
        """None during a body."""
        self._refused = False
        self._answering: RequestResponseCycle | None = None
        self._reading: asyncio.TimerHandle | None = None
        self._writing: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # So that `pause_writing` tells of any unread byte. At 0, TLS would never write.
        transport.set_write_buffer_limits(high=1, low=0)
        self._await_request()
        if self.client and not _is_proxy(self.client[0], self._settings):
            try:
                self._open.enter(network_of(self.client[0]))
                self._counted = network_of(self.client[0])
            except Refusal as refusal:
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, refusal)
                transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._release()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._release()
        super().handle_websocket_upgrade()

    def _release(self) -> None:
        for timer in (self._reading, self._writing):
            if timer:
                timer.cancel()
        if self._counted is not None:
            self._open.leave(self._counted)
            self._counted = None

    def data_received(self, data: bytes) -> None:
        self._await_request()
        while data and not self._refused and self._is_mine():
            size = min(len(data), _PARSED_AT_ONCE, MOST_HEAD_BYTES - (self._head_bytes or 0))
            if self._head_bytes is not None:
                self._head_bytes += size
            super().data_received(data[:size])
            data = data[size:]
            if self._head_bytes == MOST_HEAD_BYTES:
                message = f"the limit on a request's URL and headers is {MOST_HEAD_BYTES} bytes"
                status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
                self._refuse(status, Refusal(Code.BAD_MESSAGE, message))
            elif len(self.pipeline) > MOST_PIPELINED:
                message = f"the limit on pipelined requests is {MOST_PIPELINED}; await the answers"
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, Refusal(Code.RATE_LIMITED, message))

    def _is_mine(self) -> bool:
        return not self.transport.is_closing() and self.transport.get_protocol() is self

    def on_message_begin(self) -> None:
        self._await_request()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if self._reading:
            self._reading.cancel()
            self._reading = None
        super().on_message_complete()

    def _await_request(self) -> None:
        if not self._reading:
            self._reading = self.loop.call_later(self._settings.hello_ms / 1000, self._too_slow)

    def _too_slow(self) -> None:
        message = f"the limit on the time to send a request is {self._settings.hello_ms} ms"
        self._refuse(HTTPStatus.REQUEST_TIMEOUT, Refusal(Code.BAD_MESSAGE, message))
        self.transport.close()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _refuse(self, status: HTTPStatus, refusal: Refusal) -> None:
        """Reads on afterwards, as closing with data unread would reset the connection."""
        if self._refused or self.transport.is_closing():
            return
        self._refused = True
        self._await_request()
        self.pipeline.clear()
        if self._answering:
            self._answering.disconnected = True
            self._answering.message_event.set()
        response = response_for(refusal, status)
        head = [f"HTTP/1.1 {status} {status.phrase}".encode(), b"connection: close"]
        head += [b": ".join(header) for header in response.raw_headers]
        self.transport.write(b"\r\n".join([*head, b"", response.body]))
        self.flow.resume_reading()
        end_writing(self.transport)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_reader(unread=None)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._writing:
            self._writing.cancel()

    def _watch_reader(self, unread: int | None) -> None:
        still = self.transport.get_write_buffer_size()
        if still == unread:
            self.transport.abort()
        else:
            wait = self._settings.hello_ms / 1000
            self._writing = self.loop.call_later(wait, self._watch_reader, still)


def _is_proxy(peer: str, settings: Settings) -> bool:
    proxies = filter(None, settings.trusted_proxies.split(","))
    return any(ipaddress.ip_address(peer) in ipaddress.ip_network(each) for each in proxies)
