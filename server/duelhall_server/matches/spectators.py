"""Sends states to spectators. A match's node sends each state once to every node that has any."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duelhall_protocol.messages import AwayChanged, State
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.multimap import MultiMap
from duelhall_server.rpc.peers import Peers, procedure


class SpectatorBroadcaster:
    """Knows this node's spectators, and which other nodes have spectators of its matches."""

    def __init__(self, peers: Peers, connections: ConnectionRegistry, limiter: Limiter) -> None:
        self._peers = peers
        self._connections = connections
        self._limiter = limiter
        self._spectators: MultiMap[str, Connection] = MultiMap()
        self._watched: MultiMap[Connection, str] = MultiMap()
        self._joining: MultiMap[str, Connection] = MultiMap()
        self._subscribed_nodes: MultiMap[str, int] = MultiMap()
        peers.register(self._add_spectator, self._send_locally, self._unsubscribe)

    @contextmanager
    def joining(self, connection: Connection, match: str, *, is_running: bool) -> Iterator[None]:
        """Check the limit on watches. In the block, the match's node can `subscribe` the caller."""
        if is_running and match not in (watched := self._watched[connection]):
            self._limiter.watches.check(len(watched))
        self._joining.add(match, connection)
        try:
            yield
        finally:
            self._joining.discard(match, connection)

    def subscribe(self, node: int, connection_id: str | None, state: State) -> None:
        """Send `state` and all that follow to a connection, or to all of a node's spectators."""
        if not state["result"] and node != self._peers.node_id:
            self._subscribed_nodes.add(state["match"], node)
        if connection_id:
            self._peers.send(node, self._add_spectator, connection_id, state)
        else:
            self._peers.send(node, self._send_locally, self._peers.node_id, state)

    def unwatch(self, connection: Connection, match: str) -> None:
        self._spectators.discard(match, connection)
        self._watched.discard(connection, match)

    def forget(self, connection: Connection) -> None:
        for match in self._watched[connection]:
            self.unwatch(connection, match)

    def is_watched(self, match: str) -> bool:
        return match in self._spectators or match in self._subscribed_nodes

    def broadcast(self, state: State | AwayChanged) -> None:
        """Send a state, or a change to one, to its match's spectators on every node."""
        match, this_node = state["match"], self._peers.node_id
        for node in [this_node, *self._subscribed_nodes[match]]:
            self._peers.send(node, self._send_locally, this_node, state)
            if state.get("result"):
                self._subscribed_nodes.discard(match, node)

    @procedure("spectators.add")
    def _add_spectator(self, connection_id: str, state: Any) -> None:
        match = state["match"]
        for connection in self._joining[match]:
            if connection.id == connection_id:
                if not state["result"]:
                    self._spectators.add(match, connection)
                    self._watched.add(connection, match)
                connection.send(state)

    @procedure("spectators.send_state")
    def _send_locally(self, owner: int, state: Any) -> None:
        match = state["match"]
        if spectators := self._spectators[match]:
            self._connections.send_all(spectators, state)
        elif match not in self._joining:
            self._peers.send(owner, self._unsubscribe, match, self._peers.node_id)
        for connection in spectators if state.get("result") else ():
            self.unwatch(connection, match)

    @procedure("spectators.unsubscribe")
    def _unsubscribe(self, match: str, node: int) -> None:
        self._subscribed_nodes.discard(match, node)
