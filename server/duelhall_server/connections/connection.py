"""One client's connection, and the sending of messages to it.

This is the end of a move's path. After the commit, `matches/handler.py` calls
`EncodedMessage.send_to` for each player, and the frames go to the `Transport`: the socket that
`api/websocket.py` holds, or the way to another node's.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol, cast

import msgspec

from duelhall_protocol import MSGPACK, CloseCode, Code, Codec, Refusal, requests
from duelhall_protocol.messages import Message
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.core.metrics import MoveMetrics
from duelhall_server.rpc.peers import STANDALONE

# A bot whose `accept` is refused then declines.
_ANSWERS_PER_CHALLENGE = 2
_MAX_FREE_ANSWERS = 10_000


class Transport(Protocol):
    """Where the frames of a connection are written."""

    def write(self, frame: str | bytes) -> int:
        """Queue a frame, and return how many bytes the client has yet to read."""

    def wait_writable(self) -> Awaitable[object]:
        """Wait until few enough bytes are unread, or the transport is closed."""

    def close(self, code: int, reason: str) -> None:
        """Close, after sending what has been written."""


@dataclass(frozen=True)
class PendingRequest:
    """An open challenge or its acceptance, a queue entry, a ladder join or a wait at an invitation.

    Every node keeps a copy, so that a new leader can restore it.
    """

    request: (
        requests.Challenge
        | requests.Accept
        | requests.Queue
        | requests.JoinLadder
        | requests.Attend
    )
    since: float = field(default_factory=time.time)
    earlier_match: str | None = None
    """For a challenge, the match that it offers to play again or to play on from."""


class Connection:
    """A client on this node or another: who it is, and a bounded queue of frames for it."""

    def __init__(
        self,
        transport: Transport,
        codec: Codec,
        max_unread_bytes: float,
        on_close: Callable[[], object],
        connection_id: str | None = None,
    ) -> None:
        self.id = connection_id or new_id()
        self.node = STANDALONE
        self.rank = 0
        """Orders an account's connections across nodes: a later one has a higher rank."""

        self.pending: dict[str, PendingRequest] = {}
        self.on_pending: Callable[[str, PendingRequest | None], None] | None = None
        self.is_muted = False
        """While this is set, whatever is sent is dropped."""

        self.receives_challenges = False
        """False until it has been sent the open challenges, so that it gets none twice."""

        self.free_answers = 0
        """How many answers to challenges it may send that do not count against its limits."""

        self.on_challenged: Callable[[], None] | None = None
        """Passes `allow_answers` on to the connection's own node, if that is another."""

        self.is_lost_with_node = False
        """Whether it closed because its node stopped."""

        self.codec = codec
        self.address = ""
        self.account: Account | None = None
        self.token_id: str | None = None
        self.is_runner = False
        """Whether a runner holds it, for a hosted bot."""

        self.version = ""
        self.games: list[str] | None = None
        self.machine: requests.Machine | None = None
        self.closing: tuple[int, str] | None = None
        """The close code and reason, once it has begun to close."""

        self._transport = transport
        self._on_close = on_close
        self._max_unread_bytes = max_unread_bytes

    def send(self, message: Message) -> None:
        self.send_frame(self.codec.encode(message))

    def send_frame(self, frame: str | bytes) -> None:
        """Queue a frame without waiting. A client that has stopped reading is disconnected."""
        if (
            not (self.closing or self.is_muted)
            and self._transport.write(frame) > self._max_unread_bytes
        ):
            self.close(
                CloseCode.TRY_LATER, f"over {self._max_unread_bytes} bytes unread; reconnect"
            )

    def close(self, code: int, reason: str) -> None:
        if not self.closing:
            self.closing = (code, reason)
            self._transport.close(code, reason)
            # Later, as the caller may be iterating over a list that this connection is in.
            asyncio.get_running_loop().call_soon(self._on_close)

    def allow_answers(self) -> None:
        """Let it answer one more challenge for free, even if that is withdrawn meanwhile."""
        self.free_answers = min(self.free_answers + _ANSWERS_PER_CHALLENGE, _MAX_FREE_ANSWERS)
        if self.on_challenged:
            self.on_challenged()

    def set_pending(self, key: str, pending: PendingRequest | None) -> None:
        """Record a pending request on every node, or remove it if `pending` is None."""
        if self.on_pending:
            self.on_pending(key, pending)

    def wait_writable(self) -> Awaitable[object]:
        """Wait while the outbox is half full, so that a client's own requests never overflow it."""
        return self._transport.wait_writable()


class EncodedMessage:
    """A message that is encoded once for each codec, however many connections receive it."""

    __slots__ = ("_frames",)

    def __init__(self, message: Message) -> None:
        # Encoded at once, so that one which cannot be sent fails before anything is stored. The
        # message is not kept: a state is hundreds of objects for the garbage collector to walk.
        self._frames = {MSGPACK: MSGPACK.encode(message)}

    def send_to(self, connections: Iterable[Connection], metrics: MoveMetrics) -> None:
        """Send the message to each connection, and count its encodings."""
        frames = self._frames
        for connection in connections:
            codec = connection.codec
            if codec not in frames:
                frames[codec] = codec.encode(msgspec.msgpack.decode(cast(bytes, frames[MSGPACK])))
            connection.send_frame(frames[codec])
        metrics.frames_encoded += len(frames)


def require_account(connection: Connection) -> Account:
    """Return the connection's account. Refuses a spectator."""
    if connection.account is None:
        raise Refusal(Code.UNAUTHORIZED, "a spectator cannot play; say hello with a token")
    return connection.account
