"""Spectators. A match's node sends each state once to every node that has some."""

from typing import Any

from duelhall_protocol.messages import State
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.multimap import MultiMap
from duelhall_server.rpc.peers import Peers, procedure


class SpectatorBroadcaster:
    def __init__(self, peers: Peers, connections: ConnectionRegistry, limiter: Limiter) -> None:
        self._peers = peers
        self._connections = connections
        self._limiter = limiter
        self._spectators: MultiMap[str, Connection] = MultiMap()
        self._watched: MultiMap[Connection, str] = MultiMap()
        self._arriving: MultiMap[str, Connection] = MultiMap()
        self._nodes: MultiMap[str, int] = MultiMap()
        peers.register(self._seat, self._show_here, self._stop_relaying)

    def expect(self, connection: Connection, match: str, *, is_running: bool) -> None:
        """It takes its seat when the match's node calls `admit`."""
        if is_running and match not in (watched := self._watched[connection]):
            self._limiter.watches.check(len(watched))
        self._arriving.add(match, connection)

    def stop_expecting(self, connection: Connection, match: str) -> None:
        self._arriving.discard(match, connection)

    def admit(self, node: int, connection_id: str | None, state: State) -> None:
        """Shows `state` and all that follow to that connection, or else to all on that node."""
        if not state["result"] and node != self._peers.node_id:
            self._nodes.add(state["match"], node)
        if connection_id:
            self._peers.send(node, self._seat, connection_id, state)
        else:
            self._peers.send(node, self._show_here, self._peers.node_id, state)

    def unwatch(self, connection: Connection, match: str) -> None:
        self._spectators.discard(match, connection)
        self._watched.discard(connection, match)

    def forget(self, connection: Connection) -> None:
        for match in self._watched[connection]:
            self.unwatch(connection, match)

    def is_watched(self, match: str) -> bool:
        return match in self._spectators or match in self._nodes

    def show(self, state: State) -> None:
        match, me = state["match"], self._peers.node_id
        for node in [me, *self._nodes[match]]:
            self._peers.send(node, self._show_here, me, state)
            if state["result"]:
                self._nodes.discard(match, node)

    @procedure("spectators.add")
    def _seat(self, connection_id: str, state: Any) -> None:
        match = state["match"]
        for connection in self._arriving[match]:
            if connection.id == connection_id:
                if not state["result"]:
                    self._spectators.add(match, connection)
                    self._watched.add(connection, match)
                connection.send(state)

    @procedure("spectators.send_state")
    def _show_here(self, owner: int, state: Any) -> None:
        match = state["match"]
        if spectators := self._spectators[match]:
            self._connections.send_all(spectators, state)
        elif match not in self._arriving:
            self._peers.send(owner, self._stop_relaying, match, self._peers.node_id)
        for connection in spectators if state["result"] else ():
            self.unwatch(connection, match)

    @procedure("spectators.unsubscribe")
    def _stop_relaying(self, match: str, node: int) -> None:
        self._nodes.discard(match, node)
