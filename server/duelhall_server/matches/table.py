"""Runs one match: one command at a time, each committed before anyone hears of it."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.background import Tasks
from duelhall_server.matches.match import Match, Patience, Step
from duelhall_server.matches.states import state_for
from duelhall_server.post import Post
from duelhall_server.storage import logs
from duelhall_server.storage.database import Database

log = logging.getLogger(__name__)

_RETRY_MS = 1000


@dataclass(frozen=True)
class Room:
    """What all tables share."""

    database: Database
    post: Post
    tasks: Tasks
    patience: Patience
    now: Callable[[], int]
    on_end: Callable[["Table"], None]


class Table:
    def __init__(self, room: Room, match: Match) -> None:
        self._room = room
        self.match = match
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None

    def open(self) -> None:
        self._adopt(self._attended(), announce=True)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def state_for(self, seat: int | None) -> State:
        return state_for(self.match, seat, self._room.now())

    async def move(self, seat: int, turn: int, move: str, note: str | None) -> bool:
        """False for a retry, which changes nothing."""
        async with self._lock:
            now = await self._catch_up()
            try:
                step = self.match.move(seat, turn, move, note, now)
            except Refusal:
                raise
            except Exception:
                log.exception(
                    "the rules crashed in match %s, which is aborted", self.match.setup.id
                )
                await self._commit(self.match.abort(now))
                message = "the rules failed on this move, so the match is aborted and unrated"
                raise Refusal(Code.INTERNAL, message) from None
            if step:
                await self._commit(step)
            return step is not None

    async def resign(self, seat: int) -> None:
        async with self._lock:
            now = await self._catch_up()
            await self._commit(self.match.resign(seat, now))

    async def abort(self) -> None:
        async with self._lock:
            await self._commit(self.match.abort(await self._catch_up()))

    async def take_attendance(self) -> None:
        async with self._lock:
            match = self._attended()
            self._adopt(match, announce=match.seq != self.match.seq)

    def _attended(self) -> Match:
        players = self.match.setup.players
        online = [self._room.post.is_online(player.account_id) for player in players]
        return self.match.attended(online, self._room.now())

    async def _catch_up(self) -> int:
        """Lets time have its effect first, so a late timer never saves a late move."""
        now = self._room.now()
        if step := self.match.expire(self._room.patience, now):
            await self._commit(step)
        return now

    async def _on_deadline(self) -> None:
        async with self._lock:
            try:
                await self._catch_up()
            except Refusal:
                self._set_timer(at_least_ms=_RETRY_MS)
            else:
                self._set_timer()

    async def _commit(self, step: Step) -> None:
        room, match = self._room, step.match
        if step.move or match.ending:
            began = room.now()
            try:
                await room.database.write(
                    logs.append,
                    match.setup.id,
                    match.epoch,
                    step.move,
                    match.ending,
                    match.play.played,
                )
            except Refusal:
                self.match = self.match.excused(room.now() - began)
                raise
        self._adopt(match.started(room.now()), announce=True)
        if match.ending:
            room.post.dismiss_spectators(match.setup.id)
            room.on_end(self)

    def _adopt(self, match: Match, *, announce: bool) -> None:
        self.match = match
        self._set_timer()
        if announce:
            post, now = self._room.post, self._room.now()
            for seat, player in enumerate(match.setup.players):
                post.deliver(player.account_id, state_for(match, seat, now))
            if post.is_watched(match.setup.id):
                post.show(match.setup.id, state_for(match, None, now))

    def _set_timer(self, at_least_ms: int = 1) -> None:
        self.stop()
        room = self._room
        if (deadline := self.match.deadline(room.patience)) is not None:
            self._timer = asyncio.get_running_loop().call_later(
                max(at_least_ms, deadline - room.now()) / 1000,
                lambda: room.tasks.start(self._on_deadline()),
            )
