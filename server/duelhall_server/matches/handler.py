"""Runs one match: one command at a time, each committed before anyone hears of it."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.registry import ConnectionRegistry, EncodedMessage
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.database import Database
from duelhall_server.matches import match_store
from duelhall_server.matches.log import LogAppend
from duelhall_server.matches.match import Match, MatchTimeouts, Step
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.matches.states import states_for

log = logging.getLogger(__name__)

_SETTLE_MS = 1000


@dataclass(frozen=True)
class MatchDependencies:
    """What all tables share."""

    database: Database
    connections: ConnectionRegistry
    spectators: SpectatorBroadcaster
    tasks: BackgroundTasks
    patience: MatchTimeouts
    now: Callable[[], int]


class _Excuse(NamedTuple):
    """A player's grace period after an outage. It ends early with a move or a new connection."""

    until: int
    connection: Connection | None
    """What the player had when it began, which may be dead."""


class MatchHandler:
    def __init__(
        self, room: MatchDependencies, match: Match, on_end: Callable[[Match], None]
    ) -> None:
        self._room = room
        self.match = match
        self._on_end = on_end
        self._stranded: set[int] = set()
        """Accounts that lost their connection with its node, and are not back."""

        self._excuses: dict[int, _Excuse] = {}
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = 0
        self._failed: Step | None = None
        """A step whose commit failed, until the log has said whether it was stored after all."""

    def open(self, stranded: Collection[int]) -> None:
        self._stranded.update(stranded)
        self.match = self._attended(self.match)
        self._set_timer()
        self._announce()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def state_for(self, seat: int | None) -> State:
        return self.match.state_for(seat, self._room.now())

    async def move(self, seat: int, turn: int, move: str, note: str | None) -> bool:
        """False for a retry, which changes nothing."""
        async with self._lock:
            now = await self._catch_up()
            try:
                if not (step := self.match.move(seat, turn, move, note, now)):
                    return False
                states = _encoded_states(step.match, now)
            except Refusal:
                raise
            except Exception:
                log.exception(
                    "the rules crashed in match %s, which is aborted", self.match.setup.id
                )
                await self._commit(self.match.abort(now), now)
                message = "the rules failed on this move, so the match is aborted and unrated"
                raise Refusal(Code.INTERNAL, message) from None
            self._excuses.pop(seat, None)
            await self._commit(step, now, states)
            return True

    async def resign(self, seat: int) -> None:
        async with self._lock:
            now = await self._catch_up()
            await self._commit(self.match.resign(seat, now), now)

    async def abort(self) -> None:
        async with self._lock:
            now = await self._catch_up()
            await self._commit(self.match.abort(now), now)

    async def take_attendance(self, stranded: Collection[int] = ()) -> None:
        async with self._lock:
            self._stranded.update(stranded)
            match = self._attended(self.match)
            self._adopt(self._sparing(match) if stranded else match)

    def excuse(self, since: int, until: int, *, everyone: bool = False) -> None:
        """Gives the players who are disconnected, or `everyone`, a grace period.

        It takes no lock, as a commit may hang for the whole of an outage.
        """
        match = self.match
        for seat, player in enumerate(match.setup.players):
            connection = self._room.connections.newest_of(player.account_id)
            if everyone or not connection:
                earlier = self._excuses.get(seat)
                match = match.excused(seat, max(since, earlier.until) if earlier else since, until)
                self._excuses[seat] = _Excuse(until, connection)
        self._adopt(match)

    def repeat_state(self) -> None:
        if self.match.clocks and not self._lock.locked():
            self._announce()

    def announce_here(self) -> None:
        """To this node's connections alone."""
        connections = self._room.connections
        for seat, player in enumerate(self.match.setup.players):
            connections.send_all(connections.here(player.account_id), self.state_for(seat))
        self._room.spectators.show(self.state_for(None))

    def _attended(self, match: Match) -> Match:
        players, now = [player.account_id for player in match.setup.players], self._room.now()
        online = [self._room.connections.is_online(player) for player in players]
        if back := self._stranded & set(compress(players, online)):
            self._stranded -= back
            if players[match.to_move] in back and match.held_at is not None and not self._failed:
                match = match.started(now)
        for seat, excuse in list(self._excuses.items()):
            if self._room.connections.newest_of(players[seat]) not in (None, excuse.connection):
                del self._excuses[seat]
                match = match.unexcused(seat, now)
        return match.attended(online, now)

    def _sparing(self, match: Match) -> Match:
        """Stops the clock of a stranded player."""
        if self._stranded and match.setup.players[match.to_move].account_id in self._stranded:
            return match.held(self._room.now())
        return match

    async def _catch_up(self) -> int:
        """Lets time have its effect first, so a late timer never saves a late move."""
        if self._failed:
            await self._settle(self._failed)
        now = self._room.now()
        if step := self.match.expire(self._room.patience, now):
            await self._commit(step, now)
        return now

    async def _settle(self, failed: Step) -> None:
        room, match = self._room, self.match
        self.match = match.held(room.now())
        stored = await room.database.write_batched(
            match_store.goes_past, (match.setup.id, match.epoch, match.turn)
        )
        self._failed = None
        if stored:
            away_since = self.match.held(room.now()).away_since
            self._go_on(self._attended(replace(failed.match, away_since=away_since)))
        else:
            self._adopt(self.match.held(room.now()))

    async def _on_deadline(self) -> None:
        async with self._lock:
            with contextlib.suppress(Refusal):
                await self._catch_up()
            self._set_timer()

    async def _commit(
        self, step: Step, now: int, states: list[EncodedMessage] | None = None
    ) -> None:
        match = step.match
        added = LogAppend(match.setup.id, match.epoch, step.move, match.ending, match.play.played)
        try:
            if step.move or match.ending:
                await self._room.database.write_batched(match_store.append, added)
        except Refusal:
            self._failed = step
            self._adopt(self.match.held(now))
            raise
        self._go_on(match, states)

    def _go_on(self, match: Match, states: list[EncodedMessage] | None = None) -> None:
        now = self._room.now()
        started = match.started(now)
        if self._excuses and match.clocks and (excuse := self._excuses.get(match.to_move)):
            started = started.excused(match.to_move, now, excuse.until)
        self._adopt(started if match.turn == self.match.turn else self._sparing(started), states)
        if match.ending:
            self._on_end(self.match)

    def _adopt(self, match: Match, states: list[EncodedMessage] | None = None) -> None:
        is_news = match.seq != self.match.seq
        self.match = match
        self._set_timer()
        if is_news:
            self._announce(states)

    def _announce(self, states: list[EncodedMessage] | None = None) -> None:
        match, connections, now = self.match, self._room.connections, self._room.now()
        for player, state in zip(
            match.setup.players, states or _encoded_states(match, now), strict=True
        ):
            connections.deliver(player.account_id, state)
        if self._room.spectators.is_watched(match.setup.id):
            self._room.spectators.show(match.state_for(None, now))

    def _set_timer(self) -> None:
        room = self._room
        due = room.now() + _SETTLE_MS if self._failed else self.match.deadline(room.patience)
        if due is None:
            self.stop()
        # An early timer only sets the next one, which is cheaper than a new timer for each move.
        elif not self._timer or due < self._timer_due:
            self.stop()
            wait = max(1, due - room.now()) / 1000
            self._timer = asyncio.get_running_loop().call_later(wait, self._ring)
            self._timer_due = due

    def _ring(self) -> None:
        self._timer = None
        self._room.tasks.start(self._on_deadline())


def _encoded_states(match: Match, now: int) -> list[EncodedMessage]:
    """By seat. Made before the commit, so that no move is stored whose states cannot be sent."""
    states = states_for(match, range(len(match.setup.players)), now)
    return [EncodedMessage(state) for state in states]
