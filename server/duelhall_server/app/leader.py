"""Makes this node the host: the one that keeps the lobby, and runs the ladders and tournaments."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass

from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted
from duelhall_server.db.database import Database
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
    bench: BenchedBots
    director: TournamentDirector

    def __post_init__(self) -> None:
        self._tasks = BackgroundTasks()
        self.peers.register(self._acknowledge)

    async def begin(self) -> None:
        lobby = self.lobby
        await self.bench.open()
        lobby.scheduler.is_on_duty = True
        await self.director.open()
        await lobby.open()
        pairing = (lobby.queue.pairing, lobby.scheduler.pairing, self.director.directing)
        for chore in (self.ladders.recounting, *pairing):
            self._tasks.start(chore.run())

    def stand_by(self) -> None:
        self._tasks.start(self._succeed())

    async def stop(self) -> None:
        await self._tasks.stop()

    async def _succeed(self) -> None:
        await self.peers.is_leader.wait()
        # A request to the lobby waits meanwhile, and its socket's moves behind it.
        self.database.stalls.expect(self, 0)
        while not self.lobby.is_open:
            try:
                await retry_until_accepted(self._wait_for_all)
                await retry_until_accepted(self.begin)
            except Exception:
                log.exception("this node cannot open the lobby, and will try again")
                await asyncio.sleep(1)
        self.database.stalls.over(self)
        log.info("this node now keeps the lobby", extra={"event": "hosting"})

    async def _wait_for_all(self) -> None:
        """Until all that the last host set going has come to rest, and is known here."""
        peers = self.peers
        while True:
            with contextlib.suppress(WrongNodeError):
                await asyncio.gather(
                    *(peers.call(node, self._acknowledge, peers.node_id) for node in peers.streams)
                )
                return await self._acknowledge(peers.node_id)
            await asyncio.sleep(0.02)

    @procedure("leader.acknowledge")
    async def _acknowledge(self, host: int) -> None:
        if self.peers.leader != host:
            raise WrongNodeError
        await self.database.write(lambda _: None)  # Behind any match that it is beginning.
        await self.takeover.task.run_now()
