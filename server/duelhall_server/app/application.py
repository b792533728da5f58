"""Puts the server's parts together."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Iterable

from duelhall_games import Game
from duelhall_server.accounts.decks import DeckService
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.accounts.service import AccountService
from duelhall_server.api.dependencies import Services
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.api.session import SessionServices
from duelhall_server.app.cache_refresher import CacheRefresher
from duelhall_server.app.leader import LeaderServices
from duelhall_server.cluster.shared_limits import SharedLimits
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.presence import Presence
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks, monotonic_ms, retry_until_accepted
from duelhall_server.db.database import Database
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.lobby.queue import Queue
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.handler import MatchDependencies
from duelhall_server.matches.match import Match, MatchTimeouts
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.router import MatchRouter
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.matches.takeover import Takeover
from duelhall_server.rpc.peers import STANDALONE, Peers
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.tournaments.director import TournamentDirector
from duelhall_server.tournaments.report_cache import ReportCache

log = logging.getLogger(__name__)


class Application:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        games: Iterable[Game],
        *,
        peers: Peers | None = None,
        now: Callable[[], int] = monotonic_ms,
        rng: random.Random | None = None,
    ) -> None:
        """`rng` draws seats and random decks. Seeds and ids never come from it."""
        rng = rng or random.SystemRandom()
        self._tasks = tasks = BackgroundTasks()
        self.settings = settings
        self.database = database
        self.peers = peers = peers or Peers()
        self.is_draining = False
        self.limiter = limiter = Limiter(settings)
        self.metrics = Metrics()
        self.catalog = catalog = RulesCatalog(database, games)

        self.connections = connections = ConnectionRegistry(peers.node_id, limiter, self.metrics)
        self.presence = Presence(peers, connections, self.leave)
        self.privacy = Privacy(database, settings.public_viewing)
        self.expiry = expiry = Expiry(database, self.presence, settings)
        self.accounts = AccountService(
            database, catalog, peers, self.presence, connections, limiter, expiry
        )
        self.decks = decks = DeckService(database, catalog, peers, limiter, rng)

        self.directory = directory = MatchDirectory(peers)
        self.spectators = SpectatorBroadcaster(peers, connections, limiter)
        patience = MatchTimeouts(settings.restart_pause_ms, settings.absence_ms)
        room = MatchDependencies(
            database, connections, self.spectators, tasks, patience, database.stalls.playing_ms
        )
        self.matches = matches = MatchRegistry(room, peers, directory, catalog)
        self.match_router = MatchRouter(
            peers, self.presence, directory, matches, self.spectators, tasks
        )
        self._takeover = Takeover(room, peers, directory, matches)
        starter = MatchStarter(peers, connections, directory, matches, self._takeover, limiter, rng)

        parts = (starter, decks, catalog)
        self.challenges = Challenges(*parts, connections, limiter, settings.challenge_ms)
        self.invitations = Invitations(
            database, *parts, limiter, settings.invitation_ms, connections
        )
        self.queue = Queue(database, *parts, now)
        self.ladders = LadderRegistry(database, catalog)
        self.bench = BenchedBots(database, connections, tasks, settings)
        self.scheduler = LadderScheduler(
            database, self.ladders, self.bench, *parts, settings.pairing_ms, now, rng
        )
        self.director = TournamentDirector(
            database, *parts, connections, matches.outages.absence_ms, settings.restart_pause_ms
        )
        self.reports = ReportCache(database)
        ways_in = (self.challenges, self.invitations, self.queue, self.scheduler)
        self.lobby = Lobby(peers, self.presence, *ways_in, *parts)
        self._hosting = LeaderServices(
            peers, database, self._takeover, self.lobby, self.ladders, self.bench, self.director
        )
        kept = (self.ladders, catalog, self.bench, self.accounts, matches, decks, self.privacy)
        self.cache_refresher = CacheRefresher(peers, database, *kept)

        self.metrics.connections.set_function(limiter.sockets.held.total)
        self.metrics.tasks.set_function(lambda: len(asyncio.all_tasks()))
        self.metrics.running.set_function(lambda: len(matches))
        self.metrics.nodes.set_function(lambda: 1 + len(peers.streams))
        self.metrics.hosting.set_function(lambda: self.lobby.is_open)
        matches.on_end.append(self._note_ending)
        private_access = PrivateAccess(self.privacy, self.accounts, directory)
        self.session_services = SessionServices(
            settings=settings,
            limiter=limiter,
            metrics=self.metrics,
            private_access=private_access,
            privacy=self.privacy,
            accounts=self.accounts,
            presence=self.presence,
            matches=matches,
            match_router=self.match_router,
            spectators=self.spectators,
            lobby=self.lobby,
            director=self.director,
            on_close=self.leave,
        )
        self.services = Services(*vars(self).values(), private_access)
        vars(self.services)["application"] = self

    async def open(self, meet: Callable[[], Awaitable[None]] | None = None) -> None:
        """A node gives `meet`, which joins it to the others."""
        await self.catalog.open()
        await self.ladders.open()
        await self.privacy.reload()
        if meet:
            self._tasks.start(SharedLimits(self.peers, self.limiter).telling.run())
            await meet()
            await (
                self.cache_refresher.reread()
            )  # Nobody has told it of a change since it read them.
            self._tasks.start(self._takeover.task.run())
        await self._takeover.open()
        for chore in (self.cache_refresher.task, self.expiry.recording, self.expiry.sweeping):
            self._tasks.start(chore.run())
        if self.peers.node_id == STANDALONE:
            await self._hosting.begin()
        else:
            self._hosting.stand_by()

    async def stop_pairing(self) -> None:
        """Comes before the sockets close, so that no match starts for players who are leaving."""
        await self._hosting.stop()

    async def mend_ratings(self, seconds: float) -> bool:
        """Whether the recount is done by then. It goes on either way."""
        done = asyncio.Event()

        async def recount() -> None:
            await retry_until_accepted(self.ladders.recounting.run_now)
            done.set()

        await asyncio.wait([self._tasks.start(recount())], timeout=seconds)
        return done.is_set()

    async def close(self) -> None:
        """Running matches need nothing more: their logs are whole."""
        await self.stop_pairing()
        self.matches.stop()
        await self._tasks.stop()

    def leave(self, connection: Connection) -> None:
        """Ends all that does not outlive a connection. Calling it twice does no harm."""
        connection.is_stranded |= self.is_draining and connection.node == self.peers.node_id
        self.spectators.forget(connection)
        self.privacy.forget(connection)
        self.presence.depart(connection)
        if account := connection.account:
            self.decks.forget(account.id)
            self.lobby.forget(connection)
            self._tasks.start(
                self.matches.take_attendance(account.id, is_stranded=connection.is_stranded)
            )

    def _note_ending(self, match: Match) -> None:
        assert match.ending
        ended = {
            "match": match.setup.id,
            "game": match.setup.game,
            "reason": match.ending.result.reason,
        }
        self.metrics.finished.labels(ended["game"], ended["reason"]).inc()
        log.debug(
            "match %(match)s ended: %(reason)s", ended, extra={"event": "match_ended", **ended}
        )
