"""A websocket client that uses as little CPU as it can.

`websockets` does the handshake. Frames are parsed here, because its parser would make the generator
slower than the fastest servers that it measures.
"""

import asyncio
import random
from collections.abc import Callable
from typing import TypeVar, cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.http11 import Response
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from duelhall.errors import Disconnected
from duelhall.http import parse_response
from duelhall.tls import client_context
from duelhall_protocol import DuelhallError

REPLY_TIMEOUT_S = 60

_FINAL, _MASKED = 0x80, 0x80
_TEXT, _BINARY, _CLOSE, _PING = map(int, (Opcode.TEXT, Opcode.BINARY, Opcode.CLOSE, Opcode.PING))
_T = TypeVar("_T")


class RawWebSocket(asyncio.Protocol):
    """One connection, which calls `on_message` with each message that arrives."""

    def __init__(self, on_message: Callable[[bytes], object]) -> None:
        self.on_message = on_message
        self.closed: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Resolves with the reason once the connection has ended."""

        self._transport: asyncio.Transport | None = None
        self._handshake: ClientProtocol | None = None
        self._response: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        self._unread = self._fragments = b""
        self._close_reason = "the server dropped a connection"

    async def open(
        self, url: str, subprotocol: str | None = None, source: str | None = None
    ) -> None:
        """Connect, from the local address `source` if one is given."""
        uri = parse_uri(url)
        offered = [Subprotocol(subprotocol)] if subprotocol else None
        self._handshake = handshake = ClientProtocol(uri, subprotocols=offered)
        try:
            await asyncio.get_running_loop().create_connection(
                lambda: self,
                uri.host,
                uri.port,
                ssl=client_context() if uri.secure else None,
                local_addr=(source, 0) if source else None,
            )
        except OSError as error:
            raise Disconnected(f"cannot reach {url}: {error}") from None
        except asyncio.CancelledError:
            self._transport = None  # uvloop has closed it, but `is_closing` does not say so.
            raise
        try:
            handshake.send_request(handshake.connect())
            assert self._transport
            self._transport.write(b"".join(handshake.data_to_send()))
            response = await self.wait_for(self._response)
            if handshake.handshake_exc:
                parse_response(response.status_code, bytes(response.body))
                raise Disconnected(f"{url} is no websocket: {handshake.handshake_exc}")
        except BaseException:
            self.abort()
            raise

    async def wait_for(self, future: asyncio.Future[_T]) -> _T:
        """Await a reply. Raise if the connection ends, or the server takes too long."""
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S):
                return await self.wait_unless_closed(future)
        except TimeoutError:
            raise DuelhallError(f"the server gave no answer in {REPLY_TIMEOUT_S} s") from None

    async def wait_unless_closed(self, future: asyncio.Future[_T]) -> _T:
        """Await a future. Raise `Disconnected` if the connection ends first."""

        def fail(closed: asyncio.Future[str]) -> None:
            if not future.done():
                future.set_exception(Disconnected(closed.result()))

        self.closed.add_done_callback(fail)
        try:
            return await future
        finally:
            self.closed.remove_done_callback(fail)

    def send(self, message: bytes, *, text: bool = False) -> None:
        self._write(_TEXT if text else _BINARY, message)

    def close(self) -> None:
        self._write(_CLOSE, (1000).to_bytes(2))
        if self._transport:
            self._transport.close()

    def abort(self) -> None:
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.closed.done():
            self.closed.set_result(self._close_reason)

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        if self._handshake:
            data = self._continue_handshake(self._handshake, data)
            if self._handshake:
                self._unread = data
                return
        offset, size = 0, len(data)
        while size - offset >= 2:
            head, length, start = data[offset], data[offset + 1], offset + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[offset + 2 : start])
            if start + length > size:
                break
            offset = start + length
            if head == _FINAL | _BINARY:
                self.on_message(data[start:offset])
            else:
                self._on_other_frame(head, data[start:offset])
        self._unread = data[offset:]

    def _continue_handshake(self, handshake: ClientProtocol, data: bytes) -> bytes:
        """Feed the handshake, and return the bytes that it has not consumed, such as frames."""
        if data.startswith(b"HTTP/1.1 101"[: len(data)]):
            head, end, rest = data.partition(b"\r\n\r\n")
            if not end:
                return data
            handshake.receive_data(head + end)
        else:
            handshake.receive_data(data)
            rest = b""
        for event in handshake.events_received():
            if isinstance(event, Response) and not self._response.done():
                self._handshake = None
                self._response.set_result(event)
        if self._handshake and handshake.handshake_exc:
            self._close_reason = f"what answered is no websocket: {handshake.handshake_exc}"
            self.abort()
        return rest

    def _on_other_frame(self, head: int, payload: bytes) -> None:
        opcode = head & 0x0F
        if opcode == _PING:
            self._write(Opcode.PONG, payload)
        elif opcode == _CLOSE:
            reason = payload[2:].decode(errors="replace") or f"code {int.from_bytes(payload[:2])}"
            self._close_reason = f"the server closed a connection: {reason}"
            self.close()
        elif opcode <= _BINARY:
            self._fragments += payload
            if head & _FINAL:
                whole, self._fragments = self._fragments, b""
                self.on_message(whole)

    def _write(self, opcode: int, payload: bytes) -> None:
        if not self._transport or self._transport.is_closing():
            return
        if len(payload) < 126:
            mask, size = random.randbytes(4), len(payload)
            masked = int.from_bytes(payload) ^ int.from_bytes((mask * 32)[:size])
            head = bytes((_FINAL | opcode, _MASKED | size))
            self._transport.write(head + mask + masked.to_bytes(size))
        else:
            self._transport.write(Frame(Opcode(opcode), payload).serialize(mask=True))
