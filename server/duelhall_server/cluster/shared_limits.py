"""Makes the limits on an address, and on guesses at an account, count for all nodes together.

Each node tells the others what it has counted, so a burst can pass a limit by what they have not
yet heard. Limits on what an account owns need none of this: one node, or the database, counts that.
"""

from collections import Counter

from duelhall_server.core.limiter import Limiter
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.rpc.peers import Peers, procedure

_BATCH_INTERVAL_S = 0.1


class SharedLimits:
    """Sends this node's counts to the others, and adds theirs to its limiter."""

    def __init__(self, peers: Peers, limiter: Limiter) -> None:
        self._peers = peers
        self._rates = {rate.name: rate for rate in (*limiter.rare_rates, *limiter.frequent_rates)}
        self._sockets = limiter.sockets
        self._unsent: Counter[tuple[str, str]] = Counter()
        self.task = PeriodicTask(self._send_batch, _BATCH_INTERVAL_S)
        for rate in limiter.rare_rates:
            rate.on_use = lambda *use: peers.broadcast(self._add_uses, [use])
        for rate in limiter.frequent_rates:
            rate.on_use = lambda name, key, cost: self._unsent.update({(name, key): cost})
        self._sockets.on_change = self._send_socket_count
        peers.register(self._add_uses, self._set_socket_counts)
        peers.on_join.append(self._send_all_socket_counts)
        peers.on_leave.append(self._drop_socket_counts)

    async def _send_batch(self) -> None:
        if uses := [(name, key, cost) for (name, key), cost in self._unsent.items()]:
            self._unsent.clear()
            self._peers.broadcast(self._add_uses, uses)

    @procedure("limits.spent")
    def _add_uses(self, spent: list[tuple[str, str, int]]) -> None:
        for name, key, cost in spent:
            self._rates[name].spend(key, cost)

    def _send_socket_count(self, address: str) -> None:
        held = {address: self._sockets.held[address]}
        self._peers.broadcast(self._set_socket_counts, self._peers.node_id, held)

    def _send_all_socket_counts(self, node: int) -> None:
        held = dict(self._sockets.held)
        self._peers.send(node, self._set_socket_counts, self._peers.node_id, held)

    @procedure("limits.socket_counts")
    def _set_socket_counts(self, node: int, held: dict[str, int]) -> None:
        known = self._sockets.held_by_node.setdefault(node, {})
        for address, count in held.items():
            known[address] = count
            if not count:
                del known[address]

    def _drop_socket_counts(self, node: int) -> None:
        self._sockets.held_by_node.pop(node, None)
