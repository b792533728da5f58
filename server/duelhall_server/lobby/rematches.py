"""Rematches: challenges to play a finished match again, with the seats rotated."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import TTLCache
from sqlalchemy import Connection as Db
from sqlalchemy import select

from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Answer
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.db.schema import matches
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.correspondence import CorrespondenceOffers
from duelhall_server.lobby.rematch_terms import arrangement_for, challenge_for, checked_earlier
from duelhall_server.lobby.terms import Arrangement, rematch_id
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.rules.catalog import RulesCatalog

MAX_ASKS = 3

_REMEMBERED_MATCHES = 10_000
_REMEMBERED_S = 24 * 3600


@dataclass
class _Asks:
    """How often each player has asked for one rematch, and whom the others have turned down."""

    counts: Counter[int] = field(default_factory=Counter)
    declined: set[int] = field(default_factory=set)
    latest: int | None = None

    def check(self, account: Account) -> None:
        if account.id in self.declined:
            raise Refusal(Code.FORBIDDEN, "your rematch was declined, so you cannot ask again")
        if self.counts[account.id] >= MAX_ASKS:
            raise Refusal(
                Code.FORBIDDEN, f"the limit on asking for one rematch is {MAX_ASKS} times"
            )


@dataclass(eq=False)
class Rematches:
    """Turns a `rematch` into a challenge, or into the acceptance of the one that is open."""

    database: Database
    catalog: RulesCatalog
    challenges: Challenges
    correspondence: CorrespondenceOffers

    def __post_init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._asks: TTLCache[str, _Asks] = TTLCache(_REMEMBERED_MATCHES, _REMEMBERED_S)

    async def ask(self, connection: Connection, request: requests.Rematch) -> Answer:
        """Ask for a rematch, or agree to it. Repeating the request changes nothing."""
        account, offer_id = require_account(connection), rematch_id(request.match)
        accept = requests.Accept(type="accept", challenge=offer_id, deck=request.deck)
        # One at a time, so that of players who ask together the second finds the first's challenge.
        async with self._locks.setdefault(offer_id, asyncio.Lock()):
            for offers in (self.challenges, self.correspondence):
                if await offers.join_if_open(connection, accept):
                    return {"challenge": offer_id}
            stored, started = await self.database.read(_load, request.match)
            earlier = checked_earlier(stored, request.match, account)
            if started is None:
                await self._offer(connection, request, earlier)
                return {"challenge": offer_id}
        if started not in self.challenges.starter.directory:
            raise Refusal(Code.FORBIDDEN, f"this match has had its rematch, which is {started}")
        return {"challenge": offer_id, "match": started}

    def record_decline(self, challenge_id: str) -> None:
        """Keep whoever asked for a rematch from asking again. Any other challenge is ignored."""
        if (asks := self._asks.get(challenge_id)) and asks.latest is not None:
            asks.declined.add(asks.latest)

    async def restore_arrangement(
        self, request: requests.Challenge, challenge_id: str, match_id: str
    ) -> Arrangement:
        """Work out a rematch again for a new leader. Refuses a challenge to play on."""
        earlier = await self.database.read(match_store.load, match_id)
        if earlier is None or challenge_id != rematch_id(match_id):
            raise Refusal(Code.NOT_FOUND, "the challenge has ended with its leader")
        return arrangement_for(self.catalog.current(request.game, request.pool), earlier)

    async def _offer(
        self, connection: Connection, request: requests.Rematch, earlier: MatchLog
    ) -> None:
        account, offer_id = require_account(connection), rematch_id(request.match)
        asks = self._asks.get(offer_id) or _Asks()
        asks.check(account)
        challenge = challenge_for(self.catalog, earlier.setup, account, request.deck)
        arrangement = arrangement_for(self.catalog.current(challenge.game, challenge.pool), earlier)
        is_by_days = isinstance(challenge.clock, requests.DaysPerMove)
        offers = self.correspondence if is_by_days else self.challenges
        await offers.offer(connection, challenge, arrangement)
        # A bot cannot be pestered, and may decline only because it is busy.
        if any(each.account_id != account.id and not each.is_bot for each in earlier.setup.players):
            asks.counts[account.id] += 1
            asks.latest = account.id
            self._asks[offer_id] = asks


def _load(db: Db, match_id: str) -> tuple[MatchLog | None, str | None]:
    """Return a match's log, and the id of its rematch if that has started."""
    started = db.scalar(select(matches.c.id).where(matches.c.challenge == rematch_id(match_id)))
    return match_store.load(db, match_id), started
