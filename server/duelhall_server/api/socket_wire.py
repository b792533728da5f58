"""Uvicorn's websocket protocol, made safe against a peer that floods it or stops reading."""

import asyncio
from collections.abc import Awaitable
from typing import Any, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame
from websockets.http11 import Request
from websockets.protocol import OPEN

from duelhall_server.core.settings import Settings

WIRE = "duelhall.wire"
"""The socket's `SocketWire`, in the scope's extensions."""

# One read can hold 40,000 frames, and to parse them in one go would stop the loop for 0.3 s.
_PARSED_AT_ONCE = 512
_MOST_DISCARDED = 16 * 1024 * 1024
_LONGEST_REASON = 123  # RFC 6455, 5.5


def end_writing(transport: asyncio.Transport) -> None:
    try:
        if transport.can_write_eof():
            transport.write_eof()
        else:  # TLS closes one direction at a time by itself.
            transport.close()
    except OSError:  # Asyncio's own loop raises if the peer has just gone.
        transport.abort()


class SocketWire(WebSocketsSansIOProtocol):
    """A ping or a fragment reaches the app as a `websocket.receive` with no data, to be counted."""

    def __init__(self, settings: Settings, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._settings = settings
        self._unparsed = bytearray()
        self._discarded = 0
        self.gone: asyncio.Future[None] = self.loop.create_future()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if not self.gone.done():
            self.gone.set_result(None)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if hasattr(self, "scope"):
            cast(dict[str, Any], self.scope["extensions"])[WIRE] = self
            self.transport.set_write_buffer_limits(self._settings.outbox_bytes // 2)

    def write(self, frame: str | bytes) -> int:
        if self.conn.state is not OPEN or self.transport.is_closing():
            return 0
        if isinstance(frame, str):
            self.conn.send_text(frame.encode())
        else:
            self.conn.send_binary(frame)
        self.transport.write(b"".join(self.conn.data_to_send()))
        return self.transport.get_write_buffer_size()

    def has_room(self) -> Awaitable[object]:
        return self.writable.wait()

    def close(self, code: int, reason: str) -> None:
        if self.conn.state is OPEN:
            self.conn.send_close(code, reason.encode()[:_LONGEST_REASON].decode(errors="ignore"))
        self._end()

    def _end(self) -> None:
        """Reads on until the peer closes, for a while.

        Closing with data unread resets the connection, and the peer would never see the code that
        names the cause. And a polite close waits for the buffer to drain, which may be never.
        """
        if self.close_timer or self.disconnected:
            return
        self.close_sent = True
        self.close_timer = self.loop.call_later(
            self._settings.close_ms / 1000, self.transport.abort
        )
        self.queue.put_nowait({"type": "websocket.disconnect", "code": CloseCode.NO_STATUS_RCVD})
        self.writable.set()
        self._unparsed.clear()
        if not self.transport.is_closing():
            self.transport.write(b"".join(self.conn.data_to_send()))
            self.transport.resume_reading()
            end_writing(self.transport)

    def data_received(self, data: bytes) -> None:
        if self.close_sent:
            self._discarded += len(data)
            if self._discarded > _MOST_DISCARDED:
                self.transport.abort()
        elif not self.handshake_initiated:
            super().data_received(data)
        else:
            self._unparsed += data
            self._parse()

    def _parse(self) -> None:
        """As far as the next frame. The rest waits, and holds the peer back, until it is wanted."""
        while self._unparsed and self.queue.empty():
            data = self._unparsed[:_PARSED_AT_ONCE]
            del self._unparsed[:_PARSED_AT_ONCE]
            super().data_received(cast(bytes, data))
        if self.read_paused != bool(self._unparsed) and not self.transport.is_closing():
            self.read_paused = not self.read_paused
            (self.transport.pause_reading if self.read_paused else self.transport.resume_reading)()

    async def receive(self) -> Any:
        if self._unparsed or not self.queue.empty():
            await asyncio.sleep(0)  # Every other socket has its turn first.
            self._parse()
        return await self.queue.get()

    def send_receive_event_to_app(self) -> None:
        data, self.frames = b"".join(self.frames), []
        if self.curr_msg_data_type == "bytes":
            self.queue.put_nowait({"type": "websocket.receive", "bytes": data})
            return
        try:
            self.queue.put_nowait({"type": "websocket.receive", "text": data.decode()})
        except UnicodeDecodeError:
            self.close(CloseCode.INVALID_DATA, "a text frame must be UTF-8")

    def handle_cont(self, event: Frame) -> None:
        if not event.fin:
            self._count_noise()
        if event.data or event.fin:
            super().handle_cont(event)

    def handle_ping(self) -> None:
        self._count_noise()
        if not self.close_sent and not self.transport.is_closing():
            super().handle_ping()

    def handle_pong(self, event: Frame) -> None:
        self._count_noise()
        super().handle_pong(event)

    def _count_noise(self) -> None:
        self.queue.put_nowait(cast(Any, {"type": "websocket.receive"}))

    def handle_close(self, event: Frame) -> None:
        self._end()

    def handle_parser_exception(self) -> None:
        if self.conn.close_sent and self.handshake_complete:
            self._end()
        else:
            self._unparsed.clear()
            self.transport.close()

    def keepalive_timeout(self) -> None:
        self.close(CloseCode.INTERNAL_ERROR, "no answer to a ping")

    def shutdown(self) -> None:
        super().shutdown()
        self.writable.set()
