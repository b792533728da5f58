"""Tells every node of every signed-in connection.

A connection to another node is a `Connection` like any other, whose transport leads to that node.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from duelhall_protocol import CODECS, CloseCode
from duelhall_protocol.requests import Machine
from duelhall_server.connections.connection import Connection, PendingRequest
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.rpc.peers import STANDALONE, Peers, procedure


@dataclass(frozen=True)
class _ConnectionInfo:
    """What other nodes need to know of a connection."""

    id: str
    node: int
    rank: int
    account: Account
    subprotocol: str
    version: str
    games: list[str] | None
    pending: dict[str, PendingRequest]
    machine: Machine | None
    is_runner: bool

    @classmethod
    def from_connection(cls, connection: Connection) -> "_ConnectionInfo":
        assert connection.account
        return cls(
            *(connection.id, connection.node, connection.rank, connection.account),
            *(connection.codec.subprotocol, connection.version, connection.games),
            connection.pending,
            connection.machine,
            connection.is_runner,
        )


@dataclass(frozen=True, slots=True)
class _RemoteTransport:
    """Forwards a connection's frames to the node that has its socket."""

    presence: "Presence"
    node: int
    connection: str

    def write(self, frame: str | bytes) -> int:
        self.presence.peers.send(self.node, self.presence.write, self.connection, frame)
        return 0  # Its own node bounds its outbox.

    def wait_writable(self) -> Awaitable[object]:
        return asyncio.sleep(0)

    def close(self, code: int, reason: str) -> None:
        self.presence.peers.send(self.node, self.presence.close, self.connection, code, reason)


class Presence:
    """The signed-in connections of all nodes by id, kept in step with the other nodes."""

    def __init__(
        self, peers: Peers, connections: ConnectionRegistry, on_leave: Callable[[Connection], None]
    ) -> None:
        self.peers = peers
        self._connections = connections
        self._on_leave = on_leave
        self._by_id: dict[str, Connection] = {}
        peers.register(
            self.write,
            self.close,
            self._allow_answers,
            self._on_opened,
            self._on_closed,
            self._set_pending,
            self._copy_pending,
        )
        peers.on_join.append(self._send_own_connections)
        peers.on_leave.append(self._on_node_lost)

    def get(self, connection_id: str) -> Connection | None:
        return self._by_id.get(connection_id)

    def all(self) -> list[Connection]:
        return list(self._by_id.values())

    async def add_local(self, connection: Connection, account: Account) -> None:
        """Add a connection that has signed in here, and wait until every node knows of it."""
        connection.node = self.peers.node_id
        self._connections.add_local(connection, account)
        self._track(connection)
        if self.peers.streams:
            self.peers.broadcast(self._on_opened, _ConnectionInfo.from_connection(connection))
            await self.peers.sync()

    def remove(self, connection: Connection) -> None:
        """Remove a connection, and tell the other nodes if it was this node's."""
        self._connections.remove(connection)
        if self._by_id.pop(connection.id, None) and connection.node == self.peers.node_id:
            self.peers.broadcast(self._on_closed, connection.id, connection.is_lost_with_node)

    @procedure("connection.write")
    def write(self, connection_id: str, frame: str | bytes) -> None:
        if connection := self._by_id.get(connection_id):
            connection.send_frame(frame)

    @procedure("connection.close")
    def close(self, connection_id: str, code: int, reason: str) -> None:
        if connection := self._by_id.get(connection_id):
            connection.close(code, reason)

    @procedure("connection.allow_answers")
    def _allow_answers(self, connection_id: str) -> None:
        if connection := self._by_id.get(connection_id):
            connection.allow_answers()

    def _track(self, connection: Connection) -> None:
        self._by_id[connection.id] = connection
        if self.peers.node_id != STANDALONE:
            # Sent by way of its own node, so that no request overtakes the news of the connection.
            connection.on_pending = lambda key, pending: self.peers.send(
                connection.node, self._set_pending, connection.id, key, pending
            )

    @procedure("connection.opened")
    def _on_opened(self, info: _ConnectionInfo) -> None:
        transport, codec = _RemoteTransport(self, info.node, info.id), CODECS[info.subprotocol]
        connection = Connection(
            transport, codec, math.inf, lambda: self._on_leave(connection), info.id
        )
        connection.node, connection.rank, connection.pending = info.node, info.rank, info.pending
        connection.version, connection.games = info.version, info.games
        connection.machine, connection.is_runner = info.machine, info.is_runner
        connection.on_challenged = lambda: self.peers.send(info.node, self._allow_answers, info.id)
        self._connections.add(connection, info.account)
        self._track(connection)

    @procedure("connection.closed")
    def _on_closed(self, connection_id: str, is_lost_with_node: bool) -> None:
        if connection := self._by_id.get(connection_id):
            connection.closing = (CloseCode.RESTARTING, "")
            connection.is_lost_with_node = is_lost_with_node
            self._on_leave(connection)

    @procedure("connection.set_pending")
    def _set_pending(self, connection_id: str, key: str, pending: PendingRequest | None) -> None:
        self._copy_pending(connection_id, key, pending)
        self.peers.broadcast_batched(self._copy_pending, connection_id, key, pending)

    @procedure("connection.copy_pending")
    def _copy_pending(self, connection_id: str, key: str, pending: PendingRequest | None) -> None:
        if connection := self._by_id.get(connection_id):
            connection.pending.pop(key, None)
            if pending:
                connection.pending[key] = pending

    def _send_own_connections(self, node: int) -> None:
        for connection in self._by_id.values():
            if connection.node == self.peers.node_id:
                self.peers.send(node, self._on_opened, _ConnectionInfo.from_connection(connection))

    def _on_node_lost(self, node: int) -> None:
        for connection in self.all():
            if connection.node == node:
                self._on_closed(connection.id, True)
