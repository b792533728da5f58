"""Goes on with the matches that nobody runs: all of them after a restart, or a lost node's."""

import asyncio
import logging

from duelhall_protocol import Refusal
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.matches import match_store, ownership
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.handler import MatchDependencies
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.rpc.peers import STANDALONE, Peers

log = logging.getLogger(__name__)

# Few enough that the nodes share the work, and each plays on in between.
_AT_ONCE = 50


class Takeover:
    def __init__(
        self,
        room: MatchDependencies,
        peers: Peers,
        directory: MatchDirectory,
        matches: MatchRegistry,
    ) -> None:
        self._room = room
        self._peers = peers
        self._directory = directory
        self._matches = matches
        self._is_due = False
        self.task = PeriodicTask(self._take_over, seconds=0.1)
        peers.on_leave.append(lambda _: self._make_due())

    async def open(self) -> None:
        if self._peers.node_id == STANDALONE:
            await self._room.database.write(ownership.take_all)
            for stored in await self._room.database.read_slow(match_store.load_running):
                await self._matches.resume(stored)
        else:
            self._make_due()
            await self.task.run_now()
        self._matches.start()

    async def expect(self, listing: RunningMatch) -> bool:
        """Whether a node had stored that match before it went."""
        if not await self._room.database.read(match_store.load, listing.id):
            return False
        self._directory.enter(listing)
        self._make_due()
        return True

    def _make_due(self) -> None:
        self._is_due = True
        # A move in an orphan waits, and its socket's moves in other matches wait behind it.
        self._room.database.stalls.expect(self, 0)
        self.task.wake()

    async def _take_over(self) -> None:
        if not self._is_due or self._peers.is_leaving:
            return
        self._is_due = False
        try:
            while await self._take_some():
                pass
            await self._close_finished()
        except Refusal:
            self._is_due = True
            raise
        finally:
            self._is_due = self._is_due or bool(self._directory.orphans())
            if not self._is_due:
                self._room.database.stalls.over(self)

    async def _take_some(self) -> bool:
        database, known = self._room.database, self._matches.ids()
        # All that it has ever taken, as an earlier try may have failed half way.
        taken = await database.write(ownership.take_orphans, self._peers.node_id, _AT_ONCE)
        if not (new := taken - known):
            return False
        for stored in await database.read(match_store.load_all, new):
            await self._matches.resume(stored)
            await asyncio.sleep(0)
        return True

    async def _close_finished(self) -> None:
        """A node that stored an ending may have gone before it had told anyone."""
        room = self._room
        results = await room.database.read(ownership.results, self._directory.orphans())
        for match_id, result in results.items():
            try:
                (await self._matches.find(match_id)).announce_here()
            except Refusal:
                raise
            except Exception:
                log.exception("the last state of match %s cannot be rebuilt", match_id)
            self._directory.strike(match_id, result)
