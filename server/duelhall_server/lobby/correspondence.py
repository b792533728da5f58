"""Challenges and invitations to correspondence matches, for which nobody needs to be connected.

Both are stored as invitations, with a row for each player. The match starts when the last accepts.
"""

import asyncio
import contextlib
from dataclasses import dataclass

from sqlalchemy import Connection as Db

from duelhall_games import Deck, Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import (
    DAY_MS,
    ChallengeAccepted,
    InvitationWaiting,
    Message,
)
from duelhall_server.accounts import account_store
from duelhall_server.accounts.decks import DeckService
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_ordered_id
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby import invitation_store, invitee_store
from duelhall_server.lobby.challenge_messages import (
    challenged_message,
    closed_message,
    no_such_challenge,
)
from duelhall_server.lobby.invitation_store import Invitation, Terms
from duelhall_server.lobby.invitee_store import Invitee, StoredOffer
from duelhall_server.lobby.offer_starter import OfferStarter
from duelhall_server.lobby.rematch_terms import arrangement_for
from duelhall_server.lobby.terms import (
    Arrangement,
    check_opponents,
    checked_terms,
    rematch_id,
)
from duelhall_server.matches import match_store
from duelhall_server.matches.log import Player
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog

_LIFETIME_MS = 14 * DAY_MS


@dataclass(eq=False)
class CorrespondenceOffers:
    """Makes, answers and withdraws these offers. All but `invite` runs on the leader."""

    database: Database
    offer_starter: OfferStarter
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    ladders: LadderRegistry
    connections: ConnectionRegistry
    limiter: Limiter
    privacy: Privacy

    def __post_init__(self) -> None:
        self._lock = asyncio.Lock()
        self._in_challenges: set[int] = set()
        """Every account that is in a stored challenge, and maybe more. The rest cost no read."""

    async def open(self) -> None:
        self._in_challenges = await self.database.read(invitee_store.accounts_in_challenges)

    def may_have_challenge(self, connection: Connection) -> bool:
        return require_account(connection).id in self._in_challenges

    async def invite(self, host: Account, offer: requests.Invite) -> Invitation:
        game, terms = checked_terms(self.catalog, self.ladders, offer, offer.seats)
        players = [await self._accepting(host, game, offer.deck)]

        def create(db: Db) -> Invitation:
            self.limiter.invitations.check(len(invitation_store.list_open(db, host.id)))
            made = invitation_store.create(db, host.id, terms, None, _LIFETIME_MS, offer.listed)
            invitee_store.add(db, made, players)
            return invitation_store.get(db, made)

        return await self.database.write(create)

    async def offer(
        self,
        connection: Connection,
        request: requests.Challenge,
        arrangement: Arrangement | None = None,
    ) -> str:
        """Store a challenge, tell the opponents who are online, and return its id."""
        account, seats = require_account(connection), 1 + len(request.opponent_names)
        game, terms = checked_terms(self.catalog, self.ladders, request, seats)
        deck = arrangement.deck_for(account, request.deck) if arrangement else request.deck
        players = [await self._accepting(account, game, deck)]
        opponents = await self.database.read(_find_people, request.opponent_names)
        check_opponents(account, opponents, rated=request.rated)
        players += [Invitee(opponent, accepted=False) for opponent in opponents]
        self._check_admitted(players)
        rematch = arrangement.rematch if arrangement else None
        if not rematch:
            for opponent in opponents:
                self.limiter.declined_challenges.check(_pair_key(account, opponent))
        offer_id = rematch_id(rematch) if rematch else new_ordered_id()
        async with self._lock:
            self._in_challenges.update(each.account.id for each in players)
            offer = await self.database.write(self._store, offer_id, terms, players, rematch)
            for opponent in opponents:
                for each in self.connections.for_account(opponent.id):
                    if each.receives_challenges:
                        self._send_challenge(each, offer)
        return offer_id

    async def send_open(self, connection: Connection) -> None:
        """Send a new connection the stored challenges to its account."""
        if not self.may_have_challenge(connection):
            return
        account = require_account(connection)
        async with self._lock:
            offers = await self.database.read(invitee_store.offers_of, account.id)
            if not (challenges := [offer for offer in offers if offer.is_challenge]):
                self._in_challenges.discard(account.id)
            for offer in challenges:
                if offer.host.id != account.id:
                    with contextlib.suppress(Refusal):  # Its game, pool or guest may be gone.
                        self._check_admitted(offer.players)
                        self._send_challenge(connection, offer)

    async def accept(self, connection: Connection, request: requests.Accept) -> None:
        account = require_account(connection)
        async with self._lock:
            offer = await self._received(account, request.challenge)
            await self._take_seat(offer, account, request.deck)

    async def join_if_open(self, connection: Connection, request: requests.Accept) -> bool:
        """Return whether the player is in that open challenge, and accept it if they have not."""
        if not self.may_have_challenge(connection):
            return False
        account = require_account(connection)
        async with self._lock:
            offer = await self.database.read(invitee_store.find, request.challenge)
            if not offer or not (own := offer.seat_of(account)):
                return False
            if not own.accepted:
                await self._take_seat(offer, account, request.deck)
        return True

    async def attend(self, connection: Connection, request: requests.Attend) -> None:
        """Take a seat at an invitation, which is kept when the connection ends."""
        account = require_account(connection)
        async with self._lock:
            if not (offer := await self.database.read(invitee_store.find, request.invitation)):
                raise Refusal(Code.NOT_FOUND, "this invitation has been taken up already")
            if request.deck is not None or not offer.seat_of(account):
                await self._take_seat(offer, account, request.deck)

    async def decline(self, connection: Connection, challenge_id: str, message: str | None) -> None:
        account = require_account(connection)
        async with self._lock:
            offer = await self._received(account, challenge_id)
            await self._leave(offer, account, message)
            if not offer.rematch:
                self.limiter.declined_challenges.allows(_pair_key(offer.host, account))

    async def withdraw(self, connection: Connection, challenge_id: str) -> None:
        account = require_account(connection)
        async with self._lock:
            offer = await self._challenge(challenge_id)
            if offer.host.id != account.id:
                raise Refusal(Code.FORBIDDEN, "only the challenger can withdraw a challenge")
            await self._leave(offer, account)

    async def leave_if_player(self, account: Account, offer_id: str) -> bool:
        """Withdraw an offer, or give up a seat in it. Return whether the account had a seat."""
        async with self._lock:
            offer = await self.database.read(invitee_store.find, offer_id)
            if not offer or not offer.seat_of(account):
                return False
            await self._leave(offer, account)
        return True

    async def leave_all(self, account_id: int) -> None:
        """Take an account that has been deleted or banned out of every offer."""
        async with self._lock:
            for offer in await self.database.read(invitee_store.offers_of, account_id):
                for each in offer.players:
                    if each.account.id == account_id:
                        await self._leave(offer, each.account)

    def _store(
        self, db: Db, offer_id: str, terms: Terms, players: list[Invitee], rematch: str | None
    ) -> StoredOffer:
        host, *opponents = (each.account for each in players)
        self.limiter.invitations.check(len(invitation_store.list_open(db, host.id)))
        if not rematch:  # A match has only one, so rematches cannot flood anybody.
            for opponent in opponents:
                self._check_room_for_challenge(db, host, opponent)
        invitation_store.create_challenge(db, offer_id, host.id, terms, _LIFETIME_MS, rematch)
        invitee_store.add(db, offer_id, players)
        return StoredOffer(offer_id, terms, players, is_challenge=True, rematch=rematch)

    def _check_room_for_challenge(self, db: Db, host: Account, opponent: Account) -> None:
        """Refuse a challenge past the share of its host, of all guests or of all members."""
        limiter, waiting = self.limiter, invitee_store.waiting_challengers(db, opponent.id)
        own = sum(each.owner_key == host.owner_key for each in waiting)
        limiter.own_waiting_challenges.check(own)
        shared = limiter.guests_waiting_challenges if host.guest else limiter.waiting_challenges
        shared.check(sum(each.guest == host.guest for each in waiting))

    def _check_admitted(self, players: list[Invitee]) -> None:
        """Refuse a guest on a private server, whose offer may be from when it was open."""
        for account in (each.account for each in players):
            if account.guest and self.privacy.is_private:
                message = f"this server is private and closed to guests, and {account.name} is one"
                raise Refusal(Code.FORBIDDEN, message)

    async def _without_barred_guests(self, offer: StoredOffer) -> StoredOffer:
        """On a private server, free guests' seats at an invitation. Refuse if it needs a guest."""
        self._check_admitted(offer.players if offer.is_challenge else offer.players[:1])
        for account in [each.account for each in offer.players]:
            if account.guest and self.privacy.is_private:
                offer = await self.database.write(invitee_store.remove, offer.id, account)
        return offer

    def _check_still_below_limit(self, account: Account) -> None:
        """Refuse if a player has reached the limit on matches since agreeing to this one."""
        try:
            self.starter.check_correspondence_limit(account.id)
        except Refusal as refusal:
            message = f"{account.name} has no room for this match yet: {refusal.message}"
            raise Refusal(refusal.code, message, refusal.retry_after_ms) from None

    async def _accepting(self, account: Account, game: Game, deck: str | Deck | None) -> Invitee:
        """Check that an account may agree to a match, and fix the cards that it will bring."""
        _check_person(account)
        self.starter.check_correspondence_limit(account.id)
        return Invitee(account, True, (await self.decks.supplier(account, game, deck))(game))

    async def _challenge(self, challenge_id: str) -> StoredOffer:
        offer = await self.database.read(invitee_store.find, challenge_id)
        if not offer or not offer.is_challenge:
            raise no_such_challenge(challenge_id)
        return offer

    async def _received(self, account: Account, challenge_id: str) -> StoredOffer:
        offer = await self._challenge(challenge_id)
        if offer.host.id == account.id or not offer.seat_of(account):
            raise Refusal(Code.FORBIDDEN, "only a challenged player can answer a challenge")
        return offer

    async def _take_seat(
        self, offer: StoredOffer, account: Account, deck: str | Deck | None
    ) -> None:
        """Store an acceptance, or start the match if it is the last."""
        offer = await self._without_barred_guests(offer)
        game = self.catalog.current(offer.terms.game, offer.terms.pool)
        arrangement = None
        if offer.rematch and (earlier := await self.database.read(match_store.load, offer.rematch)):
            arrangement = arrangement_for(game, earlier)
            deck = arrangement.deck_for(account, deck)
        own = await self._accepting(account, game, deck)
        others = [each for each in offer.players if each.accepted and each.account.id != account.id]
        if len(others) + 1 < offer.terms.seats:
            self._announce_seats(await self.database.write(invitee_store.accept, offer.id, own))
            return
        for each in others:
            self._check_still_below_limit(each.account)
        players = {each.account: _as_player(each, game) for each in (*others, own)}
        await self.offer_starter.start(
            game, offer.terms, players, offer.id, arrangement=arrangement, requesters=()
        )

    async def _leave(self, offer: StoredOffer, account: Account, why: str | None = None) -> None:
        is_host = offer.host.id == account.id
        if not (is_host or offer.is_challenge):
            self._announce_seats(await self.database.write(invitee_store.remove, offer.id, account))
            return
        await self.database.write(invitation_store.delete_by_id, offer.id)
        if not offer.is_challenge:
            self._tell_players(
                offer, {"type": "invitation_closed", "invitation": offer.id, "reason": "withdrawn"}
            )
            return
        by = account if offer.terms.seats > 2 else None
        closed = closed_message(offer.id, "withdrawn" if is_host else "declined", by, why)
        self._tell_players(offer, closed)

    def _send_challenge(self, connection: Connection, offer: StoredOffer) -> None:
        game = self.catalog.current(offer.terms.game, offer.terms.pool)
        players = [each.account for each in offer.players]
        message = challenged_message(offer.id, game, offer.terms, players, offer.rematch)
        message["accepted"] = offer.accepted_names[1:]
        connection.allow_answers()
        connection.send(message)

    def _announce_seats(self, offer: StoredOffer) -> None:
        names = offer.accepted_names
        message: Message
        if offer.is_challenge:
            message = ChallengeAccepted(
                type="challenge_accepted", challenge=offer.id, accepted=names[1:]
            )
        else:
            seats = offer.terms.seats
            message = InvitationWaiting(
                type="invitation_waiting", invitation=offer.id, seats=seats, waiting=names
            )
        self._tell_players(offer, message)

    def _tell_players(self, offer: StoredOffer, message: Message) -> None:
        for each in offer.players:
            self.connections.deliver(each.account.id, message)


def _pair_key(host: Account, opponent: Account) -> str:
    return f"{host.owner_key} to {opponent.id}"


def _check_person(account: Account) -> None:
    """Refuse a bot, which would have to stay in the match, and at its version, for weeks."""
    if account.kind == "bot":
        message = f"correspondence is for people, and {account.name} is a bot; choose another clock"
        raise Refusal(Code.FORBIDDEN, message)


def _find_people(db: Db, names: list[str]) -> list[Account]:
    people = [account_store.get(db, name) for name in names]
    for person in people:
        _check_person(person)
        if account_store.ban_message(db, person.id):
            raise Refusal(Code.FORBIDDEN, f"{person.name} cannot be challenged")
    return people


def _as_player(invitee: Invitee, game: Game) -> Player:
    account, deck = invitee.account, invitee.deck
    if game.decks and deck and game.decks.problems(deck):
        message = f"the cards have changed, and the deck that {account.name} chose is now illegal"
        raise Refusal(Code.ILLEGAL_DECK, message)
    return Player(account.id, account.name, "", deck, owner_key=account.owner_key)
