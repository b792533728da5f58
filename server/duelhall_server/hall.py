"""Puts the server's parts together."""

import asyncio
import logging
import random
from collections.abc import Callable, Iterable

from duelhall_games import Game
from duelhall_server.accounts.accounts import Accounts
from duelhall_server.accounts.decks import Decks
from duelhall_server.background import Chore, Tasks, insist, monotonic_ms
from duelhall_server.connection import Connection
from duelhall_server.ladders.bench import Bench
from duelhall_server.ladders.ladders import Ladders
from duelhall_server.ladders.scheduler import Scheduler
from duelhall_server.limiter import Limiter
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.queue import Queue
from duelhall_server.matches.match import Match, Patience
from duelhall_server.matches.tables import Tables
from duelhall_server.metrics import Metrics
from duelhall_server.post import Post
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.settings import Settings
from duelhall_server.storage.database import Database
from duelhall_server.tournaments.director import Director
from duelhall_server.tournaments.reports import Reports

log = logging.getLogger(__name__)


class Hall:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        games: Iterable[Game],
        *,
        now: Callable[[], int] = monotonic_ms,
        rng: random.Random | None = None,
    ) -> None:
        """`rng` draws seats and random decks. Seeds and ids never come from it."""
        rng = rng or random.SystemRandom()
        self._tasks = Tasks()
        self._pairing = Tasks()
        self._doubts_settled = 0
        self.settings = settings
        self.database = database
        self.limiter = Limiter(settings)
        self.metrics = Metrics()
        self.post = Post(self.limiter, self.metrics)
        self.rulebooks = Rulebooks(database, games)
        self.accounts = Accounts(database, self.rulebooks, self.post, self.limiter)
        self.decks = Decks(database, self.rulebooks, self.limiter, rng)
        patience = Patience(settings.restart_pause_ms, settings.absence_ms)

        def playing_time() -> int:
            # While one move hangs, its socket's moves in other matches wait unread.
            return now() - database.stalled_ms()

        self.tables = Tables(
            database,
            self.rulebooks,
            self.post,
            self.limiter,
            self._tasks,
            patience,
            playing_time,
            rng,
        )
        self.challenges = Challenges(
            self.tables, self.decks, self.rulebooks, self.post, self.limiter, settings.challenge_ms
        )
        self.invitations = Invitations(
            database, self.tables, self.decks, self.rulebooks, self.limiter, settings.invitation_ms
        )
        self.queue = Queue(database, self.tables, self.decks, self.rulebooks, now)
        self.ladders = Ladders(database, self.rulebooks)
        self.bench = Bench(database, self.post, self._tasks, settings)
        parts = (self.tables, self.decks, self.rulebooks)
        self.scheduler = Scheduler(
            database, self.ladders, self.bench, *parts, settings.pairing_ms, now, rng
        )
        self.director = Director(database, *parts, self.post, now)
        self.reports = Reports(database)
        self.metrics.connections.set_function(self.limiter.sockets.held.total)
        self.metrics.tasks.set_function(lambda: len(asyncio.all_tasks()))
        self.metrics.running.set_function(lambda: len(self.tables))
        self.tables.on_end.append(self._note_ending)

    async def open(self) -> None:
        await self.rulebooks.open()
        await self.ladders.open()
        await self.bench.open()
        await self.tables.resume()
        await self.director.open()
        self._tasks.start(self.ladders.recounting.run())
        self._tasks.start(Chore(self._settle_doubts, seconds=1).run())
        for chore in (self.queue.pairing, self.scheduler.pairing, self.director.directing):
            self._pairing.start(chore.run())

    async def stop_pairing(self) -> None:
        """Comes before the sockets close, so that no match starts for players who are leaving."""
        await self._pairing.stop()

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
        self.post.detach(connection)
        if connection.account:
            self.decks.forget(connection.account.id)
            self.challenges.forget(connection)
            self.invitations.forget(connection)
            self.queue.forget(connection)
            self.scheduler.forget(connection)
            self._tasks.start(self.tables.take_attendance(connection.account.id))

    async def _settle_doubts(self) -> None:
        """Rereads what is kept in memory, which a write that seemed to fail may have changed."""
        doubts = self.database.doubts
        if doubts != self._doubts_settled:
            await self.ladders.reload()  # First, as it is a write, after which no doubt is left.
            await self.rulebooks.reload()
            await self.bench.open()
            await self.accounts.close_revoked()
            self.tables.forget_finished()
            self.decks.forget()
            self._doubts_settled = doubts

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
