"""Dispatches the requests that bring players together, on the leader, whichever node got them."""

import asyncio
import logging
from dataclasses import dataclass
from typing import TypeAlias, assert_never

import msgspec

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Answer, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.presence import Presence
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.correspondence import CorrespondenceOffers
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.open_seats import OpenSeats
from duelhall_server.lobby.play_on import PlayOnService
from duelhall_server.lobby.queue import Queue
from duelhall_server.lobby.rematches import Rematches
from duelhall_server.lobby.sandbox import start_sandbox
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rpc.peers import STANDALONE, NodeLostError, Peers, WrongNodeError, procedure
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)

LobbyRequest: TypeAlias = (
    requests.Challenge
    | requests.Accept
    | requests.Decline
    | requests.Withdraw
    | requests.Rematch
    | requests.PlayOn
    | requests.Attend
    | requests.LeaveInvitation
    | requests.Sandbox
    | requests.Queue
    | requests.LeaveQueue
    | requests.JoinLadder
    | requests.LeaveLadder
)

_REQUESTS_FOR_A_MATCH = (
    requests.Challenge,
    requests.Accept,
    requests.Rematch,
    requests.PlayOn,
    requests.Attend,
    requests.Sandbox,
    requests.Queue,
)
_RESTORE_BATCH_SIZE = 100


@dataclass
class Lobby:
    """The entry point for lobby requests. A public method may be called on any node."""

    peers: Peers
    presence: Presence
    challenges: Challenges
    correspondence: CorrespondenceOffers
    rematches: Rematches
    play_on: PlayOnService
    invitations: Invitations
    queue: Queue
    scheduler: LadderScheduler
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog

    def __post_init__(self) -> None:
        self.is_open = False
        """Whether this node is the leader, and has restored all that the last one held."""

        self.peers.register(
            self._handle_on_leader,
            self._retry_on_leader,
            self._send_pending_on_leader,
            self._open_seats,
        )
        self.peers.register(self._withdraw_invitations)

    async def handle_request(self, connection: Connection, request: LobbyRequest) -> Answer | None:
        """Carry out a request on the leader, and return the fields to add to its `ok`."""
        if self.peers.node_id != STANDALONE:
            request = request.model_copy(update={"id": None})  # An id may overflow msgpack.
        if self.is_open or not connection.account:  # A spectator is refused at once.
            return await self._dispatch(connection, request)
        try:
            return await self.peers.call_current(
                lambda: self.peers.leader,
                self._handle_on_leader,
                connection.id,
                request,
                retry_on=WrongNodeError,
            )
        except NodeLostError:
            if isinstance(request, requests.Challenge | requests.PlayOn | requests.Sandbox):
                raise  # A retry might make a second challenge or sandbox.
            return await self.peers.call_leader(self._retry_on_leader, connection.id, request)

    @procedure("lobby.retry")
    async def _retry_on_leader(self, connection_id: str, request: LobbyRequest) -> Answer | None:
        """Repeat a request whose leader was lost, unless that one had started the match."""
        self.check_open()
        connection = self.presence.get(connection_id)
        if isinstance(request, requests.Accept | requests.Attend) and connection:
            offer = request.challenge if request.type == "accept" else request.invitation
            running = self.starter.directory.for_account(require_account(connection).id)
            if any(each.challenge == offer for each in running):
                return None
        return await self._handle_on_leader(connection_id, request)

    @procedure("lobby.request")
    async def _handle_on_leader(self, connection_id: str, request: LobbyRequest) -> Answer | None:
        self.check_open()
        if not (connection := self.presence.get(connection_id)):
            raise Refusal(Code.UNAVAILABLE, "this connection is closing; make another")
        try:
            return await self._dispatch(connection, request)
        finally:
            if connection.closing:  # It left meanwhile, and must leave nothing behind.
                self.forget(connection)

    async def send_pending_offers(self, connection: Connection) -> None:
        """Tell a new connection of the challenges and accepted invitations that await it."""
        await self.peers.call_leader(self._send_pending_on_leader, connection.id)

    @procedure("lobby.send_pending")
    async def _send_pending_on_leader(self, connection_id: str) -> None:
        self.check_open()
        if connection := self.presence.get(connection_id):
            await self.correspondence.send_open(connection)
            self.challenges.send_open(connection)
            self.invitations.send_accepted(connection)

    async def open_seats(self) -> list[OpenSeats]:
        """Return the queues, and the listed invitations whose hosts are waiting at them."""
        # Another node's answer arrives as plain lists and maps.
        return msgspec.convert(await self.peers.call_leader(self._open_seats), list[OpenSeats])

    @procedure("lobby.open_seats")
    async def _open_seats(self) -> list[OpenSeats]:
        self.check_open()
        return [*self.queue.open_seats(), *self.invitations.open_seats()]

    async def withdraw_invitations(self, host_id: int) -> None:
        """Withdraw the invitations of an account that has been deleted or banned."""
        await self.peers.call_leader(self._withdraw_invitations, host_id)

    @procedure("lobby.withdraw_invitations")
    async def _withdraw_invitations(self, host_id: int) -> None:
        self.check_open()
        await self.invitations.withdraw_all(host_id)

    def check_open(self) -> None:
        """Raise `WrongNodeError` unless this node is the leader and ready."""
        if not self.is_open:
            raise WrongNodeError

    def forget(self, connection: Connection) -> None:
        """Drop whatever a closed connection was waiting for."""
        if self.peers.leader is None:
            self.challenges.withdraw_without_leader(connection)
        for part in (self.challenges, self.invitations, self.queue, self.scheduler):
            part.forget(connection)

    async def open(self) -> None:
        """Restore every connection's pending requests, oldest first, and begin taking new ones."""
        await self.correspondence.open()
        pending = [(c, *each) for c in self.presence.all() for each in c.pending.items()]
        pending.sort(key=lambda each: each[2].since)
        # Acceptances come afterwards, as each needs its challenge.
        for is_accept in (False, True):
            due = [each for each in pending if (each[2].request.type == "accept") == is_accept]
            for at in range(0, len(due), _RESTORE_BATCH_SIZE):
                batch = due[at : at + _RESTORE_BATCH_SIZE]
                await asyncio.gather(*(self._restore(*each) for each in batch))
        for connection in self.presence.all():
            connection.receives_challenges = True
        self.is_open = True

    async def _restore(self, connection: Connection, key: str, pending: PendingRequest) -> None:
        while not connection.closing:
            try:
                match pending.request:
                    case requests.Challenge() as request if earlier := pending.earlier_match:
                        fixed = await self.rematches.restore_arrangement(request, key, earlier)
                        await self.challenges.restore(
                            connection, request, key, pending.since, fixed
                        )
                    case requests.Challenge() | requests.Accept() as request:
                        await self.challenges.restore(connection, request, key, pending.since)
                    case requests.Queue() as queue:
                        await self.queue.restore(connection, queue, pending.since)
                    case request:
                        await self._dispatch(connection, request)
                break
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    self._dismiss(connection, key, pending, refusal)
                    break
                await asyncio.sleep(1)
            except Exception:
                log.exception("a `%s` cannot be restored", pending.request.type)
                self._dismiss(connection, key, pending, Refusal(Code.INTERNAL, "the server failed"))
                break
        if connection.closing:
            self.forget(connection)

    def _dismiss(
        self, connection: Connection, key: str, pending: PendingRequest, refusal: Refusal
    ) -> None:
        """Tell a connection that its pending request could not be restored."""
        connection.set_pending(key, None)
        if isinstance(pending.request, requests.Challenge | requests.Accept):
            self.challenges.announce_expired(connection, pending.request, key)
        else:
            message = f"your `{pending.request.type}` no longer stands: {refusal}"
            connection.send(Notice(type="notice", code="dismissed", message=message))

    def _is_stored(self, connection: Connection, challenge_id: str) -> bool:
        """Return whether to look for a challenge among those to correspondence matches."""
        is_in_memory = challenge_id in self.challenges
        return not is_in_memory and self.correspondence.may_have_challenge(connection)

    async def _decline(self, connection: Connection, request: requests.Decline) -> None:
        if self._is_stored(connection, request.challenge):
            await self.correspondence.decline(connection, request.challenge, request.message)
        else:
            self.challenges.decline(connection, request.challenge, request.message)
        self.rematches.record_decline(request.challenge)

    async def _dispatch(self, connection: Connection, request: LobbyRequest) -> Answer | None:
        is_for_match = isinstance(request, _REQUESTS_FOR_A_MATCH) and connection.account
        if is_for_match and not self.starter.connections.may_start_match(connection):
            message = "this bot is paused, or is moving to a runner, so it starts no new match"
            raise Refusal(Code.FORBIDDEN, message)
        match request:
            case requests.Challenge(clock=requests.DaysPerMove()):
                return {"challenge": await self.correspondence.offer(connection, request)}
            case requests.Challenge():
                return {"challenge": await self.challenges.offer(connection, request)}
            case requests.Rematch():
                return await self.rematches.ask(connection, request)
            case requests.PlayOn():
                return {"challenge": await self.play_on.offer(connection, request)}
            case requests.Accept() if self._is_stored(connection, request.challenge):
                await self.correspondence.accept(connection, request)
            case requests.Accept():
                await self.challenges.accept(connection, request)
            case requests.Decline():
                await self._decline(connection, request)
            case requests.Withdraw() if self._is_stored(connection, request.challenge):
                await self.correspondence.withdraw(connection, request.challenge)
            case requests.Withdraw():
                self.challenges.withdraw(connection, request.challenge)
            case requests.Attend():
                await self.invitations.attend(connection, request)
            case requests.LeaveInvitation():
                self.invitations.forget(connection)
            case requests.Sandbox():
                parts = (self.catalog, self.decks, self.starter)
                return {"match": await start_sandbox(connection, request, *parts)}
            case requests.Queue():
                await self.queue.join(connection, request)
            case requests.LeaveQueue():
                await self.queue.leave(connection, request.game)
            case requests.JoinLadder():
                await self.scheduler.join(connection, request)
            case requests.LeaveLadder():
                await self.scheduler.leave(connection, request.ladder)
            case _:
                assert_never(request)
        return None
