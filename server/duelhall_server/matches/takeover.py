"""Resumes the matches that nobody runs: all of them after a restart, or those of a lost node."""

import asyncio
import logging
from dataclasses import dataclass

from duelhall_protocol import Refusal
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.matches import correspondence_store, match_store, ownership, uptime
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.handler import MatchDependencies
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.rpc.peers import STANDALONE, Peers

log = logging.getLogger(__name__)

# Few enough that the nodes share the work, and each plays on in between.
_BATCH_SIZE = 50


@dataclass(eq=False)
class Takeover:
    """Claims ownerless matches in the database, and hands them to this node's registry."""

    deps: MatchDependencies
    peers: Peers
    directory: MatchDirectory
    matches: MatchRegistry

    def __post_init__(self) -> None:
        self._is_due = False
        self.task = PeriodicTask(self._take_over, interval_s=0.1)
        self.peers.on_leave.append(lambda _: self._schedule())

    async def open(self) -> None:
        """Resume the matches that have no owner as this server starts."""
        if self.peers.node_id == STANDALONE:
            await self.deps.database.write(ownership.take_all)
            for stored in await self.deps.database.read_slow(match_store.load_live):
                await self.matches.resume(stored)
            await self._list_dormant(None)
        else:
            self._schedule()
            await self.task.run_now()
        self.matches.start()

    async def adopt_if_stored(self, listing: RunningMatch) -> bool:
        """Return whether a lost node had stored a new match, and if so schedule a takeover."""
        if not await self.deps.database.read(match_store.load, listing.id):
            return False
        self.directory.add(listing)
        self._schedule()
        return True

    def _schedule(self) -> None:
        self._is_due = True
        # A move in an ownerless match waits, and its socket's other moves wait behind it.
        self.deps.database.stalls.stall_after(self, 0)
        self.task.wake()

    async def _take_over(self) -> None:
        if not self._is_due or self.peers.is_leaving:
            return
        self._is_due = False
        try:
            while await self._take_batch():
                pass
            await self._announce_finished()
        except Refusal:
            self._is_due = True
            raise
        finally:
            self._is_due = self._is_due or bool(self.directory.orphans())
            if not self._is_due:
                self.deps.database.stalls.clear(self)

    async def _take_batch(self) -> bool:
        """Take over and resume some matches. Return whether there were any."""
        database, known = self.deps.database, self.matches.ids()
        # This has all that the node ever took, as an earlier attempt may have failed halfway.
        taken = await database.write(ownership.take_orphans, self.peers.node_id, _BATCH_SIZE)
        if not (new := taken - known):
            return False
        live = new - await self._list_dormant(new)
        for stored in await database.read(match_store.load_many, live):
            await self.matches.resume(stored)
            await asyncio.sleep(0)
        return True

    async def _list_dormant(self, ids: set[str] | None) -> set[str]:
        """List the correspondence matches among `ids`, or all of them. Return their ids."""
        database = self.deps.database
        read = database.read_slow if ids is None else database.read
        if not (found := await read(correspondence_store.load_waiting, ids)):
            return set()
        now = await database.write(uptime.advance)
        for waiting in found:
            self.matches.add_dormant(waiting.setup, waiting.epoch, waiting.due_ms - now)
        return {waiting.setup.id for waiting in found}

    async def _announce_finished(self) -> None:
        """Send the endings that a lost node had stored, and may not have sent."""
        results = await self.deps.database.read(ownership.stored_results, self.directory.orphans())
        for match_id, result in results.items():
            try:
                (await self.matches.find(match_id)).broadcast_locally()
            except Refusal:
                raise
            except Exception:
                log.exception("the last state of match %s cannot be rebuilt", match_id)
            self.directory.remove(match_id, result, is_runner_fault=False)
