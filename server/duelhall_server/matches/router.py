"""Takes a request to the table of its match, on whichever node that is."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar, TypeVarTuple

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Preview
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.presence import Presence
from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.handler import MatchHandler
from duelhall_server.matches.preview import previews
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.rpc.peers import NodeLostError, Peers, procedure

A = TypeVarTuple("A")
T = TypeVar("T")


class MatchRouter:
    """Each public method runs on the asker's node, and its private twin on the match's."""

    def __init__(
        self,
        peers: Peers,
        presence: Presence,
        directory: MatchDirectory,
        matches: MatchRegistry,
        spectators: SpectatorBroadcaster,
        tasks: BackgroundTasks,
    ) -> None:
        self._peers = peers
        self._presence = presence
        self._directory = directory
        self._matches = matches
        self._spectators = spectators
        self._tasks = tasks
        peers.register(self._move, self._preview, self._resign, self._abort)
        peers.register(self._watch, self._bring_back, self._turn)
        directory.on_new_owner.append(self._follow)

    def move(self, account_id: int | None, move: requests.Move) -> Awaitable[bool]:
        """False for a retry, which changes nothing."""
        return self._at_table(self._move, move.match, account_id, move.turn, move.move, move.note)

    @procedure("match.move")
    async def _move(
        self, match_id: str, account_id: int | None, turn: int, move: str, note: str | None
    ) -> bool:
        table, seat = await self._seat_at(match_id, account_id)
        return await table.move(seat, turn, move, note)

    async def preview(self, account_id: int | None, asked: requests.Preview) -> list[Preview]:
        return await self._at_table(self._preview, asked.match, account_id, asked.turn, asked.moves)

    @procedure("match.preview")
    async def _preview(
        self, match_id: str, account_id: int | None, turn: int, moves: list[str]
    ) -> list[Preview]:
        table, seat = await self._seat_at(match_id, account_id)
        return previews(table.match, seat, turn, moves)

    async def resign(self, account_id: int | None, match_id: str) -> None:
        await self._at_table(self._resign, match_id, account_id)

    async def resign_all(self, account_id: int) -> None:
        """For an account that cannot come back, so that its opponents need not wait."""
        for listing in self._directory.of(account_id):
            try:
                await self.resign(account_id, listing.id)
            except Refusal as refusal:
                if refusal.code != Code.MATCH_OVER:
                    raise

    @procedure("match.resign")
    async def _resign(self, match_id: str, account_id: int | None) -> None:
        table, seat = await self._seat_at(match_id, account_id)
        await table.resign(seat)

    async def abort(self, match_id: str) -> None:
        await self._at_table(self._abort, match_id)

    @procedure("match.abort")
    async def _abort(self, match_id: str) -> None:
        table = await self._matches.find(match_id)
        if table.match.ending:
            raise Refusal(Code.FORBIDDEN, "this match has ended; void it instead")
        await table.abort()

    async def watch(self, connection: Connection, match_id: str) -> None:
        self._spectators.expect(connection, match_id, is_running=match_id in self._directory)
        try:
            await self._at_table(self._watch, match_id, self._peers.node_id, connection.id)
        finally:
            self._spectators.stop_expecting(connection, match_id)

    @procedure("match.watch")
    async def _watch(self, match_id: str, node: int, connection_id: str | None) -> None:
        table = await self._matches.find(match_id)
        self._spectators.admit(node, connection_id, table.state_for(None))

    def _follow(self, listing: RunningMatch) -> None:
        """A new owner does not know where the spectators are."""
        if listing.node != self._peers.node_id and self._spectators.is_watched(listing.id):
            asking = partial(self._at_table, self._watch, listing.id, self._peers.node_id, None)
            self._tasks.start(retry_until_accepted(asking))

    async def bring_back(self, connection: Connection, account_id: int) -> None:
        """Sends a new connection the state of each of its account's matches."""
        for listing in self._directory.of(account_id):
            await connection.make_room()
            # Whoever takes over from a node that has gone sends a state anyway.
            with contextlib.suppress(NodeLostError):
                await self._peers.call(listing.node, self._bring_back, listing.id, connection.id)

    @procedure("match.reconnect")
    async def _bring_back(self, match_id: str, connection_id: str) -> None:
        table, connection = self._matches.running(match_id), self._presence.get(connection_id)
        if table and connection and connection.account:
            seq = table.match.seq
            await table.take_attendance()
            if table.match.seq == seq:  # Or else the change has just been announced.
                connection.send(table.state_for(table.match.setup.seat_of(connection.account.id)))

    async def turns(self, listings: Iterable[RunningMatch]) -> list[int | None]:
        """None for a match that has just ended, or is between two nodes."""
        asked = [self._peers.call(each.node, self._turn, each.id) for each in listings]
        answers = await asyncio.gather(*asked, return_exceptions=True)
        return [None if isinstance(answer, BaseException) else answer for answer in answers]

    @procedure("match.turn")
    async def _turn(self, match_id: str) -> int | None:
        table = self._matches.running(match_id)
        return table.match.turn if table else None

    async def _seat_at(self, match_id: str, account_id: int | None) -> tuple[MatchHandler, int]:
        """The seat follows from who is connected, never from what the request says."""
        table = self._matches.running(match_id) or await self._matches.find(match_id)
        seat = table.match.setup.seat_of(account_id)
        if seat is None:
            raise Refusal(Code.FORBIDDEN, "you are not a player in this match; you can watch it")
        return table, seat

    def _at_table(
        self, method: Callable[[str, *A], Awaitable[T]], match_id: str, *args: *A
    ) -> Awaitable[T]:
        if self._matches.running(match_id):
            return method(match_id, *args)

        def owner() -> int:
            listing = self._directory.get(match_id)
            return listing.node if listing else self._peers.node_id

        return self._peers.call_current(owner, method, match_id, *args)
