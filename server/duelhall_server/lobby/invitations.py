"""A stored offer to whoever has its link. The match starts when both are there."""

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
    invitation: str
    host_id: int
    entrant: Entrant
    expiry: asyncio.TimerHandle
    accepted: Notice | None
    """What the host is told of this wait. None if it is the host's own."""


def _notice(code: str, message: str, invitation_id: str) -> Notice:
    return Notice(type="notice", code=code, message=message, invitation=invitation_id)


class Invitations:
    def __init__(
        self,
        database: Database,
        starter: MatchStarter,
        decks: DeckService,
        catalog: RulesCatalog,
        limiter: Limiter,
        lifetime_ms: int,
        connections: ConnectionRegistry,
    ) -> None:
        self._connections = connections
        self._database = database
        self._starter = starter
        self._decks = decks
        self._catalog = catalog
        self._limiter = limiter
        self._lifetime_ms = lifetime_ms
        self._waiting: dict[Connection, _Wait] = {}
        self._one_at_a_time = asyncio.Lock()

    async def create(self, host: Account, offer: requests.Offer) -> Invitation:
        game, terms = checked_terms(self._catalog, offer)
        await self._decks.supplier(host, game, offer.deck)

        def create(db: Db) -> Invitation:
            self._limiter.invitations.check(len(invitation_store.list_open(db, host.id)))
            return invitation_store.create(db, host.id, terms, offer.deck, self._lifetime_ms)

        return await self._database.write(create)

    async def attend(self, connection: Connection, request: requests.Attend) -> None:
        """A connection waits at one invitation: the last that it named."""
        account = require_account(connection)
        async with self._one_at_a_time:
            invitation = await self._database.read(invitation_store.get, request.invitation)
            if invitation.match:
                raise Refusal(Code.NOT_FOUND, "this invitation has been taken up already")
            host_id, host_deck = await self._database.read(
                invitation_store.host_and_deck, invitation.id
            )
            if invitation.rated and account.id != host_id == account.owner_key:
                raise Refusal(Code.FORBIDDEN, "accounts of one owner can only play unrated")
            game = self._catalog.current(invitation.game, invitation.pool)
            deck = host_deck if account.id == host_id and request.deck is None else request.deck
            entrant = await Entrant.admit(connection, self._decks, game, deck)
            for other in self._at(invitation.id):
                if (other.account.id == host_id) != (account.id == host_id):
                    await self._start(invitation, other, entrant)
                    for there in self._at(invitation.id):
                        if there.account.id in (account.id, other.account.id):
                            self.forget(there.connection)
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
                self._connections.deliver(host_id, accepted)
            self._waiting[connection] = _Wait(invitation.id, host_id, entrant, expiry, accepted)
            connection.set_pending("invitation", PendingRequest(request))

    async def withdraw(self, host: Account, invitation_id: str) -> None:
        async with self._one_at_a_time:
            await self._database.write(invitation_store.remove, host.id, invitation_id)
            self._close(invitation_id, "withdrawn")

    async def withdraw_all(self, host_id: int) -> None:
        """Withdraws an account's open invitations, and tells whoever waits at them."""

        def remove(db: Db) -> None:
            for invitation in invitation_store.list_open(db, host_id):
                invitation_store.remove(db, host_id, invitation.id)

        async with self._one_at_a_time:
            await self._database.write(remove)
            for each in {w.invitation for w in self._waiting.values() if w.host_id == host_id}:
                self._close(each, "withdrawn")

    def forget(self, connection: Connection) -> None:
        if wait := self._waiting.pop(connection, None):
            wait.expiry.cancel()
            connection.set_pending("invitation", None)
            if wait.accepted and not self._at(wait.invitation):
                message = "nobody is waiting at your invitation any more"
                left = _notice("invitation_left", message, wait.invitation)
                self._connections.deliver(wait.host_id, left)

    def remind(self, connection: Connection) -> None:
        """Tells a new connection who is waiting at its account's invitations."""
        account = require_account(connection)
        for wait in self._waiting.values():
            if wait.accepted and wait.host_id == account.id:
                connection.send(wait.accepted)

    def _at(self, invitation_id: str) -> list[Entrant]:
        return [wait.entrant for wait in self._waiting.values() if wait.invitation == invitation_id]

    def _close(self, invitation_id: str, reason: Literal["expired", "taken", "withdrawn"]) -> None:
        closed = InvitationClosed(type="invitation_closed", invitation=invitation_id, reason=reason)
        for entrant in self._at(invitation_id):
            self.forget(entrant.connection)
            entrant.connection.send(closed)

    async def _start(self, invitation: Invitation, one: Entrant, other: Entrant) -> None:
        check_opponents(one.account, other.account, rated=invitation.rated)
        game = self._catalog.current(invitation.game, invitation.pool)
        is_rated = invitation.rated and can_be_rated(one.account, other.account)
        await self._starter.start(
            game,
            invitation.options,
            [one.player(game), other.player(game)],
            invitation.clock,
            ladder=open_ladder(invitation.game) if is_rated else None,
            challenge=invitation.id,
        )
