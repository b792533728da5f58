"""Creates the server's services, gives each what it uses, and starts and stops them."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Iterable

from duelhall_games import Game
from duelhall_server.accounts.bots import BotService
from duelhall_server.accounts.decks import DeckService
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.accounts.service import AccountService
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.admin.accounts import AccountAdmin
from duelhall_server.admin.hosting import HostingAdmin
from duelhall_server.admin.ladders import LadderAdmin
from duelhall_server.admin.matches import MatchAdmin
from duelhall_server.admin.personal_data import PersonalData
from duelhall_server.admin.pools import PoolAdmin
from duelhall_server.admin.rosters import RosterAdmin
from duelhall_server.admin.tournaments import TournamentAdmin
from duelhall_server.api.dependencies import Services
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.api.session import SessionServices
from duelhall_server.app.leader import LeaderServices
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.presence import Presence
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.ids import SECURE_RANDOM
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks, monotonic_ms
from duelhall_server.db.database import Database
from duelhall_server.history.service import HistoryService
from duelhall_server.hosting import freezes
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.personal_data import HostedData
from duelhall_server.hosting.runners import RunnerService
from duelhall_server.hosting.service import HostingService
from duelhall_server.hosting.sign_ins import BotSignIns
from duelhall_server.hosting.uploads import UploadService
from duelhall_server.ladders.back_pressure import BackPressure
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.ladders.service import LadderService
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.correspondence import CorrespondenceOffers
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.lobby.offer_starter import OfferStarter
from duelhall_server.lobby.overview import LobbyOverview
from duelhall_server.lobby.play_on import PlayOnService
from duelhall_server.lobby.queue import Queue
from duelhall_server.lobby.rematches import Rematches
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.handler import MatchDependencies
from duelhall_server.matches.match import Match, MatchTimeouts
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.router import MatchRouter
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.matches.takeover import Takeover
from duelhall_server.reviews.hints import HintService
from duelhall_server.reviews.judge import Judge
from duelhall_server.reviews.queue import ReviewQueue
from duelhall_server.reviews.service import ReviewService
from duelhall_server.rpc.caches import CacheRefresher
from duelhall_server.rpc.peers import Peers
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.tournaments.director import TournamentDirector
from duelhall_server.tournaments.service import TournamentService

log = logging.getLogger(__name__)


class Application:
    """Every service of one server. It is built in the order of the layers, from the lowest up."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        games: Iterable[Game],
        *,
        peers: Peers | None = None,
        now: Callable[[], int] = monotonic_ms,
        rng: random.Random | None = None,
        judge: Judge | None = None,
    ) -> None:
        """`rng` draws seats and random decks. Seeds and ids never come from it."""
        self.settings = settings
        self.database = database
        self.peers = peers or Peers()
        self.limiter = Limiter(settings)
        self.metrics = Metrics()
        self.is_draining = False
        self._tasks = BackgroundTasks()
        self._rng = rng or SECURE_RANDOM

        self.caches = CacheRefresher(self.peers, database)
        self.connections = ConnectionRegistry(self.peers.node_id, self.limiter, self.metrics)
        self.presence = Presence(self.peers, self.connections, self.leave)
        self.catalog = RulesCatalog(database, games)
        self._create_accounts()
        self._create_matches()
        self._create_matchmaking(now)
        self._create_reviews(judge)
        self.services = self._create_api_services()
        self._register_callbacks()

    def _create_accounts(self) -> None:
        database, catalog, limiter = self.database, self.catalog, self.limiter
        self.privacy = Privacy(database, self.settings.public_viewing)
        self.expiry = Expiry(database, self.presence, self.settings)
        self.disconnector = Disconnector(database, self.peers, self.presence, self.connections)
        self.accounts = AccountService(
            database, catalog, limiter, self.expiry, self.disconnector, self.caches
        )
        self.decks = DeckService(database, catalog, self.peers, limiter, self._rng)

    def _create_matches(self) -> None:
        database, peers, connections = self.database, self.peers, self.connections
        self.directory = directory = MatchDirectory(peers)
        self.spectators = spectators = SpectatorBroadcaster(peers, connections, self.limiter)
        timeouts = MatchTimeouts(self.settings.restart_pause_ms, self.settings.absence_ms)
        shared = MatchDependencies(
            database, connections, spectators, self._tasks, timeouts, database.stalls.play_time_ms
        )
        # A dead runner's bots move when its lease lapses, and then need time to connect.
        runner_grace_ms = self.settings.runner_lease_ms * 4 // 3
        self.matches = matches = MatchRegistry(
            shared, peers, directory, self.catalog, runner_grace_ms
        )
        self.match_router = MatchRouter(
            peers, self.presence, directory, matches, spectators, self._tasks
        )
        self._takeover = Takeover(shared, peers, directory, matches)
        self._starter = MatchStarter(
            peers, connections, directory, matches, self._takeover, self.limiter, self._rng
        )

    def _create_matchmaking(self, now: Callable[[], int]) -> None:
        """Create the ladders, the tournaments and the lobby, which all start matches."""
        database, connections, settings = self.database, self.connections, self.settings
        starting = (self._starter, self.decks, self.catalog)
        self.ladders = LadderRegistry(database, self.catalog, self._tasks)
        self.benched = BenchedBots(database, connections, self._tasks, settings)
        back_pressure = BackPressure(self.directory, self.metrics, settings.ladder_delay_ms, now)
        self.scheduler = LadderScheduler(
            *(database, self.ladders, self.benched, back_pressure, *starting),
            *(settings.pairing_ms, now, self._rng),
        )
        absence_ms = self.matches.outages.absence_time_ms
        self.director = TournamentDirector(
            *(database, *starting, connections, absence_ms, settings.restart_pause_ms),
            hosted_absence_ms=settings.absence_ms,
            frozen_label=lambda terms, bot: database.read(freezes.label_for_tournament, terms, bot),
        )
        self.packages = PackageStorage(database)
        self.dispatcher = Dispatcher(
            *(database, self.peers, self._starter, self.disconnector, self.packages),
            *(settings, self.metrics, absence_ms),
        )
        self._create_lobby(now)
        self._leader = LeaderServices(
            self.peers,
            database,
            self._takeover,
            self.lobby,
            self.ladders,
            self.benched,
            self.director,
            self.dispatcher,
        )

    def _create_lobby(self, now: Callable[[], int]) -> None:
        database, settings, catalog = self.database, self.settings, self.catalog
        starter, decks, ladders = self._starter, self.decks, self.ladders
        offer_starter = OfferStarter(database, starter, ladders)
        shared = (decks, catalog, ladders, self.connections, self.limiter)
        challenges = Challenges(offer_starter, starter, *shared, settings.challenge_ms)
        correspondence = CorrespondenceOffers(
            database, offer_starter, starter, *shared, self.privacy
        )
        self.invitations = Invitations(
            database, offer_starter, correspondence, *shared, settings.invitation_ms
        )
        self.queue = Queue(database, offer_starter, starter, decks, catalog, ladders, now)
        rematches = Rematches(database, catalog, challenges, correspondence)
        play_on = PlayOnService(database, catalog, self.connections, self.limiter, challenges)
        self.lobby = Lobby(
            *(self.peers, self.presence, challenges, correspondence, rematches, play_on),
            *(self.invitations, self.queue, self.scheduler, starter, decks, catalog),
        )

    def _create_reviews(self, judge: Judge | None) -> None:
        database, catalog, limiter = self.database, self.catalog, self.limiter
        queue = ReviewQueue(
            database, catalog, self.peers, limiter, self._tasks, judge, self.settings.review_ms
        )
        self._reviews = ReviewService(database, queue, limiter)
        self._hints = HintService(database, catalog, limiter, judge, self.settings.hint_ms)

    def _create_api_services(self) -> Services:
        """Return all that a route can ask for with `Inject`."""
        database, catalog, limiter, peers = self.database, self.catalog, self.limiter, self.peers
        accounts, connections, disconnector = self.accounts, self.connections, self.disconnector
        ladders, scheduler, benched = self.ladders, self.scheduler, self.benched
        router, lobby, director, caches = self.match_router, self.lobby, self.director, self.caches
        bots = BotService(
            database, catalog, limiter, accounts, connections, disconnector, caches, benched.get
        )
        settings, packages, dispatcher = self.settings, self.packages, self.dispatcher
        hosted_data = HostedData(database, packages, dispatcher)
        private_access = PrivateAccess(self.privacy, accounts, self.directory)
        self.session_services = SessionServices(
            settings=self.settings,
            limiter=limiter,
            metrics=self.metrics,
            private_access=private_access,
            privacy=self.privacy,
            accounts=accounts,
            bot_sign_ins=BotSignIns(database),
            presence=self.presence,
            matches=self.matches,
            match_router=router,
            spectators=self.spectators,
            lobby=lobby,
            director=director,
            hints=self._hints,
            on_close=self.leave,
        )
        return Services(
            *(self.settings, database, limiter, self.metrics, peers, catalog, self.privacy),
            *(accounts, bots, self.decks, lobby, self.invitations, ladders),
            *(private_access, self.session_services),
            LadderService(database, ladders, scheduler, benched, limiter),
            TournamentService(database),
            LobbyOverview(
                peers,
                connections,
                self.directory,
                router,
                lobby,
                catalog,
                database,
                ladders,
                self.privacy,
            ),
            router,
            HistoryService(database, catalog, ladders, limiter),
            self._reviews,
            PersonalData(
                *(database, accounts, bots, disconnector, router, lobby, caches),
                *(hosted_data, self._reviews),
            ),
            UploadService(database, settings, limiter, bots, ladders, packages, dispatcher),
            HostingService(
                *(database, settings, limiter, bots, ladders, scheduler, packages, dispatcher)
            ),
            RunnerService(database, limiter, packages),
            dispatcher,
            HostingAdmin(database, ladders, packages, dispatcher),
            AccountAdmin(database, disconnector, router, lobby, benched, scheduler),
            LadderAdmin(catalog, ladders, scheduler, caches),
            MatchAdmin(database, peers, self.matches, router, ladders, director),
            PoolAdmin(database, catalog, caches),
            RosterAdmin(database, ladders, scheduler, caches),
            TournamentAdmin(database, peers, catalog, self.matches, ladders, director),
        )

    def _register_callbacks(self) -> None:
        async def forget_finished_matches() -> None:
            self.matches.forget_finished()

        async def forget_selected_decks() -> None:
            self.decks.forget()

        # Ladders first, as they are read through the writer, which settles every write in doubt.
        reloads = (self.ladders.reload, self.privacy.reload, self.catalog.reload)
        self.caches.on_change += [*reloads, forget_finished_matches]
        self.caches.on_doubt += [
            self.benched.reload,
            self.disconnector.close_revoked,
            forget_selected_decks,
            self.dispatcher.mark_stale,
        ]
        self.matches.on_end.append(self._record_ending)
        self.metrics.connections.set_function(self.limiter.sockets.held.total)
        self.metrics.tasks.set_function(lambda: len(asyncio.all_tasks()))
        self.metrics.running.set_function(lambda: len(self.matches))
        self.metrics.nodes.set_function(lambda: 1 + len(self.peers.streams))
        self.metrics.hosting.set_function(lambda: self.lobby.is_open)

    async def open(self, join_cluster: Callable[[], Awaitable[None]] | None = None) -> None:
        """Load what is stored, resume the running matches, and start the background tasks."""
        await self.catalog.open()
        await self.ladders.open()
        await self.privacy.reload()
        if join_cluster:
            await join_cluster()
            await self.caches.reload()  # This node heard of no change before it joined.
            self._tasks.start(self._takeover.task.run())
        await self._takeover.open()
        for task in (self.caches.task, self.expiry.recording, self.expiry.sweeping):
            self._tasks.start(task.run())
        if join_cluster:
            self._leader.start_when_elected()
        else:
            await self._leader.start()

    async def stop_pairing(self) -> None:
        """Start no more matches. Call it before the sockets close."""
        await self._leader.stop()

    async def close(self) -> None:
        """Stop all work. Running matches need no saving, as every move is stored already."""
        await self.stop_pairing()
        self.matches.stop()
        await self._tasks.stop()

    def leave(self, connection: Connection) -> None:
        """Tell every service that a connection has closed. Calling it twice does no harm."""
        connection.is_lost_with_node |= self.is_draining and connection.node == self.peers.node_id
        self.spectators.forget(connection)
        self.privacy.forget(connection)
        self.presence.remove(connection)
        if account := connection.account:
            self.decks.forget(account.id)
            self.lobby.forget(connection)
            self._tasks.start(
                self.matches.update_presence(
                    account.id, is_lost_with_node=connection.is_lost_with_node
                )
            )

    def _record_ending(self, match: Match) -> None:
        assert match.ending
        ended = {
            "match": match.setup.id,
            "game": match.setup.game,
            "reason": match.ending.result.reason,
        }
        self.metrics.finished.labels(ended["game"], ended["reason"]).inc()
        self.metrics.runner_aborts.inc(match.ending.is_runner_fault)
        log.debug(
            "match %(match)s ended: %(reason)s", ended, extra={"event": "match_ended", **ended}
        )
