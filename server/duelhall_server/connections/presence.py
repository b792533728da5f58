"""Every node knows every signed-in connection. Another node's is a `Connection` like any other,
whose wire leads there.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from duelhall_protocol import CODECS, CloseCode
from duelhall_server.connections.connection import Connection, PendingRequest
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.rpc.peers import STANDALONE, Peers, procedure


@dataclass(frozen=True)
class _Card:
    """What the others need to know of a connection."""

    id: str
    node: int
    rank: int
    account: Account
    subprotocol: str
    version: str
    games: list[str] | None
    pending: dict[str, PendingRequest]

    @classmethod
    def of(cls, it: Connection) -> "_Card":
        assert it.account
        subprotocol = it.codec.subprotocol
        return cls(
            it.id, it.node, it.rank, it.account, subprotocol, it.version, it.games, it.pending
        )


@dataclass(frozen=True, slots=True)
class _FarWire:
    presence: "Presence"
    node: int
    connection: str

    def write(self, frame: str | bytes) -> int:
        self.presence.peers.send(self.node, self.presence.write, self.connection, frame)
        return 0  # Its own node bounds its outbox.

    def has_room(self) -> Awaitable[object]:
        return asyncio.sleep(0)

    def close(self, code: int, reason: str) -> None:
        self.presence.peers.send(self.node, self.presence.close, self.connection, code, reason)


class Presence:
    def __init__(
        self, peers: Peers, connections: ConnectionRegistry, on_leave: Callable[[Connection], None]
    ) -> None:
        self.peers = peers
        self._connections = connections
        self._on_leave = on_leave
        self._by_id: dict[str, Connection] = {}
        peers.register(self.write, self.close, self._enter, self._exit, self._note, self._copy)
        peers.on_join.append(self._introduce)
        peers.on_leave.append(self._lose)

    def get(self, connection_id: str) -> Connection | None:
        return self._by_id.get(connection_id)

    def all(self) -> list[Connection]:
        return list(self._by_id.values())

    async def arrive(self, connection: Connection, account: Account) -> None:
        """Returns once every node knows of it."""
        connection.node = self.peers.node_id
        self._connections.admit(connection, account)
        self._add(connection)
        if self.peers.streams:
            self.peers.broadcast(self._enter, _Card.of(connection))
            await self.peers.sync()

    def depart(self, connection: Connection) -> None:
        self._connections.detach(connection)
        if self._by_id.pop(connection.id, None) and connection.node == self.peers.node_id:
            self.peers.broadcast(self._exit, connection.id, connection.is_stranded)

    @procedure("connection.write")
    def write(self, connection_id: str, frame: str | bytes) -> None:
        if connection := self._by_id.get(connection_id):
            connection.send_frame(frame)

    @procedure("connection.close")
    def close(self, connection_id: str, code: int, reason: str) -> None:
        if connection := self._by_id.get(connection_id):
            connection.close(code, reason)

    def _add(self, connection: Connection) -> None:
        self._by_id[connection.id] = connection
        if self.peers.node_id != STANDALONE:
            # By way of its own node, so that no wish overtakes the news of the connection.
            connection.on_pending = lambda key, wish: self.peers.send(
                connection.node, self._note, connection.id, key, wish
            )

    @procedure("connection.opened")
    def _enter(self, card: _Card) -> None:
        wire, codec = _FarWire(self, card.node, card.id), CODECS[card.subprotocol]
        connection = Connection(wire, codec, math.inf, lambda: self._on_leave(connection), card.id)
        connection.node, connection.rank, connection.pending = card.node, card.rank, card.pending
        connection.version, connection.games = card.version, card.games
        self._connections.attach(connection, card.account)
        self._add(connection)

    @procedure("connection.closed")
    def _exit(self, connection_id: str, is_stranded: bool) -> None:
        if connection := self._by_id.get(connection_id):
            connection.closing = (CloseCode.RESTARTING, "")
            connection.is_stranded = is_stranded
            self._on_leave(connection)

    @procedure("connection.set_pending")
    def _note(self, connection_id: str, key: str, wish: PendingRequest | None) -> None:
        self._copy(connection_id, key, wish)
        self.peers.broadcast_batched(self._copy, connection_id, key, wish)

    @procedure("connection.copy_pending")
    def _copy(self, connection_id: str, key: str, wish: PendingRequest | None) -> None:
        if connection := self._by_id.get(connection_id):
            connection.pending.pop(key, None)
            if wish:
                connection.pending[key] = wish

    def _introduce(self, node: int) -> None:
        for connection in self._by_id.values():
            if connection.node == self.peers.node_id:
                self.peers.send(node, self._enter, _Card.of(connection))

    def _lose(self, node: int) -> None:
        for connection in self.all():
            if connection.node == node:
                self._exit(connection.id, True)
