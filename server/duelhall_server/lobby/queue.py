"""Finds each waiting player an opponent of similar rating."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from duelhall_games import Game
from duelhall_protocol import Refusal, requests
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.core.tasks import PeriodicTask, apart
from duelhall_server.db.database import Database
from duelhall_server.ladders.ladder import open_ladder
from duelhall_server.lobby.terms import can_be_rated
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.entrant import Entrant, as_clock
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.ratings import rating_store
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)

# How far apart two ratings may be, at first and for each second of the longer wait.
_FIRST_GAP = 200
_GAP_PER_SECOND = 100


@dataclass(frozen=True)
class Seeker:
    entrant: Entrant
    rating: float
    since: int


def next_pair(seekers: Iterable[Seeker], now: int) -> tuple[Seeker, Seeker] | None:
    """Whoever has waited longest and has an opponent in reach, with the nearest of them."""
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


def _key(game_id: str) -> str:
    return f"queue {game_id}"


def _is_from_the_queue(match: RunningMatch, game_id: str) -> bool:
    has_other_origin = match.challenge or match.tournament or len(match.players) == 1
    return (
        match.game == game_id
        and match.ladder in (None, open_ladder(game_id))
        and not has_other_origin
    )


class Queue:
    def __init__(
        self,
        database: Database,
        starter: MatchStarter,
        decks: DeckService,
        catalog: RulesCatalog,
        now: Callable[[], int],
    ) -> None:
        self._database = database
        self._starter = starter
        self._decks = decks
        self._catalog = catalog
        self._now = now
        self._waiting: dict[str, dict[int, Seeker]] = {game: {} for game in catalog.games}
        self.pairing = PeriodicTask(self._pair, seconds=0.5)

    async def join(self, connection: Connection, request: requests.Queue) -> None:
        """An account holds one place, however many tabs ask."""
        game = self._catalog.current(request.game)
        entrant = await Entrant.admit(connection, self._decks, game, request.deck)
        account = entrant.account
        self._starter.check_room(account.id)
        rated = await self._database.read(rating_store.current, open_ladder(game.id), [account.id])
        if connection.closing:
            return  # Its successor may have queued meanwhile, and must not be displaced.
        self._remove(game.id, account.id)
        self._waiting[game.id][account.id] = Seeker(entrant, rated[account.id].rating, self._now())
        connection.set_pending(_key(game.id), PendingRequest(request))
        self.pairing.wake()

    async def renew(self, connection: Connection, request: requests.Queue, since: float) -> None:
        """Under a new host. The last may have gone just as it had found a match."""
        if any(
            _is_from_the_queue(each, request.game) and each.since > since
            for each in self._starter.directory.of(require_account(connection).id)
        ):
            connection.set_pending(_key(request.game), None)
        else:
            await self.join(connection, request)

    async def leave(self, connection: Connection, game_id: str) -> None:
        self._remove(self._catalog.current(game_id).id, require_account(connection).id)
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
            seeker.entrant.connection.set_pending(_key(game_id), None)

    async def _pair(self) -> None:
        for game_id in self._waiting:
            with apart(f"the queue for {game_id}"):
                await self._pair_for(self._catalog.current(game_id))

    async def _pair_for(self, game: Game) -> None:
        while pair := next_pair(self._able(game), self._now()):
            entrants = [seeker.entrant for seeker in pair]
            is_rated = can_be_rated(*(entrant.account for entrant in entrants))
            try:
                await self._starter.start(
                    game,
                    dict(game.options()),
                    [entrant.player(game) for entrant in entrants],
                    as_clock(requests.DEFAULT_CLOCK),
                    ladder=open_ladder(game.id) if is_rated else None,
                )
            except Refusal:
                raise
            except Exception:  # A bug in the game's rules, which another try would only repeat.
                log.exception("the queue for %s cannot start a match", game.id)
                message = (
                    f"you have left the queue, as the server cannot start a match of {game.id}"
                )
                for entrant in entrants:
                    entrant.connection.send(
                        Notice(type="notice", code="dismissed", message=message)
                    )
            for entrant in entrants:
                self._remove(game.id, entrant.account.id)

    def _able(self, game: Game) -> list[Seeker]:
        waiting = self._waiting[game.id]
        for account_id, seeker in list(waiting.items()):
            if seeker.entrant.dismissed_by(game, "the queue"):
                self._remove(game.id, account_id)
        return [seeker for account, seeker in waiting.items() if self._starter.has_room(account)]
