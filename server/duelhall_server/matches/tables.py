"""All running matches: starts them, resumes them after a restart, and routes to them."""

import asyncio
import logging
import random
import reprlib
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, commitment
from duelhall_protocol.messages import Clock, Options
from duelhall_server.background import Tasks, insist
from duelhall_server.ids import new_id
from duelhall_server.index import Index
from duelhall_server.limiter import Limiter
from duelhall_server.matches.log import ABORTED, Addition, Ending, Player, Setup
from duelhall_server.matches.match import Match, Patience
from duelhall_server.matches.replay import replay
from duelhall_server.matches.table import Room, Table
from duelhall_server.post import Post
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.storage import logs
from duelhall_server.storage.database import Database
from duelhall_server.storage.errors import InDoubt

log = logging.getLogger(__name__)

# Late moves and watches would otherwise each replay a whole match.
_FINISHED_KEPT = 128


class Tables:
    def __init__(
        self,
        database: Database,
        rulebooks: Rulebooks,
        post: Post,
        limiter: Limiter,
        tasks: Tasks,
        patience: Patience,
        now: Callable[[], int],
        rng: random.Random,
    ) -> None:
        self._room = Room(database, post, tasks, patience, now, self._clear)
        self._rulebooks = rulebooks
        self._limiter = limiter
        self._rng = rng
        self._running: dict[str, Table] = {}
        self._finished: dict[str, Match] = {}
        self._by_account: Index[int, Table] = Index()
        self._starting: Counter[int] = Counter()
        self.on_end: list[Callable[[Match], None]] = []

    async def start(
        self,
        game: Game,
        options: Options,
        players: Sequence[Player],
        clock: Clock | None,
        *,
        ladder: str | None = None,
        challenge: str | None = None,
        tournament: str | None = None,
        askers: Sequence[Player] | None = None,
        seated: bool = False,
    ) -> str:
        """Deals, commits, and sends everyone the first state. Returns the id.

        Seats are drawn, unless the players come `seated`.

        Only `askers`, by default all, are held to the limit on matches. If accepting counted,
        one stranger could fill a bot with matches and shut everyone else out.
        """
        for player in players if askers is None else askers:
            self.check_room(player.account_id)
        by_seat = list(players)
        if not seated:
            self._rng.shuffle(by_seat)
        match_id, seed = new_id(), secrets.token_hex(32)
        promise = commitment(seed, match_id, game.rules_hash, options)
        setup = Setup(
            match_id,
            game.id,
            game.rules_hash,
            options,
            tuple(by_seat),
            seed,
            promise,
            clock,
            ladder,
            challenge,
            tournament,
        )
        match = Match.deal(game, setup)
        match.play.showing()  # If the rules crash on this deal, nothing is stored.
        places = Counter(player.account_id for player in players)
        self._starting += places
        database = self._room.database
        try:
            await database.write_among(logs.begin, setup)
        except InDoubt:
            self._room.tasks.start(insist(lambda: database.write(logs.withdraw, match_id)))
            raise
        finally:
            self._starting -= places
        self._seat(match.started(self._room.now()))
        return match_id

    async def resume(self) -> None:
        await self._room.database.write(logs.take_over)
        for stored in await self._room.database.study(logs.running):
            try:
                match = replay(await self._rulebooks.by_hash(stored.setup.rules), stored)
            except Refusal:
                raise
            except Exception:
                log.exception("match %s cannot be rebuilt, and is aborted", stored.setup.id)
                ending = Ending(ABORTED, len(stored.moves), None)
                await self._room.database.write_among(
                    logs.append, Addition(stored.setup.id, stored.epoch, None, ending)
                )
            else:
                self._seat(match.paused(self._room.now()))

    def stop(self) -> None:
        for table in self._running.values():
            table.stop()

    async def find(self, match_id: str) -> Table:
        """A finished match gets a table too, so that it answers just as a running one would."""
        if table := self._running.get(match_id):
            return table
        if match_id not in self._finished:
            stored = await self._room.database.read(logs.load, match_id)
            if not stored or not stored.ending:
                raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
            game = await self._rulebooks.by_hash(stored.setup.rules)
            self._remember(await asyncio.to_thread(replay, game, stored))
        return Table(self._room, self._finished[match_id])

    def __len__(self) -> int:
        return len(self._running)

    def running(self, match_id: str) -> Table | None:
        return self._running.get(match_id)

    def is_at_hand(self, match_id: str) -> bool:
        """Whether `find` can do without the database."""
        return match_id in self._running or match_id in self._finished

    def is_running(self, match_id: str) -> bool:
        return match_id in self._running

    async def resign_all(self, account_id: int) -> None:
        """For an account that cannot come back, so that its opponents need not wait."""
        for table in self.of(account_id):
            seat = table.match.setup.seat_of(account_id)
            assert seat is not None
            try:
                await table.resign(seat)
            except Refusal as refusal:
                if refusal.code != Code.MATCH_OVER:
                    raise

    def forget_finished(self) -> None:
        """After what is stored of any has changed."""
        self._finished.clear()

    def of(self, account_id: int) -> list[Table]:
        return self._by_account[account_id]

    def newest_first(self) -> Iterator[Match]:
        return (table.match for table in reversed(self._running.values()))

    def has_room(self, account_id: int) -> bool:
        return self._limiter.matches.has_room(self._held(account_id))

    def check_room(self, account_id: int) -> None:
        self._limiter.matches.check(self._held(account_id))

    async def take_attendance(self, account_id: int) -> None:
        for table in self.of(account_id):
            await table.take_attendance()

    def _held(self, account_id: int) -> int:
        return len(self.of(account_id)) + self._starting[account_id]

    def _remember(self, finished: Match) -> None:
        self._finished[finished.setup.id] = finished
        if len(self._finished) > _FINISHED_KEPT:
            del self._finished[next(iter(self._finished))]

    def _seat(self, match: Match) -> None:
        table = self._running[match.setup.id] = Table(self._room, match)
        for player in match.setup.players:
            self._by_account.add(player.account_id, table)
        table.open()

    def _clear(self, table: Table) -> None:
        setup = table.match.setup
        del self._running[setup.id]
        self._remember(table.match)
        for player in setup.players:
            self._by_account.discard(player.account_id, table)
        for notify in self.on_end:
            notify(table.match)
