"""The matches that this node runs: begins them, rebuilds them from their logs, and finds them."""

import asyncio
import logging
import reprlib
from collections.abc import Callable

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_server.core.tasks import retry_until_accepted
from duelhall_server.db import restoring
from duelhall_server.db.errors import InDoubtError
from duelhall_server.matches import match_store
from duelhall_server.matches.checksums import add_missing_checksums
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.handler import MatchDependencies, MatchHandler
from duelhall_server.matches.log import ABORTED, Ending, LogAppend, MatchLog, Setup
from duelhall_server.matches.match import Match
from duelhall_server.matches.outages import Outages
from duelhall_server.matches.replay import replay
from duelhall_server.rpc.peers import STANDALONE, Peers, WrongNodeError, procedure
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)

# Late moves and watches would otherwise each replay a whole match.
_FINISHED_KEPT = 128


class MatchRegistry:
    def __init__(
        self,
        room: MatchDependencies,
        peers: Peers,
        directory: MatchDirectory,
        catalog: RulesCatalog,
    ) -> None:
        self._room = room
        self._peers = peers
        self._directory = directory
        self._catalog = catalog
        self._running: dict[str, MatchHandler] = {}
        self._finished: dict[str, Match] = {}
        self.on_end: list[Callable[[Match], None]] = []
        longest_grace_ms = room.patience.restart_pause_ms
        self.outages = Outages(room.database, room.tasks, room.now, longest_grace_ms, self)
        peers.register(self.begin, self.forget_finished)

    def start(self) -> None:
        """Starts its background work, once the matches that nobody ran have been taken over."""
        self.outages.start()
        self._room.tasks.start(self._add_missing_checksums())

    async def _add_missing_checksums(self) -> None:
        if self._peers.node_id != STANDALONE:
            await self._peers.is_leader.wait()  # One node is enough.
        await retry_until_accepted(
            lambda: add_missing_checksums(self._room.database, self._catalog)
        )

    @procedure("match.start")
    async def begin(self, setup: Setup) -> None:
        match = Match.deal(await self._catalog.by_hash(setup.rules), setup)
        match.play.showing()  # If the rules crash on this deal, nothing is stored.
        database = self._room.database
        try:
            await database.write_batched(match_store.create, (setup, self._peers.node_id))
        except InDoubtError:
            self._room.tasks.start(
                retry_until_accepted(lambda: database.write(restoring.delete_match, setup.id))
            )
            raise
        self._seat(match.started(self._room.now()))

    async def resume(self, stored: MatchLog) -> None:
        """Goes on with a match that this node has taken over."""
        if match := await self._rebuild(stored):
            self._seat(match.paused(self._room.now()), strands=self._peers.node_id != STANDALONE)
        else:
            ending = Ending(ABORTED, len(stored.moves), None)
            await self._room.database.write_batched(
                match_store.append, LogAppend(stored.setup.id, stored.epoch, None, ending)
            )

    async def _rebuild(self, stored: MatchLog) -> Match | None:
        try:
            game = await self._catalog.for_reading(stored.setup.rules)
            if isinstance(game, Game):
                return replay(game, stored)
            # Its players agreed to other rules, whether or not its moves so far would replay.
            message = "match %s is aborted, unrated: it began under %s, which is not installed"
            log.warning(message, stored.setup.id, game.name)
        except Refusal:
            raise
        except Exception:
            log.exception("match %s cannot be rebuilt, and is aborted", stored.setup.id)
        return None

    def stop(self) -> None:
        for table in self._running.values():
            table.stop()

    async def find(self, match_id: str) -> MatchHandler:
        """A finished match gets a table too, so that it answers just as a running one would."""
        if table := self._running.get(match_id):
            return table
        if match_id not in self._finished:
            stored = await self._room.database.read(match_store.load, match_id)
            if stored and not stored.ending and self._peers.node_id != STANDALONE:
                raise WrongNodeError
            if not stored or not stored.ending:
                raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
            game = await self._catalog.for_reading(stored.setup.rules)
            self._remember(await asyncio.to_thread(replay, game, stored))
        return MatchHandler(self._room, self._finished[match_id], self._clear)

    def __len__(self) -> int:
        return len(self._running)

    def ids(self) -> set[str]:
        return set(self._running)

    def running(self, match_id: str) -> MatchHandler | None:
        return self._running.get(match_id)

    def is_at_hand(self, match_id: str) -> bool:
        """Whether it can be found without the database."""
        return match_id in self._directory or match_id in self._finished

    @procedure("match.forget_finished")
    def forget_finished(self) -> None:
        """After what is stored of any has changed."""
        self._finished.clear()

    async def take_attendance(self, account_id: int, *, is_stranded: bool) -> None:
        grace_ends = self.outages.grace_for_disconnection()
        for listing in self._directory.of(account_id):
            if table := self._running.get(listing.id):
                await table.take_attendance([account_id] if is_stranded else [])
                if grace_ends is not None:
                    table.excuse(self._room.now(), grace_ends)

    def has_absent_player(self) -> bool:
        matches = (table.match for table in self._running.values())
        return any(since is not None for match in matches for since in match.away_since)

    def excuse(self, since: int, until: int, *, everyone: bool) -> None:
        for table in self._running.values():
            table.excuse(since, until, everyone=everyone)

    def repeat_states(self) -> None:
        for table in self._running.values():
            table.repeat_state()

    def _remember(self, finished: Match) -> None:
        self._finished[finished.setup.id] = finished
        if len(self._finished) > _FINISHED_KEPT:
            del self._finished[next(iter(self._finished))]

    def _seat(self, match: Match, *, strands: bool = False) -> None:
        table = self._running[match.setup.id] = MatchHandler(self._room, match, self._clear)
        self._directory.announce(match.setup, match.epoch)
        table.open([player.account_id for player in match.setup.players] if strands else [])

    def _clear(self, match: Match) -> None:
        assert match.ending
        del self._running[match.setup.id]
        self._remember(match)
        self._directory.announce_end(match.setup.id, match.ending.result)
        for notify in self.on_end:
            notify(match)
