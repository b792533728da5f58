"""Makes the limits on an address, and on guesses at an account, count for all nodes together.

Each node tells the others what it has counted, so a burst can pass a limit by what they have not
yet heard. Limits on an account's things need none of this: one node, or the database, counts those.
"""

from collections import Counter

from duelhall_server.core.limiter import Limiter
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.rpc.peers import Peers, procedure


class SharedLimits:
    def __init__(self, peers: Peers, limiter: Limiter) -> None:
        self._peers = peers
        self._rates = {rate.what: rate for rate in (*limiter.seldom, *limiter.often)}
        self._sockets = limiter.sockets
        self._untold: Counter[tuple[str, str]] = Counter()
        self.telling = PeriodicTask(self._tell, seconds=0.1)
        for rate in limiter.seldom:
            rate.on_spending = lambda *spent: peers.broadcast(self._hear_spending, [spent])
        for rate in limiter.often:
            rate.on_spending = lambda what, who, cost: self._untold.update({(what, who): cost})
        self._sockets.on_change = self._tell_sockets
        peers.register(self._hear_spending, self._hear_sockets)
        peers.on_join.append(self._introduce)
        peers.on_leave.append(self._forget)

    async def _tell(self) -> None:
        if spent := [(*key, cost) for key, cost in self._untold.items()]:
            self._untold.clear()
            self._peers.broadcast(self._hear_spending, spent)

    @procedure("limits.spent")
    def _hear_spending(self, spent: list[tuple[str, str, int]]) -> None:
        for what, who, cost in spent:
            self._rates[what].spend(who, cost)

    def _tell_sockets(self, address: str) -> None:
        held = {address: self._sockets.held[address]}
        self._peers.broadcast(self._hear_sockets, self._peers.node_id, held)

    @procedure("limits.socket_counts")
    def _hear_sockets(self, node: int, held: dict[str, int]) -> None:
        known = self._sockets.elsewhere.setdefault(node, {})
        for address, count in held.items():
            known[address] = count
            if not count:
                del known[address]

    def _introduce(self, node: int) -> None:
        self._peers.send(node, self._hear_sockets, self._peers.node_id, dict(self._sockets.held))

    def _forget(self, node: int) -> None:
        self._sockets.elsewhere.pop(node, None)
