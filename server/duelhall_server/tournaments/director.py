"""Starts tournaments on time, and their games as the players come free."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import RANDOM_DECK, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.tasks import PeriodicTask, apart
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders.backoff import Backoff
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.log import Player
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.pairing import Absent, Fixture, Pairing
from duelhall_server.tournaments.state import TournamentState
from duelhall_server.tournaments.tournament import Tournament

log = logging.getLogger(__name__)

# The director runs several times a second, so a longer gap means that the server was out of reach.
_OUTAGE = timedelta(seconds=5)


class TournamentDirector:
    def __init__(
        self,
        database: Database,
        starter: MatchStarter,
        decks: DeckService,
        catalog: RulesCatalog,
        connections: ConnectionRegistry,
        now: Callable[[], int],
        grace_ms: int,
    ) -> None:
        """`grace_ms` is how long check-in stays open, at least, after a restart or an outage."""
        self._database = database
        self._starter = starter
        self._decks = decks
        self._catalog = catalog
        self._connections = connections
        self._now = now
        self._grace = timedelta(milliseconds=grace_ms)
        self._backoff = Backoff("tournament", database, now)
        self._last_ran: datetime | None = None
        self._upcoming: list[Tournament] = []
        self._running: dict[str, TournamentState] = {}
        self._lock = asyncio.Lock()
        self._unsure = False
        self.directing = PeriodicTask(self._direct, seconds=0.25)
        starter.directory.on_end.append(
            lambda listing, _: self.directing.wake() if listing.tournament else None
        )

    async def open(self) -> None:
        async with self._in_step():  # The first use reads the tournaments.
            self.directing.wake()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """No game begins while the block changes what is stored."""
        async with self._in_step():
            yield
            await self._reload()
            self.directing.wake()

    @asynccontextmanager
    async def voiding(self, name: str, match_id: str) -> AsyncIterator[None]:
        """Has the game that the block voids played again, if there is still time."""
        async with self._in_step():
            running = self._running.get(name) or await self._database.read(
                TournamentState.load, name
            )
            fixture, is_over = running.by_match[match_id], name not in self._running
            if running.draw.decisive and (is_over or running.draw.rests_on(fixture)):
                message = f"the bracket of {name} has gone on from this result, so it stands"
                raise Refusal(Code.FORBIDDEN, message)
            yield
            fixture.outcome = "void"
            running.draw.reopen(fixture)

    async def check_in(self, connection: Connection, request: requests.CheckIn) -> None:
        """It outlives the connection, as the deck is stored."""
        account = require_account(connection)
        tournament = await self._database.read(tournament_store.get, request.tournament)
        early = (tournament.check_in_at - utc_now()).total_seconds()
        if early > 0 and tournament.status == "upcoming":
            message = (
                f"check-in for {tournament.name} opens at {format_time(tournament.check_in_at)}"
            )
            raise Refusal(Code.FORBIDDEN, message, math.ceil(early * 1000))
        game = self._catalog.current(tournament.game)
        next_deck = await self._decks.supplier(account, game, request.deck)
        deck = RANDOM_DECK if request.deck == RANDOM_DECK else next_deck(game)
        await self._database.write(tournament_store.check_in, tournament.name, account, deck)

    async def check_out(self, connection: Connection, name: str) -> None:
        await self._database.write(tournament_store.check_out, name, require_account(connection))

    @asynccontextmanager
    async def _in_step(self) -> AsyncIterator[None]:
        """Takes the lock. If storage failed a block, which may have been half done, it rereads."""
        async with self._lock:
            try:
                if self._unsure:
                    await self._reread()
                await self._allow_for_outage()
                yield
            except Refusal as refusal:
                self._unsure |= refusal.code == Code.UNAVAILABLE
                raise

    async def _reread(self) -> None:
        # Through the writer, which sees how every earlier write came out.
        every = await self._database.write(tournament_store.list_all)
        known, self._running = self._running, {}
        for each in every:
            if each.status == "finished" and each.name in known:
                self._announce_end(known[each.name])
        await self._reload()
        self._unsure, self._last_ran = False, None

    async def _allow_for_outage(self) -> None:
        """After an outage, postpones each start that would leave players no time to check in."""
        if any(each.starts_at <= utc_now() for each in self._upcoming):
            await self._reload()  # If the database hangs, the wait shows as a gap below.
        now = utc_now()
        if self._last_ran is None or now - self._last_ran > _OUTAGE:
            await self._reload()
            for each in self._upcoming:
                starts_at = now + min(self._grace, each.starts_at - each.check_in_at)
                if each.starts_at < starts_at:
                    await self._database.write(tournament_store.postpone, each.name, starts_at)
                    await self._reload()
        self._last_ran = now

    async def _reload(self) -> None:
        every = await self._database.read(tournament_store.list_all)
        self._upcoming = [each for each in every if each.status == "upcoming"]
        self._running = {
            each.name: self._running.get(each.name)
            or await self._database.read(TournamentState.load, each.name)
            for each in every
            if each.status == "running" and each.game in self._catalog.games
        }

    async def _direct(self) -> None:
        async with self._in_step():
            for name in [each.name for each in self._upcoming if each.starts_at <= utc_now()]:
                await self._database.write(tournament_store.start, name)
                log.info("the tournament %s starts", name, extra={"event": "tournament_started"})
                await self._reload()
            for running in list(self._running.values()):
                with apart(f"the tournament {running.terms.name}"):
                    await self._advance(running)
            for name, trouble in await self._backoff.report():
                notice = Notice(type="notice", code="waiting", message=trouble)
                for account_id in self._running[name].players if name in self._running else ():
                    self._connections.deliver(account_id, notice)

    async def _advance(self, running: TournamentState) -> None:
        for fixture in list(running.playing):
            if fixture.match and fixture.match not in self._starter.directory:
                fixture.outcome = await self._database.read(
                    tournament_store.outcome_of, fixture.match
                )
                if fixture.is_running:  # Its start was in doubt, and is being taken back.
                    self._unsure = True
                    return
                running.playing.remove(fixture)
        gone = running.take_attendance(set(filter(self._ready, running.players)), self._now())
        if not (due := running.draw.due()):
            await self._finish(running)
        elif self._backoff.may_start(running.terms.name):
            await self._hold_all(running, due, gone)

    async def _hold_all(self, running: TournamentState, due: list[Pairing], gone: set[int]) -> None:
        """Holds the next game of each pairing that has room. It backs off if all of them fail."""
        name, playing, failure = running.terms.name, len(running.playing), None
        for pairing in due:
            if running.has_room_for(pairing.players):
                try:
                    await self._hold(running, pairing.next_seats, gone)
                except Refusal:
                    raise
                except Exception as problem:  # A bug in the rules, which may spare other decks.
                    failure = problem
        if failure:
            log.error("the tournament %s cannot start a match", name, exc_info=failure)
        if len(running.playing) > playing:
            self._backoff.note(name, failed=False)
        elif failure:
            self._backoff.note(name, failed=True)

    async def _hold(self, running: TournamentState, seats: tuple[int, int], gone: set[int]) -> None:
        """Starts a game, or has it forfeited, or leaves it to wait for a player."""
        terms, game = running.terms, self._catalog.current(running.terms.game)
        first, second = [await self._player(game, running.players[player]) for player in seats]
        if first and second:
            match_id = await self._starter.start(
                *(game, dict(game.options(terms.options)), [first, second], terms.clock),
                tournament=terms.name,
                askers=(),
                seated=True,
            )
            running.add(Fixture(*seats, match=match_id))
        elif (first or seats[0] in gone) and (second or seats[1] in gone):
            absent: Absent = "second" if first else "first" if second else "both"
            fixture = Fixture(*seats, absent=absent)
            await self._database.write(tournament_store.forfeit, terms.name, fixture)
            running.add(fixture)
            self.directing.wake()

    def _ready(self, account_id: int) -> Connection | None:
        """The player's connection, unless it is a bot that is only finishing its matches."""
        connection = self._connections.newest_of(account_id)
        return connection if connection and connection.games != [] else None

    async def _player(self, game: Game, entry: tournament_store.CheckedIn) -> Player | None:
        if (connection := self._ready(entry.account.id)) is None:
            return None
        try:
            return (await Entrant.admit(connection, self._decks, game, entry.deck)).player(game)
        except Refusal:
            # The cards have changed since it checked in.
            return (await Entrant.admit(connection, self._decks, game, RANDOM_DECK)).player(game)

    async def _finish(self, running: TournamentState) -> None:
        name = running.terms.name
        await self._database.write(tournament_store.change, name, ["running"], status="finished")
        del self._running[name]
        self._announce_end(running)

    def _announce_end(self, running: TournamentState) -> None:
        message = f"the tournament {running.terms.name} has finished"
        log.info("%s", message, extra={"event": "tournament_finished"})
        for account_id in running.players:
            self._connections.deliver(
                account_id, Notice(type="notice", code="finished", message=message)
            )
