"""Challenges: offers of a match to players who are online. It starts when all have accepted."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from duelhall_games import Deck, Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import ChallengeAccepted, ChallengeClosed, Challenged
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_ordered_id
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.multimap import MultiMap
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.challenge_messages import (
    CloseReason,
    challenged_message,
    closed_message,
    no_such_challenge,
)
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.lobby.offer_starter import OfferStarter
from duelhall_server.lobby.terms import Arrangement, check_opponents, checked_terms, rematch_id
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(eq=False)
class _Challenge:
    message: Challenged
    terms: Terms
    game: Game
    arrangement: Arrangement | None
    challenger: Entrant
    opponents: list[Account]
    expires_at: float
    accepted: dict[int, Entrant] = field(default_factory=dict)
    """The opponents who have accepted and wait for the others, by account."""

    expiry: asyncio.TimerHandle = field(init=False)

    @property
    def id(self) -> str:
        return self.message["challenge"]

    @property
    def players(self) -> list[Account]:
        return [self.challenger.account, *self.opponents]

    @property
    def entrants(self) -> list[Entrant]:
        """The players who have agreed to the match so far."""
        return [self.challenger, *self.accepted.values()]


@dataclass(eq=False)
class Challenges:
    """The open challenges, which are kept in memory.

    One ends with the connection that made it, and with any that has accepted it.
    """

    offer_starter: OfferStarter
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    ladders: LadderRegistry
    connections: ConnectionRegistry
    limiter: Limiter
    lifetime_ms: int

    def __post_init__(self) -> None:
        self._open: dict[str, _Challenge] = {}
        self._starting: dict[str, _Challenge] = {}
        self._sent: MultiMap[int, _Challenge] = MultiMap()
        self._received: MultiMap[int, _Challenge] = MultiMap()

    def __contains__(self, challenge_id: str) -> bool:
        return challenge_id in self._open

    async def offer(
        self,
        connection: Connection,
        request: requests.Challenge,
        arrangement: Arrangement | None = None,
    ) -> str:
        """Open a challenge, tell the opponents, and return its id."""
        rematch = arrangement.rematch if arrangement else None
        challenge_id = rematch_id(rematch) if rematch else new_ordered_id()
        challenge = await self._create(connection, request, challenge_id, None, arrangement)
        recipients = [
            each
            for opponent in challenge.opponents
            for each in self.connections.for_account(opponent.id)
            if each.receives_challenges
        ]
        for recipient in recipients:
            recipient.allow_answers()
        self.connections.send_all(recipients, challenge.message)
        return challenge.id

    async def restore(
        self,
        connection: Connection,
        request: requests.Challenge | requests.Accept,
        challenge_id: str,
        since: float,
        arrangement: Arrangement | None = None,
    ) -> None:
        """Repeat a challenge or an acceptance under a new leader, unless its match has started."""
        running = self.starter.directory.for_account(require_account(connection).id)
        if any(each.challenge == challenge_id for each in running):
            connection.set_pending(challenge_id, None)
        elif isinstance(request, requests.Challenge):
            await self._create(connection, request, challenge_id, since, arrangement)
        else:
            await self.accept(connection, request)

    def announce_expired(
        self,
        connection: Connection,
        request: requests.Challenge | requests.Accept,
        challenge_id: str,
    ) -> None:
        """Tell the players of a challenge or an acceptance that a new leader could not restore."""
        closed = closed_message(challenge_id, "expired")
        if isinstance(request, requests.Challenge):
            for account in self._online_players(connection, request):
                self.connections.deliver(account.id, closed)
        elif challenge := self._open.get(challenge_id):
            self._close(challenge, "expired", connection.account)
        else:
            connection.send(closed)

    def withdraw_without_leader(self, connection: Connection) -> None:
        """Tell the players on this node that a closed connection's challenges are withdrawn.

        While there is no leader, each node does this for its own sockets.
        """
        for key, pending in connection.pending.items():
            if isinstance(pending.request, requests.Challenge):
                for account in self._online_players(connection, pending.request):
                    self.connections.send_all(
                        self.connections.local_for_account(account.id),
                        closed_message(key, "withdrawn"),
                    )
        connection.pending.clear()

    async def accept(self, connection: Connection, request: requests.Accept) -> None:
        """Record an acceptance, or start the match if it is the last. It may be repeated."""
        found = self._find_received(connection, request.challenge)
        entrant = await self._enter(connection, found.game, request.deck, found.arrangement)
        # Look again: others may have answered while the deck was being read.
        challenge = self._find_received(connection, request.challenge)
        if len({*challenge.accepted, entrant.account.id}) == len(challenge.opponents):
            await self._start(challenge, entrant)
            return
        earlier = challenge.accepted.get(entrant.account.id)
        challenge.accepted[entrant.account.id] = entrant
        if earlier:
            earlier.connection.set_pending(challenge.id, None)
        connection.set_pending(challenge.id, PendingRequest(request))
        if not earlier:
            names = [each.account.name for each in challenge.accepted.values()]
            challenge.message["accepted"] = names
            self._tell_players(
                challenge,
                ChallengeAccepted(
                    type="challenge_accepted", challenge=challenge.id, accepted=names
                ),
            )

    async def join_if_open(self, connection: Connection, request: requests.Accept) -> bool:
        """Return whether the player is in that open challenge, and accept it if they have not."""
        account, key = require_account(connection), request.challenge
        challenge = self._open.get(key) or self._starting.get(key)
        if not challenge or all(each.id != account.id for each in challenge.players):
            return False
        if key in self._open and all(each.account.id != account.id for each in challenge.entrants):
            await self.accept(connection, request)
        return True

    def decline(
        self, connection: Connection, challenge_id: str, message: str | None = None
    ) -> None:
        challenge = self._find_received(connection, challenge_id)
        self._close(challenge, "declined", connection.account, message)

    def withdraw(self, connection: Connection, challenge_id: str) -> None:
        account = require_account(connection)
        challenge = self._find(challenge_id)
        if challenge.challenger.account.id != account.id:
            raise Refusal(Code.FORBIDDEN, "only the challenger can withdraw a challenge")
        self._close(challenge, "withdrawn", account)

    def send_open(self, connection: Connection) -> None:
        """Send a new connection the open challenges to its account."""
        connection.receives_challenges = True
        for challenge in self._received[require_account(connection).id]:
            connection.allow_answers()
            connection.send(challenge.message)

    def forget(self, connection: Connection) -> None:
        """Close the challenges that depend on a connection which has ended."""
        account = require_account(connection)
        for challenge in [*self._sent[account.id], *self._received[account.id]]:
            self._close_if_deserted(challenge)

    async def _create(
        self,
        connection: Connection,
        request: requests.Challenge,
        challenge_id: str,
        since: float | None,
        arrangement: Arrangement | None,
    ) -> _Challenge:
        """Check and add a challenge. `since` is when it was first made, if it is being restored."""
        account = require_account(connection)
        seats = 1 + len(request.opponent_names)
        game, terms = checked_terms(self.catalog, self.ladders, request, seats)
        if arrangement and arrangement.game:
            game = arrangement.game
        challenger = await self._enter(connection, game, request.deck, arrangement)
        opponents = self._find_opponents(account, request)
        self.limiter.challenges.check(len(self._sent[account.id]))
        self.starter.check_match_limit(account.id)
        rematch = arrangement.rematch if arrangement else None
        message = challenged_message(challenge_id, game, terms, [account, *opponents], rematch)
        if arrangement and arrangement.start:
            message["play_on"] = arrangement.start.match
        expires_at = asyncio.get_running_loop().time() + self.lifetime_ms / 1000
        if since is not None:
            expires_at -= time.time() - since
        challenge = _Challenge(message, terms, game, arrangement, challenger, opponents, expires_at)
        self._add(challenge)
        earlier = arrangement.earlier_match if arrangement else None
        connection.set_pending(challenge_id, PendingRequest(request, since or time.time(), earlier))
        return challenge

    async def _enter(
        self,
        connection: Connection,
        game: Game,
        deck: str | Deck | None,
        arrangement: Arrangement | None,
    ) -> Entrant:
        account = require_account(connection)
        if arrangement and arrangement.start:  # The position holds the cards.
            return Entrant(connection, account, game, lambda _: arrangement.decks.get(account.id))
        if arrangement:
            deck = arrangement.deck_for(account, deck)
        return await Entrant.create(connection, self.decks, game, deck)

    async def _start(self, challenge: _Challenge, last: Entrant) -> None:
        """Start the match. If that fails, the challenge stays open, and `last` has not accepted."""
        for waiting in challenge.accepted.values():
            if not self.connections.may_start_match(waiting.connection):
                self._close(challenge, "expired", waiting.account)
                raise _busy(waiting.account)
        game = challenge.game
        players = {entrant.account: entrant.player(game) for entrant in (*challenge.entrants, last)}
        self._remove(challenge)
        self._starting[challenge.id] = challenge
        try:
            await self.offer_starter.start(
                *(game, challenge.terms, players, challenge.id),
                arrangement=challenge.arrangement,
                requesters=[players[challenge.challenger.account]],
            )
        except Exception:
            self._add(challenge)
            self._close_if_deserted(challenge)
            raise
        finally:
            del self._starting[challenge.id]
        for entrant in challenge.entrants:
            entrant.connection.set_pending(challenge.id, None)

    def _find_opponents(self, account: Account, request: requests.Challenge) -> list[Account]:
        opponents: list[Account] = []
        for name in request.opponent_names:
            if not (opponent := self.connections.find_online(name)):
                raise Refusal(Code.NOT_FOUND, f"nobody named {name!r} is online")
            opponents.append(opponent)
        check_opponents(account, opponents, rated=request.rated)
        for opponent in opponents:
            connections = self.connections.for_account(opponent.id)
            if not any(map(self.connections.may_start_match, connections)):
                raise _busy(opponent)
        return opponents

    def _online_players(
        self, connection: Connection, request: requests.Challenge
    ) -> Iterator[Account]:
        """Yield the challenger, and those of the opponents who are online."""
        yield require_account(connection)
        yield from filter(None, map(self.connections.find_online, request.opponent_names))

    def _find(self, challenge_id: str) -> _Challenge:
        if challenge_id not in self._open:
            raise no_such_challenge(challenge_id)
        return self._open[challenge_id]

    def _find_received(self, connection: Connection, challenge_id: str) -> _Challenge:
        account = require_account(connection)
        challenge = self._find(challenge_id)
        if all(opponent.id != account.id for opponent in challenge.opponents):
            raise Refusal(Code.FORBIDDEN, "only a challenged player can answer a challenge")
        return challenge

    def _add(self, challenge: _Challenge) -> None:
        self._open[challenge.id] = challenge
        self._sent.add(challenge.challenger.account.id, challenge)
        for opponent in challenge.opponents:
            self._received.add(opponent.id, challenge)
        loop = asyncio.get_running_loop()
        challenge.expiry = loop.call_at(challenge.expires_at, self._close, challenge, "expired")

    def _remove(self, challenge: _Challenge) -> None:
        del self._open[challenge.id]
        self._sent.discard(challenge.challenger.account.id, challenge)
        for opponent in challenge.opponents:
            self._received.discard(opponent.id, challenge)
        challenge.expiry.cancel()

    def _close_if_deserted(self, challenge: _Challenge) -> None:
        """Close a challenge if a player is offline, or a connection that agreed to it has ended."""
        if challenge.challenger.connection.closing:
            self._close(challenge, "withdrawn", challenge.challenger.account)
            return
        for opponent in challenge.opponents:
            waiting = challenge.accepted.get(opponent.id)
            if not self.connections.is_online(opponent.id) or (
                waiting and waiting.connection.closing
            ):
                self._close(challenge, "expired", opponent)
                return

    def _close(
        self,
        challenge: _Challenge,
        reason: CloseReason,
        by: Account | None = None,
        message: str | None = None,
    ) -> None:
        self._remove(challenge)
        for entrant in challenge.entrants:
            entrant.connection.set_pending(challenge.id, None)
        named = by if len(challenge.opponents) > 1 else None
        self._tell_players(challenge, closed_message(challenge.id, reason, named, message))

    def _tell_players(
        self, challenge: _Challenge, message: ChallengeAccepted | ChallengeClosed
    ) -> None:
        for account in challenge.players:
            self.connections.deliver(account.id, message)


def _busy(bot: Account) -> Refusal:
    message = f"{bot.name} is finishing its matches, and takes no challenge just now"
    return Refusal(Code.FORBIDDEN, message)
