"""Puts the server's parts together."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Iterable

from duelhall_games import Game
from duelhall_server.accounts.accounts import Accounts
from duelhall_server.accounts.decks import Decks
from duelhall_server.accounts.expiry import Expiry
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.background import Tasks, insist, monotonic_ms
from duelhall_server.cluster.peers import ALONE, Peers
from duelhall_server.cluster.presence import Presence
from duelhall_server.cluster.shared_limits import SharedLimits
from duelhall_server.connection import Connection
from duelhall_server.hosting import Hosting
from duelhall_server.ladders.bench import Bench
from duelhall_server.ladders.ladders import Ladders
from duelhall_server.ladders.scheduler import Scheduler
from duelhall_server.limiter import Limiter
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.lobby.queue import Queue
from duelhall_server.matches.dealer import Dealer
from duelhall_server.matches.directory import Directory
from duelhall_server.matches.gallery import Gallery
from duelhall_server.matches.match import Match, Patience
from duelhall_server.matches.table import Room
from duelhall_server.matches.tables import Tables
from duelhall_server.matches.takeover import Takeover
from duelhall_server.matches.usher import Usher
from duelhall_server.metrics import Metrics
from duelhall_server.post import Post
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.settings import Settings
from duelhall_server.storage.database import Database
from duelhall_server.tournaments.director import Director
from duelhall_server.tournaments.reports import Reports
from duelhall_server.upkeep import Upkeep

log = logging.getLogger(__name__)


class Hall:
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
        self._tasks = tasks = Tasks()
        self.settings = settings
        self.database = database
        self.peers = peers = peers or Peers()
        self.is_draining = False
        self.limiter = limiter = Limiter(settings)
        self.metrics = Metrics()
        self.rulebooks = rulebooks = Rulebooks(database, games)

        self.post = post = Post(peers.me, limiter, self.metrics)
        self.presence = Presence(peers, post, self.leave)
        self.privacy = Privacy(database, settings.public_viewing)
        self.expiry = expiry = Expiry(database, self.presence, settings)
        self.accounts = Accounts(database, rulebooks, peers, self.presence, post, limiter, expiry)
        self.decks = decks = Decks(database, rulebooks, peers, limiter, rng)

        self.directory = directory = Directory(peers)
        self.gallery = Gallery(peers, post, limiter)
        patience = Patience(settings.restart_pause_ms, settings.absence_ms)
        room = Room(database, post, self.gallery, tasks, patience, database.stalls.playing_ms)
        self.tables = tables = Tables(room, peers, directory, rulebooks)
        self.usher = Usher(peers, self.presence, directory, tables, self.gallery, tasks)
        self._takeover = Takeover(room, peers, directory, tables)
        dealer = Dealer(peers, post, directory, tables, self._takeover, limiter, rng)

        parts = (dealer, decks, rulebooks)
        self.challenges = Challenges(*parts, post, limiter, settings.challenge_ms)
        self.invitations = Invitations(database, *parts, limiter, settings.invitation_ms, post)
        self.queue = Queue(database, *parts, now)
        self.ladders = Ladders(database, rulebooks)
        self.bench = Bench(database, post, tasks, settings)
        self.scheduler = Scheduler(
            database, self.ladders, self.bench, *parts, settings.pairing_ms, now, rng
        )
        self.director = Director(
            database, *parts, post, tables.outages.absence_ms, settings.restart_pause_ms
        )
        self.reports = Reports(database)
        ways_in = (self.challenges, self.invitations, self.queue, self.scheduler)
        self.lobby = Lobby(peers, self.presence, *ways_in, *parts)
        self._hosting = Hosting(
            peers, database, self._takeover, self.lobby, self.ladders, self.bench, self.director
        )
        kept = (self.ladders, rulebooks, self.bench, self.accounts, tables, decks, self.privacy)
        self.upkeep = Upkeep(peers, database, *kept)

        self.metrics.connections.set_function(limiter.sockets.held.total)
        self.metrics.tasks.set_function(lambda: len(asyncio.all_tasks()))
        self.metrics.running.set_function(lambda: len(tables))
        self.metrics.nodes.set_function(lambda: 1 + len(peers.lines))
        self.metrics.hosting.set_function(lambda: self.lobby.is_open)
        tables.on_end.append(self._note_ending)

    async def open(self, meet: Callable[[], Awaitable[None]] | None = None) -> None:
        """A node gives `meet`, which joins it to the others."""
        await self.rulebooks.open()
        await self.ladders.open()
        await self.privacy.reload()
        if meet:
            self._tasks.start(SharedLimits(self.peers, self.limiter).telling.run())
            await meet()
            await self.upkeep.reread()  # Nobody has told it of a change since it read them.
            self._tasks.start(self._takeover.chore.run())
        await self._takeover.open()
        for chore in (self.upkeep.chore, self.expiry.recording, self.expiry.sweeping):
            self._tasks.start(chore.run())
        if self.peers.me == ALONE:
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
            await insist(self.ladders.recounting.run_now)
            done.set()

        await asyncio.wait([self._tasks.start(recount())], timeout=seconds)
        return done.is_set()

    async def close(self) -> None:
        """Running matches need nothing more: their logs are whole."""
        await self.stop_pairing()
        self.tables.stop()
        await self._tasks.stop()

    def leave(self, connection: Connection) -> None:
        """Ends all that does not outlive a connection. Calling it twice does no harm."""
        connection.is_stranded |= self.is_draining and connection.node == self.peers.me
        self.gallery.forget(connection)
        self.privacy.forget(connection)
        self.presence.depart(connection)
        if account := connection.account:
            self.decks.forget(account.id)
            self.lobby.forget(connection)
            self._tasks.start(
                self.tables.take_attendance(account.id, is_stranded=connection.is_stranded)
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
