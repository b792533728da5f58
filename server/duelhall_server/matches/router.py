"""Carries a request to its match's handler, on whichever node that is.

A move in a match that this node runs does not come here: the session calls the handler itself.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar, TypeVarTuple

from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Preview, State
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.presence import Presence
from duelhall_server.core.outcomes import OnDone, future_of, report_outcome
from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.rpc.peers import NodeLostError, Peers, WrongNodeError, procedure

A = TypeVarTuple("A")
T = TypeVar("T")

_MoveRequest: TypeAlias = tuple[str, int | None, int, str, str | None]
"""A move's match, account, turn, text and note."""


@dataclass(eq=False)
class MatchRouter:
    """Each `serve_` method runs on the node that owns the match, and the others on the caller's."""

    peers: Peers
    presence: Presence
    directory: MatchDirectory
    matches: MatchRegistry
    spectators: SpectatorBroadcaster
    tasks: BackgroundTasks

    def __post_init__(self) -> None:
        self.peers.register(self.serve_move, self.serve_preview, self.serve_command)
        self.peers.register(self.serve_abort, self.serve_watch, self.serve_reconnect)
        self.peers.register(self.serve_turn, self.serve_own_state, self.serve_running_move)
        self.directory.on_new_owner.append(self._resubscribe_spectators)

    def call_owner(
        self, method: Callable[[str, *A], Awaitable[T]], match_id: str, *args: *A
    ) -> Awaitable[T]:
        """Call a `serve_` method on the match's node, or on this one if it is not running."""

        def owner() -> int:
            listing = self.directory.get(match_id)
            return listing.node if listing else self.peers.node_id

        return self.peers.call_current(owner, method, match_id, *args)

    def move(self, request: _MoveRequest, on_done: OnDone[bool]) -> None:
        """Carry a move to its match. It takes a task only if the match is not running there."""

        def retry_if_missed(outcome: bool | Exception) -> None:
            if isinstance(outcome, NodeLostError):
                call = self.call_owner(self.serve_move, *request)
                self.tasks.start(report_outcome(call, on_done))
            else:
                on_done(outcome)

        if listing := self.directory.get(request[0]):
            serve = self.serve_running_move
            self.peers.call_with_callback(listing.node, serve, (request,), retry_if_missed)
        else:
            retry_if_missed(WrongNodeError())

    async def abort(self, match_id: str) -> None:
        await self.call_owner(self.serve_abort, match_id)

    async def resign_all(self, account_id: int) -> None:
        """Resign the matches of an account that cannot come back, so that nobody waits for it."""
        for listing in self.directory.played_by(account_id):
            try:
                await self.call_owner(self.serve_command, listing.id, account_id, "resign")
            except Refusal as refusal:
                if refusal.code != Code.MATCH_OVER:
                    raise

    async def watch(self, connection: Connection, match_id: str) -> None:
        """Send a connection the match's current state and all that follow."""
        with self.spectators.joining(connection, match_id, is_running=match_id in self.directory):
            await self.call_owner(self.serve_watch, match_id, self.peers.node_id, connection.id)

    async def send_running_states(self, connection: Connection, account_id: int) -> None:
        """Send a new connection the state of each of its account's running matches."""
        for listing in self.directory.for_account(account_id):
            await connection.wait_writable()
            # Whoever takes over from a lost node sends a state anyway.
            with contextlib.suppress(NodeLostError):
                await self.peers.call(listing.node, self.serve_reconnect, listing.id, connection.id)

    async def own_states(self, account_id: int) -> list[State]:
        """Return an account's state of each of its running matches, even one that it is out of."""
        listings = self.directory.for_account(account_id)
        calls = [self.call_owner(self.serve_own_state, each.id, account_id) for each in listings]
        return [state for state in await asyncio.gather(*calls) if not state["result"]]

    async def turns(self, listings: Iterable[RunningMatch]) -> list[int | None]:
        """Return each match's turn, or None for one that has just ended or is changing nodes."""
        calls = [self.peers.call(each.node, self.serve_turn, each.id) for each in listings]
        answers = await asyncio.gather(*calls, return_exceptions=True)
        return [None if isinstance(answer, BaseException) else answer for answer in answers]

    def _resubscribe_spectators(self, listing: RunningMatch) -> None:
        """Tell a match's new owner that this node has spectators of it."""
        if listing.node != self.peers.node_id and self.spectators.is_watched(listing.id):
            watch = partial(self.call_owner, self.serve_watch, listing.id, self.peers.node_id, None)
            self.tasks.start(retry_until_accepted(watch))

    @procedure("match.running_move")
    def serve_running_move(self, request: _MoveRequest, on_done: OnDone[bool]) -> None:
        match_id, account_id, turn, move, note = request
        if handler := self.matches.running(match_id):
            handler.move(account_id, turn, move, note, on_done)
        else:
            on_done(WrongNodeError())

    @procedure("match.move")
    async def serve_move(
        self, match_id: str, account_id: int | None, turn: int, move: str, note: str | None
    ) -> bool:
        handler = await self.matches.find(match_id)
        return await future_of(partial(handler.move, account_id, turn, move, note))

    @procedure("match.preview")
    async def serve_preview(
        self, match_id: str, account_id: int | None, turn: int, moves: list[str]
    ) -> list[Preview]:
        return await (await self.matches.find(match_id)).preview(account_id, turn, moves)

    @procedure("match.command")
    async def serve_command(self, match_id: str, account_id: int | None, name: str) -> None:
        await (await self.matches.find(match_id)).command(account_id, name)

    @procedure("match.abort")
    async def serve_abort(self, match_id: str) -> None:
        await (await self.matches.find(match_id)).abort()

    @procedure("match.watch")
    async def serve_watch(self, match_id: str, node: int, connection_id: str | None) -> None:
        handler = await self.matches.find(match_id)
        self.spectators.subscribe(node, connection_id, handler.state_for(None))

    @procedure("match.reconnect")
    async def serve_reconnect(self, match_id: str, connection_id: str) -> None:
        await self.matches.dormant.wake(match_id)
        handler, connection = self.matches.running(match_id), self.presence.get(connection_id)
        if handler and connection and connection.account:
            seq, seat = handler.match.seq, handler.match.setup.seat_of(connection.account.id)
            await handler.update_presence()
            if not handler.has_sent_since(seq, seat):
                connection.send(handler.state_for(seat))

    @procedure("match.own_state")
    async def serve_own_state(self, match_id: str, account_id: int) -> Any:
        handler = await self.matches.find(match_id)
        return handler.state_for(handler.match.setup.seat_of(account_id))

    @procedure("match.turn")
    async def serve_turn(self, match_id: str) -> int | None:
        await self.matches.dormant.wake(match_id)
        handler = self.matches.running(match_id)
        return handler.match.turn if handler else None


@dataclass(frozen=True)
class MatchProxy:
    """Stands in for the `MatchHandler` of a match that runs on another node, or has ended."""

    router: MatchRouter
    match_id: str

    def move(
        self, account_id: int | None, turn: int, move: str, note: str | None, on_done: OnDone[bool]
    ) -> None:
        self.router.move((self.match_id, account_id, turn, move, note), on_done)

    def preview(
        self, account_id: int | None, turn: int, moves: list[str]
    ) -> Awaitable[list[Preview]]:
        router = self.router
        return router.call_owner(router.serve_preview, self.match_id, account_id, turn, moves)

    def command(self, account_id: int | None, name: str) -> Awaitable[None]:
        return self.router.call_owner(self.router.serve_command, self.match_id, account_id, name)
