"""One node's lease. It is renewed apart from all other writes, which a frozen node can block."""

import asyncio
import math
import secrets
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import Connection, Engine

from duelhall_server.db import leases
from duelhall_server.db.leases import Membership
from duelhall_server.rpc.peers import RPC_VERSION

T = TypeVar("T")


class Lease:
    def __init__(self, engine: Engine, seconds: float) -> None:
        # Drawn, so that no restored database and no other service on this NATS knows it.
        self.node = 1 + secrets.randbelow(2**31 - 1)
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._seconds = seconds
        self._length = timedelta(seconds=seconds)
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="lease")
        self._renewed = self._loop.time()
        self._steady_since = -math.inf
        self.is_steady = True
        """After an outage of the database every lease has run out, and none is to blame."""

    async def take(self) -> None:
        await self._run(lambda db: leases.join(db, self.node, RPC_VERSION, self._length))

    async def renew(self, known: Collection[int], *, cut_off: bool, would_host: bool) -> Membership:
        """Any of `known` that is not on the roll can no longer write."""
        now = self._loop.time()
        if now - self._renewed > self._seconds / 2:
            self._steady_since = now
        evicting = self.is_steady = now - self._steady_since > self._seconds

        def renew(db: Connection) -> Membership:
            roll = leases.renew(db, self.node, self._length, cut_off=cut_off, evicting=evicting)
            leases.shut_out(db, {*known, *roll.evicted} - roll.nodes)
            if would_host and not (roll.host or cut_off) and leases.claim_lobby(db, self.node):
                return roll._replace(host=self.node)
            return roll

        roll = await self._run(renew)
        self._renewed = now
        return roll

    async def release(self) -> None:
        await self._run(lambda db: leases.leave(db, self.node))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _run(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.connect() as db:
                return query(db)

        return await self._loop.run_in_executor(self._thread, run)
