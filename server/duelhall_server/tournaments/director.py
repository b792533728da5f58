"""Starts tournaments on time, and their games as the players come free."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import RANDOM_DECK, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders.backoff import Backoff, contain_failure
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.log import Player
from duelhall_server.matches.machines import MachineLoad
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.formats import Swiss
from duelhall_server.tournaments.pairing import Fixture, Pairing, Table
from duelhall_server.tournaments.presets import PresetSource
from duelhall_server.tournaments.state import TournamentState
from duelhall_server.tournaments.tournament import Tournament, can_seat

log = logging.getLogger(__name__)

# The director runs several times a second, so a longer gap means that the server was out of reach.
_OUTAGE_GAP = timedelta(seconds=5)


@dataclass(eq=False)
class TournamentDirector:
    """Runs every tournament, on the leader. One lock covers all that it reads and changes."""

    database: Database
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    connections: ConnectionRegistry
    now: Callable[[], int]
    grace_ms: int
    """How long check-in stays open, at least, after a restart or an outage."""

    hosted_absence_ms: int
    """How long a hosted bot is waited for, at least, as its absence is its runner's fault."""

    frozen_label: Callable[[Tournament, int], Awaitable[str | None]]
    """Returns the version that a hosted bot must play in a tournament, if it is not free."""

    presets: PresetSource | None = None
    """Replaces chance in every game. Only the arena sets it, on its private server."""

    def __post_init__(self) -> None:
        self._backoff = Backoff("tournament", self.database, self.now)
        self._last_ran: datetime | None = None
        self._upcoming: list[Tournament] = []
        self._running: dict[str, TournamentState] = {}
        self._lock = asyncio.Lock()
        self._is_stale = False
        self.directing = PeriodicTask(self._direct, interval_s=0.25)
        self.starter.directory.on_end.append(
            lambda match, _: self.directing.wake() if match.tournament else None
        )

    async def open(self) -> None:
        async with self._locked():  # The first use reads the tournaments.
            self.directing.wake()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Hold back new games while the block changes a stored tournament, and then reload."""
        async with self._locked():
            yield
            await self._reload()
            self.directing.wake()

    @asynccontextmanager
    async def voiding(self, name: str, match_id: str) -> AsyncIterator[None]:
        """Hold the lock while the block voids a match, and then make its game due again.

        A finished tournament replays nothing. A knockout refuses if it is over, or if a later game
        depends on this result.
        """
        async with self._locked():
            state = self._running.get(name) or await self.database.read(TournamentState.load, name)
            fixture, is_over = state.by_match[match_id], name not in self._running
            if state.format.decisive and (is_over or state.format.is_depended_on(fixture)):
                message = f"the bracket of {name} has gone on from this result, so it stands"
                raise Refusal(Code.FORBIDDEN, message)
            yield
            fixture.outcome = "void"
            state.format.reopen(fixture)

    async def check_in(self, connection: Connection, request: requests.CheckIn) -> None:
        """Enter a player. The check-in is stored with its deck, so it outlives the connection."""
        account = require_account(connection)
        tournament = await self.database.read(tournament_store.get, request.tournament)
        early = (tournament.check_in_at - utc_now()).total_seconds()
        if early > 0 and tournament.status == "upcoming":
            message = (
                f"check-in for {tournament.name} opens at {format_time(tournament.check_in_at)}"
            )
            raise Refusal(Code.FORBIDDEN, message, math.ceil(early * 1000))
        game = self.catalog.current(tournament.game)
        next_deck = await self.decks.supplier(account, game, request.deck)
        deck = RANDOM_DECK if request.deck == RANDOM_DECK else next_deck(game)
        await self.database.write(tournament_store.check_in, tournament.name, account, deck)

    async def check_out(self, connection: Connection, name: str) -> None:
        await self.database.write(tournament_store.check_out, name, require_account(connection))

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        """Take the lock. Reload first, if a database failure may have left a change half done."""
        async with self._lock:
            try:
                if self._is_stale:
                    await self._reload_from_scratch()
                await self._postpone_after_outage()
                yield
            except Refusal as refusal:
                self._is_stale |= refusal.code == Code.UNAVAILABLE
                raise

    async def _reload_from_scratch(self) -> None:
        # Through the writer, which sees how every earlier write came out.
        stored = await self.database.write(tournament_store.list_all)
        known, self._running = self._running, {}
        for each in stored:
            if each.status == "finished" and each.name in known:
                self._announce_end(known[each.name])
        await self._reload()
        self._is_stale, self._last_ran = False, None

    async def _postpone_after_outage(self) -> None:
        """Postpone each start that an outage has left players no time to check in for."""
        if any(each.starts_at <= utc_now() for each in self._upcoming):
            await self._reload()  # If the database hangs, the wait shows as a gap below.
        now = utc_now()
        if self._last_ran is None or now - self._last_ran > _OUTAGE_GAP:
            await self._reload()
            for each in self._upcoming:
                starts_at = now + min(
                    timedelta(milliseconds=self.grace_ms), each.starts_at - each.check_in_at
                )
                if each.starts_at < starts_at:
                    await self.database.write(tournament_store.postpone, each.name, starts_at)
                    await self._reload()
        self._last_ran = now

    async def _reload(self) -> None:
        stored = await self.database.read(tournament_store.list_all)
        self._upcoming = [each for each in stored if each.status == "upcoming"]
        self._running = {
            each.name: self._running.get(each.name)
            or await self.database.read(TournamentState.load, each.name)
            for each in stored
            if each.status == "running" and self.catalog.offers(each.game)
        }

    async def _direct(self) -> None:
        async with self._locked():
            for name in [each.name for each in self._upcoming if each.starts_at <= utc_now()]:
                await self.database.write(tournament_store.start, name)
                log.info("the tournament %s starts", name, extra={"event": "tournament_started"})
                await self._reload()
            # The least busy first, as tournaments compete for the seats of a shared machine.
            for state in sorted(self._running.values(), key=lambda state: len(state.playing)):
                with contain_failure(f"the tournament {state.terms.name}"):
                    await self._advance(state)
            for name, explanation in await self._backoff.report():
                notice = Notice(type="notice", code="waiting", message=explanation)
                for account_id in self._running[name].players if name in self._running else ():
                    self.connections.deliver(account_id, notice)

    async def _advance(self, state: TournamentState) -> None:
        """Record the games that have ended, and start the next ones or finish the tournament."""
        for fixture in list(state.playing):
            if fixture.match and fixture.match not in self.starter.directory:
                fixture.outcome, fixture.match_ranks = await self.database.read(
                    tournament_store.result_of, fixture.match
                )
                if fixture.is_running:  # Its first commit was in doubt, and is being undone.
                    self._is_stale = True
                    return
                state.playing.remove(fixture)
        absent_players = self._absent_too_long(state)
        if not (due := state.format.due() or await self._pair_next_round(state)):
            await self._finish(state)
        elif self._backoff.may_start(state.terms.name):
            await self._start_games(state, due, absent_players)

    async def _pair_next_round(self, state: TournamentState) -> list[Pairing]:
        """Pair and store a Swiss tournament's next round, if it has one. Return what is due."""
        swiss = state.format
        if not isinstance(swiss, Swiss) or not (pair := swiss.next_round()):
            return []
        if tables := await asyncio.to_thread(pair):
            number = len(swiss.paired) + 1
            await self.database.write(tournament_store.add_round, state.terms.name, number, tables)
            swiss.add_round(tables)
        return swiss.due()

    def _absent_too_long(self, state: TournamentState) -> set[int]:
        present = set(filter(self._available_connection, state.players))
        return {
            player
            for player, away_ms in state.update_absences(present, self.now()).items()
            if away_ms >= state.terms.absence_ms
            and (player not in self.connections.hosted or away_ms >= self.hosted_absence_ms)
        }

    async def _start_games(
        self, state: TournamentState, due: list[Pairing], absent_players: set[int]
    ) -> None:
        """Start the next game of each pairing that has room. Back off if all of them fail."""
        name, playing, failure = state.terms.name, len(state.playing), None
        for pairing in due:
            if state.has_room_for(pairing.players) and self._machines_have_room(pairing):
                try:
                    await self._start_game(state, pairing.next_seats, absent_players)
                except Refusal:
                    raise
                # A bug in the rules, which may not affect other decks.
                except Exception as problem:
                    failure = problem
        if failure:
            log.error("the tournament %s cannot start a match", name, exc_info=failure)
        if len(state.playing) > playing:
            self._backoff.record(name, failed=False)
        elif failure:
            self._backoff.record(name, failed=True)

    def _machines_have_room(self, pairing: Pairing) -> bool:
        load = MachineLoad(self.starter, lambda match: bool(match.tournament))
        connections = map(self._available_connection, pairing.players)
        return all(load.has_room(each, len(pairing.players)) for each in connections if each)

    async def _start_game(
        self, state: TournamentState, table: Table, absent_players: set[int]
    ) -> None:
        """Start a game, or record it as forfeited, or leave it to wait for a player.

        Those who are present play without the absent, if the game can seat their number.
        """
        terms, game = state.terms, self.catalog.current(state.terms.game)
        found = {each: await self._player(game, terms, state.players[each]) for each in table}
        present = [player for player in found.values() if player]
        fixture = Fixture(table, absent=[each for each in table if not found[each]])
        if not absent_players.issuperset(fixture.absent):
            return
        if not fixture.absent or can_seat(game, terms.options, len(present)):
            fixture.match = await self._start_match(state, game, table, present)
        else:
            await self.database.write(tournament_store.forfeit, terms.name, fixture)
            self.directing.wake()
        state.add(fixture)

    async def _start_match(
        self, state: TournamentState, game: Game, table: Table, players: list[Player]
    ) -> str:
        terms, preset = state.terms, None
        if self.presets:
            earlier = state.format.pairing(*table).fixtures
            preset = self.presets([player.name for player in players], len(earlier))
            for seat, player in enumerate(players):
                if state.players[player.account_id].deck == RANDOM_DECK:
                    players[seat] = preset.with_random_deck(game, player, seat)
        return await self.starter.start(
            *(game, dict(game.options(terms.options)), players, terms.clock),
            tournament=terms.name,
            table=table,
            requesters=(),
            keep_order=True,
            match_id=preset.match_id if preset else None,
            seed=preset.seed if preset else None,
        )

    def _available_connection(self, account_id: int) -> Connection | None:
        """Return the player's connection, unless it is a bot that is shutting down or paused."""
        connection = self.connections.newest_of(account_id)
        if connection and connection.games != [] and self.connections.may_start_match(connection):
            return connection
        return None

    async def _player(
        self, game: Game, terms: Tournament, entry: tournament_store.CheckedIn
    ) -> Player | None:
        if (connection := self._available_connection(entry.account.id)) is None:
            return None
        try:
            player = (await Entrant.create(connection, self.decks, game, entry.deck)).player(game)
        except Refusal:
            # The cards have changed since it checked in.
            player = (await Entrant.create(connection, self.decks, game, RANDOM_DECK)).player(game)
        if player.is_hosted and (label := await self.frozen_label(terms, player.account_id)):
            return replace(player, version=label)
        return player

    async def _finish(self, state: TournamentState) -> None:
        name = state.terms.name
        await self.database.write(tournament_store.change, name, ["running"], status="finished")
        del self._running[name]
        self._announce_end(state)

    def _announce_end(self, state: TournamentState) -> None:
        message = f"the tournament {state.terms.name} has finished"
        log.info("%s", message, extra={"event": "tournament_finished"})
        for account_id in state.players:
            self.connections.deliver(
                account_id, Notice(type="notice", code="finished", message=message)
            )
