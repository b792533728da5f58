"""Runs what only one node may run: the lobby, the ladders, the tournaments and the runners.

That node is the leader. A server without `--nats` is always its own leader.
"""

import asyncio
import contextlib
import logging
from dataclasses import dataclass

from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted
from duelhall_server.db.database import Database
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.matches.takeover import Takeover
from duelhall_server.rpc.peers import Peers, WrongNodeError, procedure
from duelhall_server.tournaments.director import TournamentDirector

log = logging.getLogger(__name__)


@dataclass(eq=False)
class LeaderServices:
    peers: Peers
    database: Database
    takeover: Takeover
    lobby: Lobby
    ladders: LadderRegistry
    benched: BenchedBots
    director: TournamentDirector
    dispatcher: Dispatcher

    def __post_init__(self) -> None:
        self._tasks = BackgroundTasks()
        self.peers.register(self._acknowledge)

    async def start(self) -> None:
        """Restore the lobby, and start the leader's periodic tasks."""
        lobby = self.lobby
        await self.benched.reload()
        lobby.scheduler.is_active = True
        await self.dispatcher.open()
        await self.director.open()
        await lobby.open()
        pairing = (lobby.queue.pairing, lobby.scheduler.pairing, self.director.directing)
        for task in (self.ladders.recounting, *pairing, *self.dispatcher.tasks):
            self._tasks.start(task.run())

    def start_when_elected(self) -> None:
        self._tasks.start(self._take_over_when_elected())

    async def stop(self) -> None:
        self.dispatcher.close()
        await self._tasks.stop()

    async def _take_over_when_elected(self) -> None:
        await self.peers.is_leader.wait()
        # Stop the clocks: lobby requests wait meanwhile, and hold up the moves sent after them.
        self.database.stalls.stall_after(self, 0)
        while not self.lobby.is_open:
            try:
                await retry_until_accepted(self._wait_for_nodes)
                await retry_until_accepted(self.start)
            except Exception:
                log.exception("this node cannot open the lobby, and will try again")
                await asyncio.sleep(1)
        self.database.stalls.clear(self)
        log.info("this node now keeps the lobby", extra={"event": "hosting"})

    async def _wait_for_nodes(self) -> None:
        """Wait until every node has finished, and announced, the matches the last leader began."""
        peers = self.peers
        while True:
            with contextlib.suppress(WrongNodeError):
                await asyncio.gather(
                    *(peers.call(node, self._acknowledge, peers.node_id) for node in peers.streams)
                )
                return await self._acknowledge(peers.node_id)
            await asyncio.sleep(0.02)

    @procedure("leader.acknowledge")
    async def _acknowledge(self, leader: int) -> None:
        """Accept a new leader, once every match that this node is starting has been stored."""
        if self.peers.leader != leader:
            raise WrongNodeError
        await self.database.write(lambda _: None)  # Queues behind every match being stored.
        await self.takeover.task.run_now()
