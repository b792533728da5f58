"""One connection to a server, with none of the SDK's comforts."""

import asyncio
from collections.abc import Callable
from typing import Any, Self

import msgpack

from duelhall.http import socket_url
from duelhall_ops.bench.wire import Wire
from duelhall_protocol import MSGPACK, Refusal

Message = dict[str, Any]

_READ = {"type", "id", "code", "message", "challenge", "match", "turn", "legal", "result"}
_unpacker = msgpack.Unpacker()


def skim(frame: bytes) -> Message:
    """Only the fields that play needs. Building the view would be most of the generator's work."""
    _unpacker.feed(frame)
    message = {}
    for _ in range(_unpacker.read_map_header()):
        if (key := _unpacker.unpack()) in _READ:
            message[key] = _unpacker.unpack()
        else:
            _unpacker.skip()
    return message


def _ignore(*_: object) -> None:
    pass


class Client:
    def __init__(
        self,
        on_state: Callable[[Message, bytes], object] = _ignore,
        on_error: Callable[[Refusal], object] = _ignore,
    ) -> None:
        """`on_state` also gets the whole frame, and `on_error` the errors that answer no `ask`."""
        self.wire = Wire(self.receive)
        self._on_state = on_state
        self._on_error = on_error
        self._asked: dict[int, asyncio.Future[Message]] = {}
        self._last_id = 0

    async def enter(self, url: str, token: str | None = None, source: str | None = None) -> Self:
        await self.wire.open(socket_url(url), MSGPACK.subprotocol, source)
        try:
            await self.ask("hello", token=token)
        except BaseException:
            self.wire.abort()
            raise
        return self

    async def ask(self, kind: str, /, **fields: object) -> Message:
        self._last_id = number = self._last_id + 1
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._asked[number] = answer
        self.tell({"type": kind, "id": number, **fields})
        try:
            return await self.wire.answer(answer)
        finally:
            del self._asked[number]

    def tell(self, message: Message) -> None:
        self.wire.send(msgpack.packb(message))

    def receive(self, frame: bytes) -> None:
        message = skim(frame)
        kind = message["type"]
        if kind == "state":
            self._on_state(message, frame)
        elif kind in ("ok", "error"):
            answer = self._asked.get(message.get("id", 0))
            refusal = Refusal(message["code"], message["message"]) if kind == "error" else None
            if answer is None or answer.done():
                if refusal:
                    self._on_error(refusal)
            elif refusal:
                answer.set_exception(refusal)
            else:
                answer.set_result(message)
