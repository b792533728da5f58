"""A websocket that costs its own end as little as it can.

`websockets` shakes hands. Frames are cut here: its parser would make the generator slower than the
fastest servers that it is held against.
"""

import asyncio
import random
from collections.abc import Callable
from typing import TypeVar, cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Response
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from duelhall.errors import Disconnected
from duelhall.http import read_answer
from duelhall.tls import client_context
from duelhall_protocol import DuelhallError

PATIENCE_SECONDS = 60

_FINAL, _MASKED = 0x80, 0x80
_TEXT, _BINARY, _CLOSE, _PING = map(int, (Opcode.TEXT, Opcode.BINARY, Opcode.CLOSE, Opcode.PING))
_T = TypeVar("_T")


class Wire(asyncio.Protocol):
    def __init__(self, on_message: Callable[[bytes], object]) -> None:
        self.on_message = on_message
        self.lost: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Why the connection ended."""

        self._transport: asyncio.Transport | None = None
        self._handshake: ClientProtocol | None = None
        self._answered: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        self._unread = self._fragments = b""
        self._why = "the server dropped a connection"

    async def open(
        self, url: str, subprotocol: str | None = None, source: str | None = None
    ) -> None:
        """`source` is the local address to connect from."""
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
        except OSError as problem:
            raise Disconnected(f"cannot reach {url}: {problem}") from None
        try:
            handshake.send_request(handshake.connect())
            assert self._transport
            self._transport.write(b"".join(handshake.data_to_send()))
            response = await self.answer(self._answered)
            if handshake.handshake_exc:
                read_answer(response.status_code, bytes(response.body))
                raise Disconnected(f"{url} is no websocket: {handshake.handshake_exc}")
        except BaseException:
            self.abort()
            raise

    async def answer(self, awaited: asyncio.Future[_T]) -> _T:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self.unless_lost(awaited)
        except TimeoutError:
            raise DuelhallError(f"the server gave no answer in {PATIENCE_SECONDS} s") from None

    async def unless_lost(self, awaited: asyncio.Future[_T]) -> _T:
        def fail(lost: asyncio.Future[str]) -> None:
            if not awaited.done():
                awaited.set_exception(Disconnected(lost.result()))

        self.lost.add_done_callback(fail)
        try:
            return await awaited
        finally:
            self.lost.remove_done_callback(fail)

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
        if not self.lost.done():
            self.lost.set_result(self._why)

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        if self._handshake:
            data = self._shake(self._handshake, data)
            if self._handshake:
                self._unread = data
                return
        at, size = 0, len(data)
        while size - at >= 2:
            head, length, start = data[at], data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if start + length > size:
                break
            at = start + length
            if head == _FINAL | _BINARY:
                self.on_message(data[start:at])
            else:
                self._on_other_frame(head, data[start:at])
        self._unread = data[at:]

    def _shake(self, handshake: ClientProtocol, data: bytes) -> bytes:
        """Returns what is not the handshake's: frames may follow the answer in one packet."""
        if data.startswith(b"HTTP/1.1 101"[: len(data)]):
            head, end, rest = data.partition(b"\r\n\r\n")
            if not end:
                return data
            handshake.receive_data(head + end)
        else:
            handshake.receive_data(data)
            rest = b""
        for event in handshake.events_received():
            if isinstance(event, Response) and not self._answered.done():
                self._handshake = None
                self._answered.set_result(event)
        if self._handshake and handshake.handshake_exc:
            self._why = f"what answered is no websocket: {handshake.handshake_exc}"
            self.abort()
        return rest

    def _on_other_frame(self, head: int, payload: bytes) -> None:
        opcode = head & 0x0F
        if opcode == _PING:
            self._write(Opcode.PONG, payload)
        elif opcode == _CLOSE:
            reason = payload[2:].decode(errors="replace") or f"code {int.from_bytes(payload[:2])}"
            self._why = f"the server closed a connection: {reason}"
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
            mask = random.randbytes(4)
            head = bytes((_FINAL | opcode, _MASKED | len(payload)))
            self._transport.write(head + mask + apply_mask(payload, mask))
        else:
            self._transport.write(Frame(Opcode(opcode), payload).serialize(mask=True))
