"""Keeps the bots that have joined a ladder playing."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from duelhall_games import Result
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.backoff import Backoff
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.ladders.pairing import Contender, meet, next_pair
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.log import ABORTED
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.ratings import rating_store
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)


@dataclass
class _Join:
    entrant: Entrant
    concurrency: int
    contender: Contender
    edition: int | None = None
    """The `LadderRegistry.edition` under which its rating was read. None after a match."""


class LadderScheduler:
    def __init__(
        self,
        database: Database,
        ladders: LadderRegistry,
        bench: BenchedBots,
        starter: MatchStarter,
        decks: DeckService,
        catalog: RulesCatalog,
        patience_ms: int,
        now: Callable[[], int],
        rng: random.Random,
    ) -> None:
        self._database = database
        self._ladders = ladders
        self._bench = bench
        self._starter = starter
        self._decks = decks
        self._catalog = catalog
        self._patience_ms = patience_ms
        self._now = now
        self._rng = rng
        self._joins: defaultdict[str, dict[int, _Join]] = defaultdict(dict)
        self._contenders: dict[tuple[str, int], Contender] = {}
        self.pairing = PeriodicTask(self._pair, seconds=0.25)
        self.backoff = Backoff("ladder", database, now)
        self.is_on_duty = False
        """On the host alone, though every node hears of each ending."""

        starter.directory.on_end.append(self._note_ending)

    async def join(self, connection: Connection, request: requests.JoinLadder) -> None:
        """Joining again changes the terms, and keeps the bot's place in the rotation."""
        account = require_account(connection)
        ladder = self._ladders.scheduling(request.ladder)
        if account.kind != "bot":
            raise Refusal(Code.FORBIDDEN, "only bots join ladders; queue for a rated match")
        if ladder.status_at(utc_now()) == "closed":
            raise Refusal(Code.FORBIDDEN, _standstill(ladder))
        game = self._catalog.current(ladder.game)
        entrant = await Entrant.admit(connection, self._decks, game, request.deck)
        await self._database.write(entry_store.enter, ladder, account)
        if connection.closing:
            return  # Its successor may have joined meanwhile, and must not be displaced.
        contender = self._contenders.setdefault(
            (ladder.name, account.id), Contender(account.id, account.owner_key)
        )
        contender.rest_ms = request.rest_ms
        self._joins[ladder.name][account.id] = _Join(entrant, request.concurrency, contender)
        connection.set_pending(_key(ladder.name), PendingRequest(request))
        self._bench.remind(account.id)
        _tell_of_standstill(connection, ladder)
        self.pairing.wake()

    async def leave(self, connection: Connection, name: str) -> None:
        self._remove(self._ladders.named(name).name, require_account(connection).id)
        await self.pairing.wait_idle()  # So that no match begins after the `ok`.

    async def dismiss(self, ladder: str, account_id: int, why: str) -> None:
        if join := self._remove(ladder, account_id):
            message = f"this bot is off the ladder {ladder}: {why}"
            join.entrant.connection.send(Notice(type="notice", code="dismissed", message=message))
        await self.pairing.wait_idle()

    async def review(self, name: str) -> None:
        """After a ladder's terms, or the groups that it admits, have changed."""
        ladder = self._ladders.named(name)
        joined = [join.entrant.account for join in self._joins[ladder.name].values()]
        for account in await self._database.read(entry_store.barred, ladder, joined):
            await self.dismiss(ladder.name, account.id, "the ladder no longer admits it")
        for join in self._joins[ladder.name].values():
            _tell_of_standstill(join.entrant.connection, ladder)
        await self.pairing.wait_idle()

    def has_joined(self, ladder: str, account_id: int) -> bool:
        return account_id in self._joins[ladder]

    def forget(self, connection: Connection) -> None:
        account = require_account(connection)
        for joins in self._joins.values():
            if account.id in joins and joins[account.id].entrant.connection is connection:
                del joins[account.id]

    def _remove(self, ladder: str, account_id: int) -> _Join | None:
        if join := self._joins[ladder].pop(account_id, None):
            join.entrant.connection.set_pending(_key(ladder), None)
        return join

    def _note_ending(self, listing: RunningMatch, result: Result) -> None:
        if (name := listing.ladder) and self.is_on_duty and self._ladders.named(name).clock:
            self._bench.note_ending(listing, result)
            self.backoff.note(name, failed=result == ABORTED)
            for account_id in listing.players:
                if join := self._joins[name].get(account_id):
                    join.edition = None
            self.pairing.wake()

    async def _pair(self) -> None:
        self._bench.release_due()
        for name, trouble in await self.backoff.report():
            for join in self._joins[name].values():
                join.entrant.connection.send(Notice(type="notice", code="waiting", message=trouble))
        # One match a ladder at a time, so that a busy ladder cannot starve the others.
        for name in [name for name, joins in self._joins.items() if len(joins) > 1]:
            if self.backoff.may_start(name):
                try:
                    await self._pair_on(name)
                except Refusal:
                    raise
                except Exception:  # A bug in one game's rules must hold up no other ladder.
                    log.exception("the ladder %s cannot start a match", name)
                    self.backoff.note(name, failed=True)

    async def _pair_on(self, name: str) -> None:
        await self._read_ratings(name)
        ladder = self._ladders.named(name)
        game, joins = self._catalog.current(ladder.game), self._joins[name]
        for account_id, join in list(joins.items()):
            if join.entrant.dismissed_by(game, f"the ladder {name}"):
                self._remove(name, account_id)
        if ladder.status_at(utc_now()) == "running" and (players := self._next(ladder)):
            await self._starter.start(
                game,
                dict(game.options(ladder.options)),
                [entrant.player(game) for entrant in players],
                ladder.clock,
                ladder=name,
                askers=(),
                seated=True,
            )
            self.backoff.note_start(name)
            self.pairing.wake()

    async def _read_ratings(self, ladder: str) -> None:
        edition = self._ladders.edition
        joins = {key: join for key, join in self._joins[ladder].items() if join.edition != edition}
        if joins:
            for join in joins.values():
                join.edition = edition  # First, as a match may end during the read.
            try:
                current = await self._database.read(rating_store.current, ladder, list(joins))
            except Refusal:
                for join in joins.values():
                    join.edition = None
                raise
            for key, rating in current.items():
                joins[key].contender.rating = rating

    def _next(self, ladder: Ladder) -> list[Entrant]:
        joins = {
            join.contender: join
            for account_id, join in self._joins[ladder.name].items()
            if not self._bench.of(account_id)
        }
        free = [
            bot
            for bot, join in joins.items()
            if sum(each.ladder == ladder.name for each in self._starter.directory.of(bot.id))
            < join.concurrency
        ]
        now = self._now()
        pair = next_pair(joins, free, now, self._patience_ms)
        return [joins[bot].entrant for bot in meet(*pair, now, self._rng)] if pair else []


def _key(ladder: str) -> str:
    return f"ladder {ladder}"


def _standstill(ladder: Ladder) -> str:
    status = ladder.status_at(utc_now())
    if status == "upcoming" and ladder.starts_at:
        return f"the ladder {ladder.name} starts at {format_time(ladder.starts_at)}"
    return "" if status == "running" else f"the ladder {ladder.name} is {status}"


def _tell_of_standstill(connection: Connection, ladder: Ladder) -> None:
    if message := _standstill(ladder):
        connection.send(Notice(type="notice", code="waiting", message=message))
