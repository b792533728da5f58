"""A protocol client that does as little work as it can, to leave the CPU to the server."""

import asyncio
from collections.abc import Callable
from typing import Any, Self, TypedDict

import msgspec

from duelhall.http import socket_url
from duelhall_ops.bench.websocket import RawWebSocket
from duelhall_protocol import MSGPACK, Refusal

Message = dict[str, Any]


class _NeededFields(TypedDict, total=False):
    """The fields that play needs. Decoding the view would be most of the generator's work."""

    type: Any
    id: Any
    code: Any
    message: Any
    challenge: Any
    match: Any
    turn: Any
    legal: Any
    result: Any


_decode_needed_fields: Callable[[bytes], Any] = msgspec.msgpack.Decoder(_NeededFields).decode


def _ignore(*_: object) -> None:
    pass


class Client:
    """One connection. `on_state` gets each state, and its whole frame.

    `on_error` gets the errors that are not the reply to a `request`.
    """

    def __init__(
        self,
        on_state: Callable[[Message, bytes], object] = _ignore,
        on_error: Callable[[Refusal], object] = _ignore,
    ) -> None:
        self.websocket = RawWebSocket(self.receive)
        self._on_state = on_state
        self._on_error = on_error
        self._pending: dict[int, asyncio.Future[Message]] = {}
        self._last_id = 0

    async def connect(self, url: str, token: str | None = None, source: str | None = None) -> Self:
        """Connect from the local address `source`, and say `hello`."""
        await self.websocket.open(socket_url(url), MSGPACK.subprotocol, source)
        try:
            await self.request("hello", token=token)
        except BaseException:
            self.websocket.abort()
            raise
        return self

    async def request(self, kind: str, /, **fields: object) -> Message:
        """Send a request, and return its `ok` or raise its `Refusal`."""
        self._last_id = request_id = self._last_id + 1
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._pending[request_id] = reply
        self.send({"type": kind, "id": request_id, **fields})
        try:
            return await self.websocket.wait_for(reply)
        finally:
            del self._pending[request_id]

    def send(self, message: Message) -> None:
        """Send a message without waiting for a reply."""
        self.websocket.send(msgspec.msgpack.encode(message))

    def receive(self, frame: bytes) -> None:
        message = _decode_needed_fields(frame)
        kind = message["type"]
        if kind == "state":
            self._on_state(message, frame)
        elif kind in ("ok", "error"):
            reply = self._pending.get(message.get("id", 0))
            refusal = Refusal(message["code"], message["message"]) if kind == "error" else None
            if reply is None or reply.done():
                if refusal:
                    self._on_error(refusal)
            elif refusal:
                reply.set_exception(refusal)
            else:
                reply.set_result(message)
