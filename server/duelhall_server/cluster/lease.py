"""One node's lease: its row in the database, which the other nodes delete if it expires."""

import asyncio
import math
import secrets
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import Connection, Engine

from duelhall_server.db.postgresql import leases
from duelhall_server.db.postgresql.leases import Membership
from duelhall_server.rpc.peers import RPC_VERSION

T = TypeVar("T")


class Lease:
    """Takes, renews and releases a lease.

    It has a thread of its own, because a frozen node can block the database's other writes.
    """

    def __init__(self, engine: Engine, length_s: float) -> None:
        # Random, so that no restored database and no other service on this NATS knows it.
        self.node = 1 + secrets.randbelow(2**31 - 1)
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._length_s = length_s
        self._length = timedelta(seconds=length_s)
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="lease")
        self._renewed_at = self._loop.time()
        self._steady_since = -math.inf
        self.is_steady = True
        """Whether renewals have succeeded for a whole lease. Only then does it evict others, as
        after an outage of the database every lease has expired."""

    async def take(self) -> None:
        await self._run(lambda db: leases.join(db, self.node, RPC_VERSION, self._length))

    async def renew(self, known: Collection[int], *, cut_off: bool, may_lead: bool) -> Membership:
        """Extend the lease, evict the nodes whose leases have expired, and return who is left.

        Any of the `known` nodes that is not a member is stopped from writing. `cut_off` says that
        this node cannot reach NATS. With `may_lead` it becomes the leader if there is none.
        """
        now = self._loop.time()
        if now - self._renewed_at > self._length_s / 2:
            self._steady_since = now
        evicting = self.is_steady = now - self._steady_since > self._length_s

        def renew(db: Connection) -> Membership:
            members = leases.renew(db, self.node, self._length, cut_off=cut_off, evicting=evicting)
            leases.disconnect_nodes(db, {*known, *members.evicted} - members.nodes)
            if (
                may_lead
                and not (members.leader or cut_off)
                and leases.claim_leadership(db, self.node)
            ):
                return members._replace(leader=self.node)
            return members

        members = await self._run(renew)
        self._renewed_at = now
        return members

    async def release(self) -> None:
        await self._run(lambda db: leases.leave(db, self.node))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _run(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.connect() as db:
                return query(db)

        return await self._loop.run_in_executor(self._thread, run)
