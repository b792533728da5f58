"""All that brings players together. One node, the host, does it for all of them."""

import asyncio
import logging
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Answer, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.presence import Presence
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.queue import Queue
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
    | requests.Attend
    | requests.LeaveInvitation
    | requests.Sandbox
    | requests.Queue
    | requests.LeaveQueue
    | requests.JoinLadder
    | requests.LeaveLadder
)

_RENEWED_AT_ONCE = 100


@dataclass
class Lobby:
    peers: Peers
    presence: Presence
    challenges: Challenges
    invitations: Invitations
    queue: Queue
    scheduler: LadderScheduler
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog

    def __post_init__(self) -> None:
        self.is_open = False
        """Whether this node is the host, and has taken over all that the last one knew."""

        self.peers.register(self._ask, self._ask_again, self._remind, self._queued)
        self.peers.register(self._withdraw_invitations)

    async def ask(self, connection: Connection, request: LobbyRequest) -> Answer | None:
        if self.peers.node_id != STANDALONE:
            request = request.model_copy(update={"id": None})  # It may be too large for msgpack.
        if self.is_open or not connection.account:  # A spectator has no business here.
            return await self._carry_out(connection, request)
        try:
            return await self.peers.call_current(
                lambda: self.peers.leader, self._ask, connection.id, request, again=WrongNodeError
            )
        except NodeLostError:
            if isinstance(request, requests.Challenge | requests.Sandbox):
                raise  # To repeat it might make two.
            return await self.peers.call_leader(self._ask_again, connection.id, request)

    @procedure("lobby.retry")
    async def _ask_again(self, connection_id: str, request: LobbyRequest) -> Answer | None:
        """The last host went without an answer, perhaps after it had started the match."""
        self.check_open()
        connection = self.presence.get(connection_id)
        if isinstance(request, requests.Accept | requests.Attend) and connection:
            offer = request.challenge if request.type == "accept" else request.invitation
            running = self.starter.directory.of(require_account(connection).id)
            if any(each.challenge == offer for each in running):
                return None
        return await self._ask(connection_id, request)

    @procedure("lobby.request")
    async def _ask(self, connection_id: str, request: LobbyRequest) -> Answer | None:
        self.check_open()
        if not (connection := self.presence.get(connection_id)):
            raise Refusal(Code.UNAVAILABLE, "this connection is closing; make another")
        try:
            return await self._carry_out(connection, request)
        finally:
            if connection.closing:  # It left meanwhile, and must leave nothing behind.
                self.forget(connection)

    async def remind(self, connection: Connection) -> None:
        """Tells a new connection of the challenges and accepted invitations that await it."""
        await self.peers.call_leader(self._remind, connection.id)

    @procedure("lobby.send_pending")
    async def _remind(self, connection_id: str) -> None:
        self.check_open()
        if connection := self.presence.get(connection_id):
            self.challenges.remind(connection)
            self.invitations.remind(connection)

    async def queued(self) -> dict[str, int]:
        return await self.peers.call_leader(self._queued)

    @procedure("lobby.queue_sizes")
    async def _queued(self) -> dict[str, int]:
        self.check_open()
        return self.queue.sizes()

    async def withdraw_invitations(self, host_id: int) -> None:
        """Withdraws those of an account that is deleted or banned, and so can never attend."""
        await self.peers.call_leader(self._withdraw_invitations, host_id)

    @procedure("lobby.withdraw_invitations")
    async def _withdraw_invitations(self, host_id: int) -> None:
        self.check_open()
        await self.invitations.withdraw_all(host_id)

    def check_open(self) -> None:
        if not self.is_open:
            raise WrongNodeError

    def forget(self, connection: Connection) -> None:
        if self.peers.leader is None:
            self.challenges.abandon(connection)
        for part in (self.challenges, self.invitations, self.queue, self.scheduler):
            part.forget(connection)

    async def open(self) -> None:
        """Puts everyone back where the last host had them."""
        wishes = [(c, *wish) for c in self.presence.all() for wish in c.pending.items()]
        wishes.sort(key=lambda each: each[2].since)
        for at in range(0, len(wishes), _RENEWED_AT_ONCE):
            await asyncio.gather(*(self._renew(*w) for w in wishes[at : at + _RENEWED_AT_ONCE]))
        for connection in self.presence.all():
            connection.hears_challenges = True
        self.is_open = True

    async def _renew(self, connection: Connection, key: str, wish: PendingRequest) -> None:
        while not connection.closing:
            try:
                match wish.request:
                    case requests.Challenge() as challenge:
                        await self.challenges.renew(connection, challenge, key, wish.since)
                    case requests.Queue() as queue:
                        await self.queue.renew(connection, queue, wish.since)
                    case request:
                        await self._carry_out(connection, request)
                break
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    self._dismiss(connection, key, wish, refusal)
                    break
                await asyncio.sleep(1)
            except Exception:
                log.exception("a `%s` cannot be renewed", wish.request.type)
                self._dismiss(connection, key, wish, Refusal(Code.INTERNAL, "the server failed"))
                break
        if connection.closing:
            self.forget(connection)

    def _dismiss(
        self, connection: Connection, key: str, wish: PendingRequest, refusal: Refusal
    ) -> None:
        connection.set_pending(key, None)
        if isinstance(wish.request, requests.Challenge):
            self.challenges.lapse(connection, wish.request, key)
        else:
            message = f"your `{wish.request.type}` no longer stands: {refusal}"
            connection.send(Notice(type="notice", code="dismissed", message=message))

    async def _carry_out(self, connection: Connection, request: LobbyRequest) -> Answer | None:
        match request:
            case requests.Challenge():
                return {"challenge": await self.challenges.offer(connection, request)}
            case requests.Accept():
                await self.challenges.accept(connection, request)
            case requests.Decline():
                self.challenges.decline(connection, request.challenge, request.message)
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
