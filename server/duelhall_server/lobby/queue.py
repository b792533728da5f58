"""Finds each waiting player opponents of similar rating."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from duelhall_games import Game
from duelhall_protocol import requests
from duelhall_protocol.messages import MAX_SEATS, Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.core.account import Account
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.ladders.backoff import contain_failure
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.lobby.offer_starter import OfferStarter
from duelhall_server.lobby.open_seats import OpenSeats
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.ratings import rating_store
from duelhall_server.rules.catalog import RulesCatalog, checked_seats

# How far apart two ratings may be, at first and for each second of the longer wait.
_FIRST_GAP = 200
_GAP_PER_SECOND = 100


@dataclass(frozen=True)
class Seeker:
    """A player in the queue."""

    entrant: Entrant
    seats: int
    rating: float
    since: int

    def gap_to(self, other: "Seeker") -> float:
        return abs(other.rating - self.rating)


def next_group(seekers: Iterable[Seeker], now: int) -> list[Seeker] | None:
    """Return the players of the next match, who all have different owners.

    They are whoever has waited longest and has enough opponents in range, and the nearest of those
    in rating.
    """
    waiting = sorted(seekers, key=lambda seeker: seeker.since)
    for place, seeker in enumerate(waiting):
        reach = _FIRST_GAP + _GAP_PER_SECOND * (now - seeker.since) / 1000
        others = [other for other in waiting[place + 1 :] if other.seats == seeker.seats]
        by_owner = {seeker.entrant.account.owner_key: seeker}
        for other in sorted(others, key=seeker.gap_to):
            if seeker.gap_to(other) > reach:
                break
            by_owner.setdefault(other.entrant.account.owner_key, other)
            if len(by_owner) == seeker.seats:
                return list(by_owner.values())
    return None


def _pending_key(game_id: str) -> str:
    return f"queue {game_id}"


@dataclass(eq=False)
class Queue:
    """The players who are waiting for any opponents, by game. Each names a number of seats."""

    database: Database
    offer_starter: OfferStarter
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    ladders: LadderRegistry
    now: Callable[[], int]

    def __post_init__(self) -> None:
        self._waiting: defaultdict[str, dict[int, Seeker]] = defaultdict(dict)
        self.pairing = PeriodicTask(self._pair, interval_s=0.5)

    async def join(self, connection: Connection, request: requests.Queue) -> None:
        """Put a player in a queue. An account has one place per game, however many tabs ask."""
        game = self.catalog.current(request.game)
        seats = checked_seats(game, {}, request.seats)
        entrant = await Entrant.create(connection, self.decks, game, request.deck)
        account = entrant.account
        self.starter.check_match_limit(account.id)
        rating = await self._rating(account.id, self.ladders.open_ladder(game.id, seats))
        if connection.closing:
            return  # A newer connection may have queued meanwhile, and must keep its place.
        self._remove(game.id, account.id)
        self._waiting[game.id][account.id] = Seeker(entrant, seats, rating, self.now())
        connection.set_pending(_pending_key(game.id), PendingRequest(request))
        self.pairing.wake()

    async def restore(self, connection: Connection, request: requests.Queue, since: float) -> None:
        """Put a player back under a new leader, unless the old one had found them a match."""
        if any(
            self._is_from_the_queue(each, request.game) and each.since > since
            for each in self.starter.directory.for_account(require_account(connection).id)
        ):
            connection.set_pending(_pending_key(request.game), None)
        else:
            await self.join(connection, request)

    async def leave(self, connection: Connection, game_id: str) -> None:
        self._remove(self.catalog.current(game_id).id, require_account(connection).id)
        await self.pairing.wait_idle()  # So that no match begins after the `ok`.

    def open_seats(self) -> list[OpenSeats]:
        """Return the queues that are not empty."""
        queues: defaultdict[tuple[str, int], list[Account]] = defaultdict(list)
        for game_id, waiting in self._waiting.items():
            for seeker in waiting.values():
                queues[game_id, seeker.seats].append(seeker.entrant.account)
        return [
            OpenSeats(
                self._terms(self.catalog.current(game), seats), None, queue[:MAX_SEATS], len(queue)
            )
            for (game, seats), queue in sorted(queues.items())
        ]

    def forget(self, connection: Connection) -> None:
        account = require_account(connection)
        for waiting in self._waiting.values():
            if account.id in waiting and waiting[account.id].entrant.connection is connection:
                del waiting[account.id]

    async def _rating(self, account_id: int, ladder: str | None) -> float:
        """Return a player's rating on a ladder. Without a ladder, all players are equal."""
        if ladder is None:
            return 0
        rated = await self.database.read(rating_store.current_ratings, ladder, [account_id])
        return rated[account_id].rating

    def _terms(self, game: Game, seats: int) -> Terms:
        clock, ladder = (
            requests.DEFAULT_CLOCK.to_message(),
            self.ladders.open_ladder(game.id, seats),
        )
        return Terms(game.id, seats, dict(game.options()), clock, ladder is not None, None)

    def _is_from_the_queue(self, match: RunningMatch, game_id: str) -> bool:
        seats = len(match.players)
        if match.game != game_id or match.challenge or match.tournament or seats == 1:
            return False
        return match.ladder in (None, self.ladders.open_ladder(game_id, seats))

    def _remove(self, game_id: str, account_id: int) -> None:
        if seeker := self._waiting[game_id].pop(account_id, None):
            seeker.entrant.connection.set_pending(_pending_key(game_id), None)

    async def _pair(self) -> None:
        for game_id in list(self._waiting):
            with contain_failure(f"the queue for {game_id}"):
                await self._pair_for(self.catalog.current(game_id))

    async def _pair_for(self, game: Game) -> None:
        while group := next_group(self._available(game), self.now()):
            entrants = [seeker.entrant for seeker in group]
            with contain_failure(f"the queue for {game.id}", partial(_dismiss, entrants, game.id)):
                players = {entrant.account: entrant.player(game) for entrant in entrants}
                await self.offer_starter.start(game, self._terms(game, len(group)), players)
            for entrant in entrants:
                self._remove(game.id, entrant.account.id)

    def _available(self, game: Game) -> list[Seeker]:
        """Return those who can start a match. A player whose deck is now illegal is dismissed."""
        waiting = self._waiting[game.id]
        for account_id, seeker in list(waiting.items()):
            if seeker.entrant.dismiss_if_deck_illegal(game, "the queue"):
                self._remove(game.id, account_id)
        return [
            seeker
            for account, seeker in waiting.items()
            if self.starter.is_below_match_limit(account)
        ]


def _dismiss(entrants: list[Entrant], game_id: str) -> None:
    message = f"you have left the queue, as the server cannot start a match of {game_id}"
    for entrant in entrants:
        entrant.connection.send(Notice(type="notice", code="dismissed", message=message))
