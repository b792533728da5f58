"""Who is connected, on any node, and delivery to them."""

import time
from collections.abc import Iterator
from typing import cast

import msgpack

from duelhall_protocol import MSGPACK, CloseCode
from duelhall_protocol.messages import Message
from duelhall_server.connections.connection import Connection
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.multimap import MultiMap


class EncodedMessage:
    """A message that is encoded once for each codec, however many receive it."""

    def __init__(self, message: Message) -> None:
        # At once, so that one which cannot be sent fails before anything is stored.
        self.frames = {MSGPACK: MSGPACK.encode(message)}

    @property
    def message(self) -> Message:
        """Not kept: a state is some hundred objects, for the collector to walk during a commit."""
        return cast(
            Message, msgpack.unpackb(cast(bytes, self.frames[MSGPACK]), strict_map_key=False)
        )


class ConnectionRegistry:
    def __init__(self, node: int, limiter: Limiter, metrics: Metrics) -> None:
        self._node = node
        self._limiter = limiter
        self._encoded = metrics.encoded
        self._by_account: MultiMap[int, Connection] = MultiMap()
        self._accounts: dict[str, Account] = {}

    def admit(self, connection: Connection, account: Account) -> None:
        """One of this node's own."""
        others = self._by_account[account.id]
        if account.kind != "bot":
            self._limiter.account_connections.check(len(others))
        connection.rank = max([time.time_ns(), *(other.rank + 1 for other in others)])
        self.attach(connection, account)

    def attach(self, connection: Connection, account: Account) -> None:
        """A bot's new connection replaces its old one; a person may have several."""
        connection.account = account
        if account.kind == "bot":
            # Each node closes its own, so of two that arrive at once on two nodes, one stays.
            for old in self.here(account.id):
                if (old.rank, old.node) < (connection.rank, connection.node):
                    old.close(CloseCode.REPLACED, "this bot has connected again from elsewhere")
        self._by_account.add(account.id, connection)
        self._accounts[account.name.lower()] = account

    def detach(self, connection: Connection) -> None:
        if account := connection.account:
            self._by_account.discard(account.id, connection)
            # A guest who has registered may be back under its new name already.
            left = self._by_account[account.id]
            if not any(each.account and each.account.name == account.name for each in left):
                self._accounts.pop(account.name.lower(), None)

    def of(self, account_id: int) -> list[Connection]:
        return self._by_account[account_id]

    def here(self, account_id: int) -> list[Connection]:
        """Its connections to this node."""
        return [each for each in self._by_account[account_id] if each.node == self._node]

    def is_online(self, account_id: int) -> bool:
        return account_id in self._by_account

    def newest_of(self, account_id: int) -> Connection | None:
        """Its newest."""
        return next(reversed(self._by_account[account_id]), None)

    def find_online(self, name: str) -> Account | None:
        return self._accounts.get(name.lower())

    def everyone(self) -> Iterator[tuple[Account, Connection]]:
        """Each account that is online with its newest connection, the latest arrival first."""
        for account in reversed(self._accounts.values()):
            yield account, self._by_account[account.id][-1]

    def deliver(self, account_id: int, message: Message | EncodedMessage) -> None:
        self.send_all(self._by_account[account_id], message)

    def send_all(self, connections: list[Connection], message: Message | EncodedMessage) -> None:
        envelope = message if isinstance(message, EncodedMessage) else EncodedMessage(message)
        frames = envelope.frames
        for connection in connections:
            codec = connection.codec
            if codec not in frames:
                frames[codec] = codec.encode(envelope.message)
            connection.send_frame(frames[codec])
        self._encoded.inc(len(frames))
