"""One client's socket as the rest of the server sees it: who it is, and a bounded outbox."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from duelhall_protocol import CloseCode, Code, Codec, Refusal, requests
from duelhall_protocol.messages import Message
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.rpc.peers import STANDALONE


class Transport(Protocol):
    def write(self, frame: str | bytes) -> int:
        """Returns how many bytes now wait for the peer to read them."""

    def has_room(self) -> Awaitable[object]:
        """Done once few enough do, or the wire is closed."""

    def close(self, code: int, reason: str) -> None:
        """What has been written goes out first."""


Standing: TypeAlias = requests.Challenge | requests.Queue | requests.JoinLadder | requests.Attend


@dataclass(frozen=True)
class PendingRequest:
    """A request that stands until it is met. Every node has it, in case the host goes."""

    request: Standing
    since: float = field(default_factory=time.time)


class Connection:
    def __init__(
        self,
        wire: Transport,
        codec: Codec,
        capacity: float,
        on_close: Callable[[], object],
        connection_id: str | None = None,
    ) -> None:
        self.id = connection_id or new_id()
        self.node = STANDALONE
        self.rank = 0
        """Of one account's connections the later has the higher, whichever nodes they are on."""

        self.pending: dict[str, PendingRequest] = {}
        self.on_pending: Callable[[str, PendingRequest | None], None] | None = None
        self.is_muted = False
        self.hears_challenges = False
        """Not before it has been told of the open ones, or it could hear of one twice."""

        self.is_stranded = False
        """Whether it was its node that ended it."""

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
        if not (self.closing or self.is_muted) and self._wire.write(frame) > self._capacity:
            self.close(CloseCode.TRY_LATER, f"over {self._capacity} bytes unread; reconnect")

    def close(self, code: int, reason: str) -> None:
        if not self.closing:
            self.closing = (code, reason)
            self._wire.close(code, reason)
            # Later, as the caller may be walking the very lists that this connection is in.
            asyncio.get_running_loop().call_soon(self._on_close)

    def set_pending(self, key: str, wish: PendingRequest | None) -> None:
        """None takes it back."""
        if self.on_pending:
            self.on_pending(key, wish)

    def make_room(self) -> Awaitable[object]:
        """Waits while the outbox is half full, so that what a client asks for never sinks it."""
        return self._wire.has_room()


def require_account(connection: Connection) -> Account:
    if connection.account is None:
        raise Refusal(Code.UNAUTHORIZED, "a spectator cannot play; say hello with a token")
    return connection.account
