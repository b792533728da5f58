"""Reads a websocket's frames, gives each to its `Session`, and writes the answers.

The opening handshake is an ordinary HTTP request. After it a `WebSocket` takes the transport over,
and frames pass through neither uvicorn nor ASGI. A move's path begins here, and goes on in
`session.py`.
"""

import asyncio
import secrets
from collections import deque
from collections.abc import Awaitable, Callable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope
from websockets import datastructures, http11
from websockets.frames import CloseCode as StandardCloseCode
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from duelhall_protocol import MAX_FRAME_BYTES, CloseCode, Codec
from duelhall_server.api.admission import address_of
from duelhall_server.api.http_guard import SHUTDOWN_LINGER_S, guard_of, half_close
from duelhall_server.api.session import Session, SessionServices
from duelhall_server.connections.connection import Connection
from duelhall_server.core.batches import Batch
from duelhall_server.core.settings import Settings
from duelhall_server.core.stalls import Stalls

# One read can hold 40,000 frames, and to parse them all at once would stop the loop for 0.3 s.
# A slice holds a move, but few enough pings that dozens of sockets may parse theirs together.
_PARSE_SLICE_BYTES = 128
_MAX_HELD_BYTES = 16 * 1024
_MAX_DISCARDED_BYTES = 16 * 1024 * 1024
_MAX_REASON_BYTES = 123  # RFC 6455, 5.5


class SocketBatches:
    """The sockets that have something to read, and those that have something to write."""

    def __init__(self, stalls: Stalls) -> None:
        on_start = stalls.stall_if_pass_is_long
        self.reading = Batch(WebSocket.parse, WebSocket.hand_over, on_start=on_start)
        self.writing = Batch(WebSocket.flush, on_start=on_start)


class WebSocket(asyncio.Protocol):
    """One socket's framing, safe against a peer that floods it or stops reading."""

    _transport: asyncio.Transport
    _handle: Callable[[str | bytes | None], None]
    _timer: asyncio.TimerHandle
    """The next keep-alive while the socket is open, and the abort while it closes."""

    def __init__(self, settings: Settings, batches: SocketBatches) -> None:
        self._settings = settings
        self._batches = batches
        self._loop = asyncio.get_running_loop()
        self._framing = ServerProtocol(state=State.OPEN, max_size=MAX_FRAME_BYTES)
        self._unparsed = bytearray()
        self._fragments = bytearray()
        self._is_text = False
        self._inbox: deque[str | bytes | None] = deque()
        """The messages that wait their turn. None stands for a ping, a pong or a fragment."""

        self._is_handling = True  # Nothing is handed over before `start`.
        self.drained = asyncio.Event()
        """Set once the socket has begun to close, and its last message has been handled."""

        self._writable = asyncio.Event()
        self._writable.set()
        self._held_bytes = 0
        self._max_held_bytes = min(_MAX_HELD_BYTES, settings.outbox_bytes // 4)
        self._unanswered_ping: bytes | None = None
        self._is_paused = self._is_closing = False
        self._discarded_bytes = 0
        self.lost = asyncio.Event()

    def accept(self, scope: Scope, subprotocol: str | None) -> Response | None:
        """Take over the request's transport, or return the response that rejects the handshake."""
        headers = datastructures.Headers(Headers(scope=scope).items())
        request = http11.Request("/ws", headers, scope["method"], f"HTTP/{scope['http_version']}")
        response = self._framing.accept(request)
        if response.status_code != 101:
            return Response(bytes(response.body), response.status_code, media_type="text/plain")
        if subprotocol:
            response.headers["Sec-WebSocket-Protocol"] = subprotocol
        self._transport = guard_of(scope).hand_over(self)
        self._transport.set_write_buffer_limits(self._settings.outbox_bytes // 2)
        self._transport.write(response.serialize())
        self._timer = self._loop.call_later(self._settings.keepalive_ms / 1000, self._keep_alive)
        return None

    # Frames in

    def start(self, handle: Callable[[str | bytes | None], None]) -> None:
        """Give `handle` each message. The next one waits until `on_handled` has been called."""
        self._handle = handle
        self.on_handled()

    def on_handled(self) -> None:
        self._is_handling = False
        if self._inbox or self._unparsed or self._is_closing:
            self._batches.reading.add(self)  # Every other socket has its turn too.

    def data_received(self, data: bytes) -> None:
        if self._is_closing:
            self._discarded_bytes += len(data)
            if self._discarded_bytes > _MAX_DISCARDED_BYTES:
                self._transport.abort()
        else:
            self._unparsed += data
            self._batches.reading.add(self)
            if len(self._unparsed) > _PARSE_SLICE_BYTES:
                self.parse()  # At once, to stop the reading of a flood.

    def hand_over(self) -> None:
        """Have the next message handled, unless one is, or the peer must first read its answers."""
        if self._is_handling or not self._writable.is_set():
            return
        if self._inbox:
            self._is_handling = True
            self._handle(self._inbox.popleft())
        elif self._is_closing:
            self.drained.set()

    def parse(self) -> None:
        """Parse until the inbox has something. While bytes are left over, read no more."""
        while self._unparsed and not self._inbox:
            self._framing.receive_data(self._unparsed[:_PARSE_SLICE_BYTES])
            del self._unparsed[:_PARSE_SLICE_BYTES]
            for frame in self._framing.events_received():
                assert isinstance(frame, Frame)
                self._on_frame(frame)
            if self._framing.state is not State.OPEN:  # The peer closed, or broke the protocol.
                self.flush()
                self._begin_closing()
        if self._is_paused != bool(self._unparsed) and not self._transport.is_closing():
            self._is_paused = not self._is_paused
            (self._transport.pause_reading if self._is_paused else self._transport.resume_reading)()

    def _on_frame(self, frame: Frame) -> None:
        match frame.opcode:
            case Opcode.TEXT | Opcode.BINARY:
                self._is_text = frame.opcode is Opcode.TEXT
                if frame.fin:
                    self._on_message(bytes(frame.data))
                else:
                    self._fragments = bytearray(frame.data)
            case Opcode.CONT:
                self._fragments += frame.data
                if frame.fin:
                    self._on_message(bytes(self._fragments))
                    self._fragments.clear()
                else:
                    self._inbox.append(None)
            case Opcode.PING | Opcode.PONG:
                if frame.opcode is Opcode.PONG and frame.data == self._unanswered_ping:
                    self._unanswered_ping = None
                self._batches.writing.add(self)  # A ping's pong is due.
                self._inbox.append(None)

    def _on_message(self, data: bytes) -> None:
        try:
            self._inbox.append(data.decode() if self._is_text else data)
        except UnicodeDecodeError:
            self.close(StandardCloseCode.INVALID_DATA, "a text frame must be UTF-8")

    # Frames out

    def write(self, frame: str | bytes) -> int:
        """Send a message, and return how many bytes wait for the peer to read them.

        It is held until the loop's next pass, so that a state and its `ok` take one system call.
        """
        if self._is_closing or self._transport.is_closing():
            return 0
        if isinstance(frame, str):
            self._framing.send_text(frame.encode())
        else:
            self._framing.send_binary(frame)
        self._held_bytes += len(frame)
        if self._held_bytes < self._max_held_bytes:
            self._batches.writing.add(self)
        else:
            self.flush()
        return self._transport.get_write_buffer_size()

    def wait_writable(self) -> Awaitable[object]:
        """Wait until the outbox is less than half full, or the socket closes."""
        return self._writable.wait()

    def pause_writing(self) -> None:
        if not self._is_closing:
            self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()
        self._batches.reading.add(self)

    def flush(self) -> None:
        """Send the frames that are due: messages, a ping, pongs or a close."""
        self._held_bytes = 0
        data = self._framing.data_to_send()
        if data and not (self._is_closing or self._transport.is_closing()):
            self._transport.write(b"".join(data))

    def _keep_alive(self) -> None:
        if self._unanswered_ping:
            self.close(StandardCloseCode.INTERNAL_ERROR, "no answer to a ping")
            return
        # Random, so that a peer cannot answer it without reading.
        self._unanswered_ping = secrets.token_bytes(4)
        self._framing.send_ping(self._unanswered_ping)
        self.flush()
        self._timer = self._loop.call_later(self._settings.keepalive_ms / 1000, self._keep_alive)

    # Closing

    def close(self, code: int, reason: str) -> None:
        """Send a close frame after all that has been written, and begin to close."""
        if self._framing.state is State.OPEN:
            reason = reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore")
            self._framing.send_close(code, reason)
        self.flush()
        self._begin_closing()

    def shut_down(self) -> None:
        """Close with 1012, and wait only briefly for the peer."""
        self.close(CloseCode.RESTARTING, "")
        if not self.lost.is_set():
            self._abort_after(SHUTDOWN_LINGER_S)

    def connection_lost(self, exc: Exception | None) -> None:
        self._begin_closing()
        self._timer.cancel()
        self.lost.set()

    def _begin_closing(self) -> None:
        """End the inbox and the writing, and discard input until the peer closes or time is up.

        Closing with data unread would reset the connection, and the peer would never see the close
        code. The time limit is there because a peer may never read or close.
        """
        if self._is_closing:
            return
        self._is_closing = True
        self._unparsed.clear()
        self._writable.set()
        self._batches.reading.add(self)
        self._abort_after(self._settings.close_ms / 1000)
        half_close(self._transport)

    def _abort_after(self, delay_s: float) -> None:
        self._timer.cancel()
        self._timer = self._loop.call_later(delay_s, self._transport.abort)


async def serve(services: SessionServices, socket: WebSocket, codec: Codec, scope: Scope) -> None:
    """Give the socket's messages to a session, one at a time, until it closes."""
    settings = services.settings
    connection = Connection(
        socket, codec, settings.outbox_bytes, lambda: services.on_close(connection)
    )
    connection.address = address_of(scope)
    session = Session(services, connection, socket.on_handled, scope["socket_slot"])

    def require_hello() -> None:
        if not session.greeted:
            connection.close(CloseCode.REFUSED, f"no hello within {settings.hello_ms} ms")

    hello_timer = asyncio.get_running_loop().call_later(settings.hello_ms / 1000, require_hello)
    socket.start(session.handle)
    try:
        # A disconnection cancels nothing, so no request is cut off between commit and broadcast.
        await socket.drained.wait()
        await session.wait_for_moves()
    finally:
        hello_timer.cancel()
        session.cancel()
        connection.close(StandardCloseCode.NORMAL_CLOSURE, "")
        # A request may have added something after the connection began to close.
        services.on_close(connection)
