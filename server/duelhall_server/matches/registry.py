"""The matches that this node runs: creates them, resumes them from their logs, and finds them."""

import asyncio
import logging
import reprlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from cachetools import FIFOCache

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_server.connections.connection import EncodedMessage
from duelhall_server.core.tasks import retry_until_accepted
from duelhall_server.db.copies import reconciliation
from duelhall_server.db.errors import InDoubtError
from duelhall_server.matches import correspondence_store, match_store
from duelhall_server.matches.checksums import add_missing_checksums
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.dormant import DormantMatches
from duelhall_server.matches.handler import MatchDependencies, MatchHandler, encode_states
from duelhall_server.matches.log import ABORTED, Ending, LogAppend, MatchLog, Setup
from duelhall_server.matches.match import Match
from duelhall_server.matches.outages import OutageMonitor
from duelhall_server.matches.replay import replay
from duelhall_server.matches.uptime import Uptime
from duelhall_server.rpc.peers import STANDALONE, Peers, WrongNodeError, procedure
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)

# Late moves and watches would otherwise each replay a whole match.
_FINISHED_CACHE_SIZE = 128


@dataclass(eq=False)
class MatchRegistry:
    """Holds a handler for each running match of this node, and the latest finished matches."""

    deps: MatchDependencies
    peers: Peers
    directory: MatchDirectory
    catalog: RulesCatalog
    runner_grace_ms: int
    """How long a hosted seat's clock waits for a runner, after its connection has closed."""

    def __post_init__(self) -> None:
        deps = self.deps
        self._running: dict[str, MatchHandler] = {}
        self._live: dict[str, MatchHandler] = {}
        """Those of `_running` that are not played by correspondence. Outages concern only these."""

        self.uptime = Uptime(deps.database, lambda: len(self) > len(self._live))
        self._correspondence_deps = replace(deps, now=self.uptime.now)
        self.dormant = DormantMatches(deps.tasks, self.uptime.now, self._wake)
        self._finished: FIFOCache[str, Match] = FIFOCache(_FINISHED_CACHE_SIZE)
        self.on_end: list[Callable[[Match], None]] = []
        max_grace_ms = deps.timeouts.restart_pause_ms
        self.outages = OutageMonitor(deps.database, deps.tasks, deps.now, max_grace_ms, self)
        self.peers.register(self.create, self.forget_finished)

    def start(self) -> None:
        """Start the background work. Call this once the ownerless matches have been taken over."""
        self.outages.start()
        self.deps.tasks.start(self.uptime.task.run())
        self.deps.tasks.start(self._add_missing_checksums())

    async def _add_missing_checksums(self) -> None:
        if self.peers.node_id != STANDALONE:
            await self.peers.is_leader.wait()  # One node is enough.
        await retry_until_accepted(lambda: add_missing_checksums(self.deps.database, self.catalog))

    @procedure("match.start")
    async def create(self, setup: Setup) -> None:
        """Deal and store a new match, run it on this node, and send its first states."""
        match = Match.deal(await self.catalog.by_hash(setup.rules), setup)
        # If the rules crash on this deal, nothing is stored.
        states, database = encode_states(match, self.deps.timeouts, 0), self.deps.database
        store = correspondence_store.create if setup.is_correspondence else match_store.create
        try:
            await database.writer.write_batched(store, (setup, self.peers.node_id))
        except InDoubtError:
            self.deps.tasks.start(
                retry_until_accepted(lambda: database.write(reconciliation.delete_match, setup.id))
            )
            raise
        self._run(match.with_clock_started(self._deps_for(setup).now()), states=states)

    async def resume(self, stored: MatchLog) -> None:
        """Run a match that this node has taken over, or abort it if it cannot be rebuilt."""
        if match := await self._rebuild(stored):
            players = [player.account_id for player in match.setup.players]
            lost_with_node = [] if self.peers.node_id == STANDALONE else players
            self._run(match.with_restart_pause(self.deps.now()), lost_with_node)
        else:
            await self._abort_stored(stored)

    def add_dormant(self, setup: Setup, epoch: int, left_ms: int) -> None:
        """List a correspondence match that this node has taken over, without rebuilding it."""
        deps = self.deps
        # A player who was about to move gets as long to come back as in any other match.
        self.dormant.add(setup.id, max(left_ms, deps.timeouts.restart_pause_ms))
        self.directory.announce(setup, epoch, ())
        # Its last owner may have stored a move, and sent nobody the state.
        is_followed = any(deps.connections.is_online(each.account_id) for each in setup.players)
        if is_followed or deps.spectators.is_watched(setup.id):
            deps.tasks.start(retry_until_accepted(lambda: self._wake_and_broadcast(setup.id)))

    async def _wake_and_broadcast(self, match_id: str) -> None:
        (await self.find(match_id)).resend_states()

    async def _wake(self, match_id: str, deadline: int) -> None:
        stored = await self.deps.database.read(match_store.load, match_id)
        assert stored, "a running match is never deleted"
        if not stored.ending and (match := await self._rebuild(stored)):
            now = self.uptime.now()
            handler = self._new_handler(match.with_time_left(max(0, deadline - now), now))
            self._running[match_id] = handler
            self.directory.announce_out(match_id, match.play.out)
            handler.start_silently()
        else:  # It has an ending if an earlier try stored one, and failed nonetheless.
            self.directory.announce_end(match_id, stored.ending or await self._abort_stored(stored))

    async def _abort_stored(self, stored: MatchLog) -> Ending:
        ending = Ending(ABORTED, (1,) * len(stored.setup.players), stored.steps_begun, None)
        row = LogAppend(stored.setup.id, stored.epoch, len(stored.moves), (), ending)
        await self.deps.database.writer.write_batched(match_store.append, row)
        return ending

    async def _rebuild(self, stored: MatchLog) -> Match | None:
        try:
            game = await self.catalog.for_reading(stored.setup.rules)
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
        self.dormant.stop()
        for handler in self._running.values():
            handler.stop()

    async def find(self, match_id: str) -> MatchHandler:
        """Return a match's handler. A finished match gets one too, so that it answers alike.

        Raises `WrongNodeError` if the match runs on another node.
        """
        await self.dormant.wake(match_id)
        if handler := self._running.get(match_id):
            return handler
        if match_id not in self._finished:
            stored = await self.deps.database.read(match_store.load, match_id)
            if stored and not stored.ending and self.peers.node_id != STANDALONE:
                raise WrongNodeError
            if not stored or not stored.ending:
                raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
            game = await self.catalog.for_reading(stored.setup.rules)
            self._finished[match_id] = await asyncio.to_thread(replay, game, stored)
        return self._new_handler(self._finished[match_id])

    def __len__(self) -> int:
        return len(self._running) + len(self.dormant)

    def ids(self) -> set[str]:
        return {*self._running, *self.dormant}

    def running(self, match_id: str) -> MatchHandler | None:
        """Return the handler of a match, if it is running on this node and is not dormant."""
        return self._running.get(match_id)

    def is_in_memory(self, match_id: str) -> bool:
        """Return whether a request can reach the match without reading the database."""
        return match_id in self.directory or match_id in self._finished

    @procedure("match.forget_finished")
    def forget_finished(self) -> None:
        """Empty the cache of finished matches, because a stored one has changed."""
        self._finished.clear()

    async def update_presence(self, account_id: int, *, is_lost_with_node: bool) -> None:
        """Tell this node's matches of an account that one of its connections has closed."""
        grace_ends = self.outages.grace_for_disconnection()
        for listing in self.directory.for_account(account_id):
            if handler := self._live.get(listing.id):
                await handler.update_presence([account_id] if is_lost_with_node else [])
                if grace_ends is not None:
                    handler.grant_grace(self.deps.now(), grace_ends)
                if account_id in listing.hosted_versions:
                    now = self.deps.now()
                    handler.grant_grace(now, now + self.runner_grace_ms, only=account_id)

    def has_absent_player(self) -> bool:
        return any(
            since is not None and not match.play.is_out(seat)
            for match in (self._running[each].match for each in self.deps.with_absences)
            for seat, since in enumerate(match.away_since)
        )

    def grant_grace(self, since: int, until: int, *, everyone: bool) -> None:
        for handler in self._live.values():
            handler.grant_grace(since, until, everyone=everyone)

    def resend_states(self) -> None:
        for handler in self._live.values():
            handler.resend_states()

    def _run(
        self,
        match: Match,
        lost_with_node: Collection[int] = (),
        states: list[EncodedMessage] | None = None,
    ) -> None:
        handler = self._running[match.setup.id] = self._new_handler(match)
        if not match.setup.is_correspondence:
            self._live[match.setup.id] = handler
        self.directory.announce(match.setup, match.epoch, match.play.out)
        handler.start(lost_with_node, states)

    def _new_handler(self, match: Match) -> MatchHandler:
        deps = self._deps_for(match.setup)
        return MatchHandler(deps, match, self.directory.announce_out, self._finish)

    def _deps_for(self, setup: Setup) -> MatchDependencies:
        return self._correspondence_deps if setup.is_correspondence else self.deps

    def _finish(self, match: Match) -> None:
        assert match.ending
        del self._running[match.setup.id]
        self._live.pop(match.setup.id, None)
        self._finished[match.setup.id] = match
        self.directory.announce_end(match.setup.id, match.ending)
        for notify in self.on_end:
            notify(match)
