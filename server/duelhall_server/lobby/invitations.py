"""Invitations: offers of a match to whoever has the link. It starts when all are connected.

Those to a correspondence match need nobody connected, and are passed on to `correspondence.py`.
"""

import asyncio
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection as Db

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import InvitationClosed, InvitationWaiting, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby import invitation_store
from duelhall_server.lobby.correspondence import CorrespondenceOffers
from duelhall_server.lobby.invitation_store import Invitation
from duelhall_server.lobby.offer_starter import OfferStarter
from duelhall_server.lobby.open_seats import OpenSeats
from duelhall_server.lobby.terms import check_owners_differ, checked_terms
from duelhall_server.matches.entrant import Entrant
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(frozen=True)
class _Wait:
    """A connection that is waiting at an invitation."""

    invitation: Invitation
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
    offer_starter: OfferStarter
    correspondence: CorrespondenceOffers
    decks: DeckService
    catalog: RulesCatalog
    ladders: LadderRegistry
    connections: ConnectionRegistry
    limiter: Limiter
    lifetime_ms: int

    def __post_init__(self) -> None:
        self._waiting: dict[Connection, _Wait] = {}
        self._lock = asyncio.Lock()

    async def get(self, invitation_id: str) -> Invitation:
        return await self.database.read(invitation_store.get, invitation_id)

    async def list_open(self, account: Account) -> list[Invitation]:
        return await self.database.read(invitation_store.list_agreed, account.id)

    async def create(self, host: Account, offer: requests.Invite) -> Invitation:
        if isinstance(offer.clock, requests.DaysPerMove):
            return await self.correspondence.invite(host, offer)
        game, terms = checked_terms(self.catalog, self.ladders, offer, offer.seats)
        await self.decks.supplier(host, game, offer.deck)

        def create(db: Db) -> Invitation:
            self.limiter.invitations.check(len(invitation_store.list_open(db, host.id)))
            made = invitation_store.create(
                db, host.id, terms, offer.deck, self.lifetime_ms, offer.listed
            )
            return invitation_store.get(db, made)

        return await self.database.write(create)

    async def attend(self, connection: Connection, request: requests.Attend) -> None:
        """Start the match if the host and enough others are there now, and otherwise wait.

        A connection waits at one invitation only, the last that it named.
        """
        account = require_account(connection)
        async with self._lock:
            invitation = await self.database.read(invitation_store.get, request.invitation)
            if invitation.match:
                raise Refusal(Code.NOT_FOUND, "this invitation has been taken up already")
            if invitation.is_correspondence:
                await self.correspondence.attend(connection, request)
                return
            host, host_deck = await self.database.read(
                invitation_store.host_and_deck, invitation.id
            )
            game = self.catalog.current(invitation.game, invitation.pool)
            deck = host_deck if account.id == host.id and request.deck is None else request.deck
            entrant = await Entrant.create(connection, self.decks, game, deck)
            # By account, as a person may wait in several tabs.
            present = {
                each.account.id: each for each in [*self._waiting_at(invitation.id), entrant]
            }
            if invitation.rated:
                check_owners_differ([host, *(each.account for each in present.values())])
            if host.id in present and len(present) >= invitation.seats:
                players = [present.pop(host.id), *present.values()][: invitation.seats]
                await self._start(invitation, players, entrant)
            else:
                self._wait(invitation, host.id, entrant)
                connection.set_pending("invitation", PendingRequest(request))

    async def withdraw(self, account: Account, invitation_id: str) -> None:
        """Withdraw the account's invitation, or give up its seat at one for correspondence."""
        if await self.correspondence.leave_if_player(account, invitation_id):
            return
        async with self._lock:
            await self.database.write(invitation_store.remove, account.id, invitation_id)
            self._close(invitation_id, "withdrawn")

    async def withdraw_all(self, host_id: int) -> None:
        """Withdraw an account's open invitations, and tell whoever is waiting at them."""

        def remove(db: Db) -> None:
            for invitation in invitation_store.list_open(db, host_id):
                invitation_store.delete_by_id(db, invitation.id)

        await self.correspondence.leave_all(host_id)
        async with self._lock:
            await self.database.write(remove)
            for each in {w.invitation.id for w in self._waiting.values() if w.host_id == host_id}:
                self._close(each, "withdrawn")

    def forget(self, connection: Connection) -> None:
        """Stop a connection waiting, and tell those whom that concerns."""
        if wait := self._stop_waiting(connection):
            self._announce_waiting(wait.invitation)

    def send_accepted(self, connection: Connection) -> None:
        """Tell a new connection who is waiting at its account's invitations."""
        account = require_account(connection)
        for wait in self._waiting.values():
            if wait.accepted and wait.host_id == account.id:
                connection.send(wait.accepted)

    def open_seats(self) -> list[OpenSeats]:
        """Return the listed invitations at which the host is waiting."""
        present: dict[str, dict[int, Account]] = {}
        hosted: dict[str, _Wait] = {}
        for wait in self._waiting.values():
            if wait.invitation.listed:
                account = wait.entrant.account
                present.setdefault(wait.invitation.id, {})[account.id] = account
                if account.id == wait.host_id:
                    hosted[wait.invitation.id] = wait
        return [
            OpenSeats.at_invitation(
                key, wait.invitation, [present[key].pop(wait.host_id), *present[key].values()]
            )
            for key, wait in hosted.items()
        ]

    def _waiting_at(self, invitation_id: str) -> list[Entrant]:
        return [w.entrant for w in self._waiting.values() if w.invitation.id == invitation_id]

    def _wait(self, invitation: Invitation, host_id: int, entrant: Entrant) -> None:
        self.forget(entrant.connection)
        left = (invitation.expires_at - utc_now()).total_seconds()
        expiry = asyncio.get_running_loop().call_later(left, self._close, invitation.id, "expired")
        account, accepted = entrant.account, None
        if account.id != host_id:
            message = f"{account.name} has accepted your invitation to {entrant.game.title}"
            accepted = _notice("invitation_accepted", message, invitation.id)
            self.connections.deliver(host_id, accepted)
        self._waiting[entrant.connection] = _Wait(invitation, host_id, entrant, expiry, accepted)
        self._announce_waiting(invitation)

    def _stop_waiting(self, connection: Connection) -> _Wait | None:
        """End a connection's wait, if it has one, and tell the host if nobody else is waiting."""
        if wait := self._waiting.pop(connection, None):
            wait.expiry.cancel()
            connection.set_pending("invitation", None)
            if wait.accepted and not self._waiting_at(wait.invitation.id):
                message = "nobody is waiting at your invitation any more"
                left = _notice("invitation_left", message, wait.invitation.id)
                self.connections.deliver(wait.host_id, left)
        return wait

    def _announce_waiting(self, invitation: Invitation) -> None:
        """Tell those who wait who else does. With two seats, they would never play each other."""
        if invitation.seats > 2:
            waiting = self._waiting_at(invitation.id)
            message = InvitationWaiting(
                type="invitation_waiting",
                invitation=invitation.id,
                seats=invitation.seats,
                waiting=list(dict.fromkeys(each.account.name for each in waiting)),
            )
            self.connections.send_all([each.connection for each in waiting], message)

    def _close(self, invitation_id: str, reason: Literal["expired", "taken", "withdrawn"]) -> None:
        closed = InvitationClosed(type="invitation_closed", invitation=invitation_id, reason=reason)
        for entrant in self._waiting_at(invitation_id):
            self._stop_waiting(entrant.connection)
            entrant.connection.send(closed)

    async def _start(self, invitation: Invitation, players: list[Entrant], last: Entrant) -> None:
        """Start the match that `last` has completed, and send away those who have no seat."""
        game = self.catalog.current(invitation.game, invitation.pool)
        by_account = {each.account: each.player(game) for each in players}
        await self.offer_starter.start(game, invitation, by_account, invitation.id)
        seated = {each.account.id for each in players}
        for waiting in self._waiting_at(invitation.id):
            if waiting.account.id in seated:
                self._stop_waiting(waiting.connection)
        self._close(invitation.id, "taken")
        self.forget(last.connection)
