"""Finds each waiting player an opponent of similar rating."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from duelhall_games import Game
from duelhall_protocol import Refusal, requests
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import Decks
from duelhall_server.background import Chore, apart
from duelhall_server.connection import Connection, Wish
from duelhall_server.ladders.ladder import open_ladder
from duelhall_server.lobby.entrant import Entrant, as_clock, signed_in
from duelhall_server.lobby.terms import can_be_rated
from duelhall_server.matches.dealer import Dealer
from duelhall_server.matches.directory import Listing
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.storage import ratings
from duelhall_server.storage.database import Database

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
            if other.entrant.account.family != seeker.entrant.account.family
        ]
        if gaps and (nearest := min(gaps, key=lambda gap: gap[0]))[0] <= reach:
            return seeker, nearest[1]
    return None


def _key(game_id: str) -> str:
    return f"queue {game_id}"


def _is_from_the_queue(match: Listing, game_id: str) -> bool:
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
        dealer: Dealer,
        decks: Decks,
        rulebooks: Rulebooks,
        now: Callable[[], int],
    ) -> None:
        self._database = database
        self._dealer = dealer
        self._decks = decks
        self._rulebooks = rulebooks
        self._now = now
        self._waiting: dict[str, dict[int, Seeker]] = {game: {} for game in rulebooks.games}
        self.pairing = Chore(self._pair, seconds=0.5)

    async def join(self, connection: Connection, request: requests.Queue) -> None:
        """An account holds one place, however many tabs ask."""
        game = self._rulebooks.current(request.game)
        entrant = await Entrant.admit(connection, self._decks, game, request.deck)
        account = entrant.account
        self._dealer.check_room(account.id)
        rated = await self._database.read(ratings.current, open_ladder(game.id), [account.id])
        if connection.closing:
            return  # Its successor may have queued meanwhile, and must not be displaced.
        self._remove(game.id, account.id)
        self._waiting[game.id][account.id] = Seeker(entrant, rated[account.id].rating, self._now())
        connection.wish(_key(game.id), Wish(request))
        self.pairing.wake()

    async def renew(self, connection: Connection, request: requests.Queue, since: float) -> None:
        """Under a new host. The last may have gone just as it had found a match."""
        if any(
            _is_from_the_queue(each, request.game) and each.since > since
            for each in self._dealer.directory.of(signed_in(connection).id)
        ):
            connection.wish(_key(request.game), None)
        else:
            await self.join(connection, request)

    async def leave(self, connection: Connection, game_id: str) -> None:
        self._remove(self._rulebooks.current(game_id).id, signed_in(connection).id)
        await self.pairing.settled()  # So that no match begins after the `ok`.

    def sizes(self) -> dict[str, int]:
        return {game: len(waiting) for game, waiting in self._waiting.items()}

    def forget(self, connection: Connection) -> None:
        account = signed_in(connection)
        for waiting in self._waiting.values():
            if account.id in waiting and waiting[account.id].entrant.connection is connection:
                del waiting[account.id]

    def _remove(self, game_id: str, account_id: int) -> None:
        if seeker := self._waiting[game_id].pop(account_id, None):
            seeker.entrant.connection.wish(_key(game_id), None)

    async def _pair(self) -> None:
        for game_id in self._waiting:
            with apart(f"the queue for {game_id}"):
                await self._pair_for(self._rulebooks.current(game_id))

    async def _pair_for(self, game: Game) -> None:
        while pair := next_pair(self._able(game), self._now()):
            entrants = [seeker.entrant for seeker in pair]
            is_rated = can_be_rated(*(entrant.account for entrant in entrants))
            try:
                await self._dealer.start(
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
        return [seeker for account, seeker in waiting.items() if self._dealer.has_room(account)]
