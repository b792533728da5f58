"""Finds each waiting player an opponent of similar rating."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from duelhall_games import Game
from duelhall_protocol import requests
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.ladders.backoff import contain_failure
from duelhall_server.ladders.ladder import open_ladder
from duelhall_server.lobby.terms import can_be_rated
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.entrant import Entrant, as_clock
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.ratings import rating_store
from duelhall_server.rules.catalog import RulesCatalog

# How far apart two ratings may be, at first and for each second of the longer wait.
_FIRST_GAP = 200
_GAP_PER_SECOND = 100


@dataclass(frozen=True)
class Seeker:
    """A player in the queue."""

    entrant: Entrant
    rating: float
    since: int


def next_pair(seekers: Iterable[Seeker], now: int) -> tuple[Seeker, Seeker] | None:
    """Pair whoever has waited longest and has an opponent in range with the nearest in rating."""
    waiting = sorted(seekers, key=lambda seeker: seeker.since)
    for place, seeker in enumerate(waiting):
        reach = _FIRST_GAP + _GAP_PER_SECOND * (now - seeker.since) / 1000
        gaps = [
            (abs(other.rating - seeker.rating), other)
            for other in waiting[place + 1 :]
            if other.entrant.account.owner_key != seeker.entrant.account.owner_key
        ]
        if gaps and (nearest := min(gaps, key=lambda gap: gap[0]))[0] <= reach:
            return seeker, nearest[1]
    return None


def _pending_key(game_id: str) -> str:
    return f"queue {game_id}"


def _is_from_the_queue(match: RunningMatch, game_id: str) -> bool:
    has_other_origin = match.challenge or match.tournament or len(match.players) == 1
    return (
        match.game == game_id
        and match.ladder in (None, open_ladder(game_id))
        and not has_other_origin
    )


@dataclass(eq=False)
class Queue:
    """The players who are waiting for any opponent, in one queue for each game."""

    database: Database
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    now: Callable[[], int]

    def __post_init__(self) -> None:
        self._waiting: dict[str, dict[int, Seeker]] = {game: {} for game in self.catalog.games}
        self.pairing = PeriodicTask(self._pair, interval_s=0.5)

    async def join(self, connection: Connection, request: requests.Queue) -> None:
        """Put a player in a queue. An account holds one place, however many tabs ask."""
        game = self.catalog.current(request.game)
        entrant = await Entrant.create(connection, self.decks, game, request.deck)
        account = entrant.account
        self.starter.check_match_limit(account.id)
        rated = await self.database.read(
            rating_store.current_ratings, open_ladder(game.id), [account.id]
        )
        if connection.closing:
            return  # A newer connection may have queued meanwhile, and must keep its place.
        self._remove(game.id, account.id)
        self._waiting[game.id][account.id] = Seeker(entrant, rated[account.id].rating, self.now())
        connection.set_pending(_pending_key(game.id), PendingRequest(request))
        self.pairing.wake()

    async def restore(self, connection: Connection, request: requests.Queue, since: float) -> None:
        """Put a player back under a new leader, unless the old one had found them a match."""
        if any(
            _is_from_the_queue(each, request.game) and each.since > since
            for each in self.starter.directory.for_account(require_account(connection).id)
        ):
            connection.set_pending(_pending_key(request.game), None)
        else:
            await self.join(connection, request)

    async def leave(self, connection: Connection, game_id: str) -> None:
        self._remove(self.catalog.current(game_id).id, require_account(connection).id)
        await self.pairing.wait_idle()  # So that no match begins after the `ok`.

    def sizes(self) -> dict[str, int]:
        return {game: len(waiting) for game, waiting in self._waiting.items()}

    def forget(self, connection: Connection) -> None:
        account = require_account(connection)
        for waiting in self._waiting.values():
            if account.id in waiting and waiting[account.id].entrant.connection is connection:
                del waiting[account.id]

    def _remove(self, game_id: str, account_id: int) -> None:
        if seeker := self._waiting[game_id].pop(account_id, None):
            seeker.entrant.connection.set_pending(_pending_key(game_id), None)

    async def _pair(self) -> None:
        for game_id in self._waiting:
            with contain_failure(f"the queue for {game_id}"):
                await self._pair_for(self.catalog.current(game_id))

    async def _pair_for(self, game: Game) -> None:
        while pair := next_pair(self._available(game), self.now()):
            entrants = [seeker.entrant for seeker in pair]
            is_rated = can_be_rated(*(entrant.account for entrant in entrants))
            with contain_failure(f"the queue for {game.id}", partial(_dismiss, entrants, game.id)):
                await self.starter.start(
                    game,
                    dict(game.options()),
                    [entrant.player(game) for entrant in entrants],
                    as_clock(requests.DEFAULT_CLOCK),
                    ladder=open_ladder(game.id) if is_rated else None,
                )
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
