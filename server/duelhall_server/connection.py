"""One client's socket as the rest of the server sees it: who it is, and a bounded outbox."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol

from duelhall_protocol import CloseCode, Codec
from duelhall_protocol.messages import Message
from duelhall_server.accounts.account import Account


class Wire(Protocol):
    def write(self, frame: str | bytes) -> int:
        """Returns how many bytes now wait for the peer to read them."""

    def has_room(self) -> Awaitable[object]:
        """Done once few enough do, or the wire is closed."""

    def close(self, code: int, reason: str) -> None:
        """What has been written goes out first."""


class Connection:
    def __init__(
        self, wire: Wire, codec: Codec, capacity: int, on_close: Callable[[], object]
    ) -> None:
        self.codec = codec
        self.address = ""
        self.account: Account | None = None
        self.token_id: str | None = None
        self.version = ""
        self.games: list[str] | None = None
        self.closing: tuple[int, str] | None = None
        self._wire = wire
        self._on_close = on_close
        self._capacity = capacity

    def send(self, message: Message) -> None:
        self.send_frame(self.codec.encode(message))

    def send_frame(self, frame: str | bytes) -> None:
        """Never waits, so a client that stops reading holds up nobody. It is dropped instead."""
        if not self.closing and self._wire.write(frame) > self._capacity:
            self.close(CloseCode.TRY_LATER, f"over {self._capacity} bytes unread; reconnect")

    def close(self, code: int, reason: str) -> None:
        if not self.closing:
            self.closing = (code, reason)
            self._wire.close(code, reason)
            # Later, as the caller may be walking the very lists that this connection is in.
            asyncio.get_running_loop().call_soon(self._on_close)

    def make_room(self) -> Awaitable[object]:
        """Waits while the outbox is half full, so that what a client asks for never sinks it."""
        return self._wire.has_room()
