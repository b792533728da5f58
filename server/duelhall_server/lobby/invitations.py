"""Invitations: offers of a match to whoever has the link. It starts when both are connected."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection as Db

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import InvitationClosed, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders.ladder import open_ladder
from duelhall_server.lobby import invitation_store
from duelhall_server.lobby.invitation_store import Invitation
from duelhall_server.lobby.terms import can_be_rated, check_opponents, checked_terms
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(frozen=True)
class _Wait:
    """A connection that is waiting at an invitation."""

    invitation: str
    host_id: int
    entrant: Entrant
    expiry: asyncio.TimerHandle
    accepted: Notice | None
    """What the host is told of this wait. None if it is the host's own."""


def _notice(code: str, message: str, invitation_id: str) -> Notice:
    return Notice(type="notice", code=code, message=message, invitation=invitation_id)


@dataclass(eq=False)
class Invitations:
    """Stores invitations, and tracks who is waiting at each. The host is the player who invites."""

    database: Database
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    connections: ConnectionRegistry
    limiter: Limiter
    lifetime_ms: int

    def __post_init__(self) -> None:
        self._waiting: dict[Connection, _Wait] = {}
        self._lock = asyncio.Lock()

    async def get(self, invitation_id: str) -> Invitation:
        return await self.database.read(invitation_store.get, invitation_id)

    async def list_open(self, host: Account) -> list[Invitation]:
        return await self.database.read(invitation_store.list_open, host.id)

    async def create(self, host: Account, offer: requests.Offer) -> Invitation:
        game, terms = checked_terms(self.catalog, offer)
        await self.decks.supplier(host, game, offer.deck)

        def create(db: Db) -> Invitation:
            self.limiter.invitations.check(len(invitation_store.list_open(db, host.id)))
            return invitation_store.create(db, host.id, terms, offer.deck, self.lifetime_ms)

        return await self.database.write(create)

    async def attend(self, connection: Connection, request: requests.Attend) -> None:
        """Start the match if the other player is waiting, and otherwise wait.

        A connection waits at one invitation only, the last that it named.
        """
        account = require_account(connection)
        async with self._lock:
            invitation = await self.database.read(invitation_store.get, request.invitation)
            if invitation.match:
                raise Refusal(Code.NOT_FOUND, "this invitation has been taken up already")
            host_id, host_deck = await self.database.read(
                invitation_store.host_and_deck, invitation.id
            )
            if invitation.rated and account.id != host_id == account.owner_key:
                raise Refusal(Code.FORBIDDEN, "accounts of one owner can only play unrated")
            game = self.catalog.current(invitation.game, invitation.pool)
            deck = host_deck if account.id == host_id and request.deck is None else request.deck
            entrant = await Entrant.create(connection, self.decks, game, deck)
            for other in self._waiting_at(invitation.id):
                if (other.account.id == host_id) != (account.id == host_id):
                    await self._start(invitation, other, entrant)
                    for waiting in self._waiting_at(invitation.id):
                        if waiting.account.id in (account.id, other.account.id):
                            self.forget(waiting.connection)
                    self._close(invitation.id, "taken")
                    self.forget(connection)
                    return
            self.forget(connection)
            left = (invitation.expires_at - utc_now()).total_seconds()
            loop = asyncio.get_running_loop()
            expiry = loop.call_later(left, self._close, invitation.id, "expired")
            accepted = None
            if account.id != host_id:
                message = f"{account.name} has accepted your invitation to {game.title}"
                accepted = _notice("invitation_accepted", message, invitation.id)
                self.connections.deliver(host_id, accepted)
            self._waiting[connection] = _Wait(invitation.id, host_id, entrant, expiry, accepted)
            connection.set_pending("invitation", PendingRequest(request))

    async def withdraw(self, host: Account, invitation_id: str) -> None:
        async with self._lock:
            await self.database.write(invitation_store.remove, host.id, invitation_id)
            self._close(invitation_id, "withdrawn")

    async def withdraw_all(self, host_id: int) -> None:
        """Withdraw an account's open invitations, and tell whoever is waiting at them."""

        def remove(db: Db) -> None:
            for invitation in invitation_store.list_open(db, host_id):
                invitation_store.remove(db, host_id, invitation.id)

        async with self._lock:
            await self.database.write(remove)
            for each in {w.invitation for w in self._waiting.values() if w.host_id == host_id}:
                self._close(each, "withdrawn")

    def forget(self, connection: Connection) -> None:
        """Stop a connection waiting, and tell the host if nobody else is."""
        if wait := self._waiting.pop(connection, None):
            wait.expiry.cancel()
            connection.set_pending("invitation", None)
            if wait.accepted and not self._waiting_at(wait.invitation):
                message = "nobody is waiting at your invitation any more"
                left = _notice("invitation_left", message, wait.invitation)
                self.connections.deliver(wait.host_id, left)

    def send_accepted(self, connection: Connection) -> None:
        """Tell a new connection who is waiting at its account's invitations."""
        account = require_account(connection)
        for wait in self._waiting.values():
            if wait.accepted and wait.host_id == account.id:
                connection.send(wait.accepted)

    def _waiting_at(self, invitation_id: str) -> list[Entrant]:
        return [wait.entrant for wait in self._waiting.values() if wait.invitation == invitation_id]

    def _close(self, invitation_id: str, reason: Literal["expired", "taken", "withdrawn"]) -> None:
        closed = InvitationClosed(type="invitation_closed", invitation=invitation_id, reason=reason)
        for entrant in self._waiting_at(invitation_id):
            self.forget(entrant.connection)
            entrant.connection.send(closed)

    async def _start(self, invitation: Invitation, one: Entrant, other: Entrant) -> None:
        check_opponents(one.account, other.account, rated=invitation.rated)
        game = self.catalog.current(invitation.game, invitation.pool)
        is_rated = invitation.rated and can_be_rated(one.account, other.account)
        await self.starter.start(
            game,
            invitation.options,
            [one.player(game), other.player(game)],
            invitation.clock,
            ladder=open_ladder(invitation.game) if is_rated else None,
            challenge=invitation.id,
        )
