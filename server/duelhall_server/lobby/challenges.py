"""Challenges: offers of a match to one player who is online."""

import asyncio
import reprlib
import time
from dataclasses import dataclass, field
from typing import Literal

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import ChallengeClosed, Challenged
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.multimap import MultiMap
from duelhall_server.ladders.ladder import open_ladder
from duelhall_server.lobby.terms import can_be_rated, check_opponents, checked_terms
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog

_Reason = Literal["declined", "expired", "withdrawn"]


@dataclass(eq=False)
class _Challenge:
    terms: Challenged
    game: Game
    challenger: Entrant
    opponent: Account
    expires_at: float
    pending: PendingRequest
    expiry: asyncio.TimerHandle = field(init=False)


@dataclass(eq=False)
class Challenges:
    """The open challenges. They are kept in memory, and end with the challenger's connection."""

    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    connections: ConnectionRegistry
    limiter: Limiter
    lifetime_ms: int

    def __post_init__(self) -> None:
        self._open: dict[str, _Challenge] = {}
        self._sent: MultiMap[int, _Challenge] = MultiMap()
        self._received: MultiMap[int, _Challenge] = MultiMap()

    async def offer(self, connection: Connection, request: requests.Challenge) -> str:
        """Open a challenge, tell the opponent, and return its id."""
        challenge = await self._create(connection, request, new_id(), None)
        recipients = [
            each
            for each in self.connections.for_account(challenge.opponent.id)
            if each.receives_challenges
        ]
        self.connections.send_all(recipients, challenge.terms)
        return challenge.terms["challenge"]

    async def restore(
        self, connection: Connection, request: requests.Challenge, challenge_id: str, since: float
    ) -> None:
        """Reopen a challenge under a new leader, unless its match has started meanwhile."""
        running = self.starter.directory.for_account(require_account(connection).id)
        if any(each.challenge == challenge_id for each in running):
            connection.set_pending(challenge_id, None)
        else:
            await self._create(connection, request, challenge_id, since)

    def announce_expired(
        self, connection: Connection, request: requests.Challenge, challenge_id: str
    ) -> None:
        """Tell both players of a challenge that a new leader could not restore."""
        for account in (connection.account, self.connections.find_online(request.opponent)):
            if account:
                self.connections.deliver(account.id, _closed_message(challenge_id, "expired"))

    def withdraw_without_leader(self, connection: Connection) -> None:
        """Tell the players on this node that a closed connection's challenges are withdrawn.

        While there is no leader, each node does this for its own sockets.
        """
        for key, pending in connection.pending.items():
            if isinstance(pending.request, requests.Challenge):
                for account in (
                    connection.account,
                    self.connections.find_online(pending.request.opponent),
                ):
                    if account:
                        self.connections.send_all(
                            self.connections.local_for_account(account.id),
                            _closed_message(key, "withdrawn"),
                        )
        connection.pending.clear()

    async def _create(
        self,
        connection: Connection,
        request: requests.Challenge,
        challenge_id: str,
        since: float | None,
    ) -> _Challenge:
        """Check and add a challenge. `since` is when it was first made, if it is being restored."""
        account = require_account(connection)
        game, offered = checked_terms(self.catalog, request)
        challenger = await Entrant.create(connection, self.decks, game, request.deck)
        opponent = self._find_opponent(account, request)
        self.limiter.challenges.check(len(self._sent[account.id]))
        self.starter.check_match_limit(account.id)
        terms = Challenged(
            type="challenged",
            challenge=challenge_id,
            challenger=account.name,
            game=game.id,
            options=offered.options,
            rules=game.rules_hash,
            clock=offered.clock,
            rated=request.rated and can_be_rated(account, opponent),
        )
        if offered.pool:
            terms["pool"] = offered.pool
        expires_at = asyncio.get_running_loop().time() + self.lifetime_ms / 1000
        pending = PendingRequest(request) if since is None else PendingRequest(request, since)
        if since is not None:
            expires_at -= time.time() - since
        challenge = _Challenge(terms, game, challenger, opponent, expires_at, pending)
        self._add(challenge)
        return challenge

    async def accept(self, connection: Connection, request: requests.Accept) -> None:
        game = self._find_received(connection, request.challenge).game
        entrant = await Entrant.create(connection, self.decks, game, request.deck)
        # Look again: another tab may have answered while the deck was being read.
        challenge = self._find_received(connection, request.challenge)
        terms = challenge.terms
        challenger = challenge.challenger.player(game)
        self._remove(challenge)
        try:
            await self.starter.start(
                game,
                terms["options"],
                [challenger, entrant.player(game)],
                terms["clock"],
                ladder=open_ladder(game.id) if terms["rated"] else None,
                challenge=terms["challenge"],
                requesters=[challenger],
            )
        except Exception:
            self._add(challenge)
            if challenge.challenger.connection.closing:
                self._close(challenge, "withdrawn")
            raise
        challenge.challenger.connection.set_pending(terms["challenge"], None)

    def decline(
        self, connection: Connection, challenge_id: str, message: str | None = None
    ) -> None:
        self._close(self._find_received(connection, challenge_id), "declined", message)

    def withdraw(self, connection: Connection, challenge_id: str) -> None:
        account = require_account(connection)
        challenge = self._find(challenge_id)
        if challenge.challenger.account.id != account.id:
            raise Refusal(Code.FORBIDDEN, "only the challenger can withdraw a challenge")
        self._close(challenge, "withdrawn")

    def send_open(self, connection: Connection) -> None:
        """Send a new connection the challenges that await its answer."""
        connection.receives_challenges = True
        for challenge in self._received[require_account(connection).id]:
            connection.send(challenge.terms)

    def forget(self, connection: Connection) -> None:
        """Close the challenges that depend on a connection which has ended."""
        account = require_account(connection)
        for challenge in self._sent[account.id]:
            if challenge.challenger.connection is connection:
                self._close(challenge, "withdrawn")
        if not self.connections.is_online(account.id):
            for challenge in self._received[account.id]:
                self._close(challenge, "expired")

    def _find_opponent(self, account: Account, request: requests.Challenge) -> Account:
        opponent = self.connections.find_online(request.opponent)
        if opponent is None:
            raise Refusal(Code.NOT_FOUND, f"nobody named {request.opponent!r} is online")
        check_opponents(account, opponent, rated=request.rated)
        if not any(
            map(self.connections.may_start_match, self.connections.for_account(opponent.id))
        ):
            message = f"{opponent.name} is finishing its matches, and takes no challenge just now"
            raise Refusal(Code.FORBIDDEN, message)
        return opponent

    def _find(self, challenge_id: str) -> _Challenge:
        if challenge_id not in self._open:
            message = f"there is no open challenge {reprlib.repr(challenge_id)}; it may be spent"
            raise Refusal(Code.NOT_FOUND, message)
        return self._open[challenge_id]

    def _find_received(self, connection: Connection, challenge_id: str) -> _Challenge:
        account = require_account(connection)
        challenge = self._find(challenge_id)
        if challenge.opponent.id != account.id:
            raise Refusal(Code.FORBIDDEN, "only the challenged player can answer a challenge")
        return challenge

    def _add(self, challenge: _Challenge) -> None:
        self._open[challenge.terms["challenge"]] = challenge
        self._sent.add(challenge.challenger.account.id, challenge)
        self._received.add(challenge.opponent.id, challenge)
        challenge.challenger.connection.set_pending(challenge.terms["challenge"], challenge.pending)
        loop = asyncio.get_running_loop()
        challenge.expiry = loop.call_at(challenge.expires_at, self._close, challenge, "expired")

    def _remove(self, challenge: _Challenge) -> None:
        del self._open[challenge.terms["challenge"]]
        self._sent.discard(challenge.challenger.account.id, challenge)
        self._received.discard(challenge.opponent.id, challenge)
        challenge.expiry.cancel()

    def _close(self, challenge: _Challenge, reason: _Reason, message: str | None = None) -> None:
        self._remove(challenge)
        challenge.challenger.connection.set_pending(challenge.terms["challenge"], None)
        closed = _closed_message(challenge.terms["challenge"], reason)
        if message:
            closed["message"] = message
        self.connections.deliver(challenge.challenger.account.id, closed)
        self.connections.deliver(challenge.opponent.id, closed)


def _closed_message(challenge_id: str, reason: _Reason) -> ChallengeClosed:
    return ChallengeClosed(type="challenge_closed", challenge=challenge_id, reason=reason)
