"""Reloads what each node keeps in memory, whenever that may differ from the database."""

from collections.abc import Awaitable, Callable

from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.rpc.peers import Peers, procedure


class CacheRefresher:
    """Runs the reload callbacks on every node, after a change or after a write that is in doubt."""

    def __init__(self, peers: Peers, database: Database) -> None:
        self._peers = peers
        self._database = database
        self._doubts_seen = 0
        self._is_stale = False
        self.on_change: list[Callable[[], Awaitable[None]]] = []
        """Run in order by every reload."""

        self.on_doubt: list[Callable[[], Awaitable[None]]] = []
        """Run after those, when nobody knows what has changed."""

        self.task = PeriodicTask(self._reload_if_stale, interval_s=1)
        peers.register(self.reload, self._mark_stale)
        # A lost node may have stored a change without telling the others.
        peers.on_leave.append(lambda _: self._mark_stale())

    async def refresh(self) -> None:
        """Reload on every node. Call it after changing registration, ladders, pools or names."""
        try:
            await self.reload()
            await self._peers.call_others(self.reload)
        except Exception:
            self._mark_stale()
            self._peers.broadcast(self._mark_stale)
            raise

    @procedure("caches.reload")
    async def reload(self) -> None:
        """Reload on this node alone."""
        for callback in self.on_change:
            await callback()

    @procedure("caches.mark_stale")
    def _mark_stale(self) -> None:
        self._is_stale = True

    async def _reload_if_stale(self) -> None:
        # A write that seemed to fail may have been stored.
        doubts = self._database.writer.in_doubt_count
        if doubts == self._doubts_seen and not self._is_stale:
            return
        self._is_stale = False
        try:
            for callback in (*self.on_change, *self.on_doubt):
                await callback()
        except Exception:
            self._mark_stale()
            raise
        if doubts != self._doubts_seen:
            self._doubts_seen = doubts
            self._peers.broadcast(self._mark_stale)
