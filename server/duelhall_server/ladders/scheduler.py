"""Keeps the bots that have joined a ladder playing."""

import asyncio
import itertools
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from duelhall_games import Result
from duelhall_games.ranking import Out
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, PendingRequest, require_account
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.back_pressure import BackPressure
from duelhall_server.ladders.backoff import Backoff, contain_failure
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.ladders.pairing import Contender, meet, next_table
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.log import ABORTED
from duelhall_server.matches.machines import MachineLoad
from duelhall_server.matches.starter import MatchStarter, seat_rating
from duelhall_server.ratings import rating_store
from duelhall_server.rules.catalog import RulesCatalog


@dataclass
class _Join:
    """A connected bot that is asking a ladder for matches."""

    entrant: Entrant
    concurrency: int
    contender: Contender
    generation: int | None = None
    """The `LadderRegistry.generation` under which its rating was read. None after a match."""

    shortage: str | None = None
    """What it was last told about the ladder having too few owners."""


@dataclass(eq=False)
class LadderScheduler:
    """Pairs the bots that are connected and have joined a ladder. It runs on the leader."""

    database: Database
    ladders: LadderRegistry
    benched: BenchedBots
    back_pressure: BackPressure
    starter: MatchStarter
    decks: DeckService
    catalog: RulesCatalog
    max_wait_ms: int
    now: Callable[[], int]
    rng: random.Random

    def __post_init__(self) -> None:
        self._joins: defaultdict[str, dict[int, _Join]] = defaultdict(dict)
        self._contenders: dict[tuple[str, int], Contender] = {}
        self._starts = itertools.count(1)
        self._last_start: dict[str, int] = {}
        self.pairing = PeriodicTask(self._pair, interval_s=0.25)
        self.backoff = Backoff("ladder", self.database, self.now)
        self.is_active = False
        """True on the leader alone, though every node hears of each match's end."""

        self.starter.directory.on_out.append(self._on_seat_out)
        self.starter.directory.on_end.append(self._on_match_end)

    async def join(self, connection: Connection, request: requests.JoinLadder) -> None:
        """Start pairing a bot. Joining again changes its terms, and keeps its place in line."""
        account = require_account(connection)
        ladder = self.ladders.get_scheduled(request.ladder)
        if account.kind != "bot":
            raise Refusal(Code.FORBIDDEN, "only bots join ladders; queue for a rated match")
        if ladder.status_at(utc_now()) == "closed":
            raise Refusal(Code.FORBIDDEN, _why_not_running(ladder))
        game = self.catalog.current(ladder.game)
        entrant = await Entrant.create(connection, self.decks, game, request.deck)
        # The owner of a hosted bot enters it, and its runner must not undo a withdrawal.
        enter = entry_store.check_entered if connection.is_runner else entry_store.enter
        await self.database.write(enter, ladder, account)
        if connection.closing:
            return  # A newer connection may have joined meanwhile, and must keep its place.
        contender = self._contenders.setdefault(
            (ladder.name, account.id), Contender(account.id, account.owner_key)
        )
        contender.rest_ms = request.rest_ms
        self._joins[ladder.name][account.id] = _Join(entrant, request.concurrency, contender)
        connection.set_pending(_pending_key(ladder.name), PendingRequest(request))
        self.benched.notify(account.id)
        _notify_if_not_running(connection, ladder)
        self.pairing.wake()

    async def leave(self, connection: Connection, name: str) -> None:
        self._remove(self.ladders.get(name).name, require_account(connection).id)
        await self.pairing.wait_idle()  # So that no match begins after the `ok`.

    async def dismiss(self, ladder: str, account_id: int, reason: str) -> None:
        """Stop pairing a bot, and tell it why."""
        if join := self._remove(ladder, account_id):
            message = f"this bot is off the ladder {ladder}: {reason}"
            join.entrant.connection.send(Notice(type="notice", code="dismissed", message=message))
        await self.pairing.wait_idle()

    async def recheck_entries(self, name: str) -> None:
        """Dismiss the bots that a ladder no longer admits, and tell the rest if it has stopped."""
        ladder = self.ladders.get(name)
        joined = [join.entrant.account for join in self._joins[ladder.name].values()]
        for account in await self.database.read(entry_store.not_admitted, ladder, joined):
            await self.dismiss(ladder.name, account.id, "the ladder no longer admits it")
        for join in self._joins[ladder.name].values():
            _notify_if_not_running(join.entrant.connection, ladder)
        await self.pairing.wait_idle()

    def has_joined(self, ladder: str, account_id: int) -> bool:
        return account_id in self._joins[ladder]

    def explain_shortage(self, ladder: Ladder) -> str | None:
        """Return a sentence on why a running ladder cannot fill a match, or None if it can."""
        joins = self._joins[ladder.name].items()
        owners = {join.contender.owner_key for key, join in joins if not self.benched.get(key)}
        is_running = ladder.clock and ladder.status_at(utc_now()) == "running"
        if len(owners) >= ladder.seats or not is_running:
            return None
        return (
            f"the ladder {ladder.name} needs bots of {ladder.seats} different owners for a match, "
            f"and has {len(owners)}"
        )

    def forget(self, connection: Connection) -> None:
        account = require_account(connection)
        for joins in self._joins.values():
            if account.id in joins and joins[account.id].entrant.connection is connection:
                del joins[account.id]

    def _remove(self, ladder: str, account_id: int) -> _Join | None:
        if join := self._joins[ladder].pop(account_id, None):
            join.entrant.connection.set_pending(_pending_key(ladder), None)
        return join

    def _scheduled_on(self, match: RunningMatch) -> str | None:
        """Return the ladder that scheduled a match. On any node but the leader, return None."""
        name = match.ladder
        return name if name and self.is_active and self.ladders.get(name).clock else None

    def _on_seat_out(self, match: RunningMatch, out: Out) -> None:
        if self._scheduled_on(match):
            self.benched.record_seat(match, out.seat, is_late=out.reason == "timeout")
            self.pairing.wake()

    def _on_match_end(self, match: RunningMatch, result: Result) -> None:
        if name := self._scheduled_on(match):
            self.benched.record_result(match, result)
            if not match.is_runner_fault:
                self.backoff.record(name, failed=result == ABORTED)
            for account_id in match.players:
                if join := self._joins[name].get(account_id):
                    join.generation = None
            self.pairing.wake()

    async def _pair(self) -> None:
        self.benched.release_expired()
        for name, explanation in await self.backoff.report():
            for join in self._joins[name].values():
                join.entrant.connection.send(
                    Notice(type="notice", code="waiting", message=explanation)
                )
        # One match a ladder at a time, so that a busy ladder cannot starve the others.
        # The one that has waited longest goes first, as they compete for a shared machine's seats.
        names = [name for name, joins in self._joins.items() if joins]
        reserved: set[str] = set()
        for name in sorted(names, key=lambda name: self._last_start.get(name, 0)):
            if self._report_shortage(name) or not self.backoff.may_start(name):
                continue
            # A pause ends the round, so that the next in line goes first after it.
            if pause_ms := self.back_pressure.pause_left_ms():
                asyncio.get_running_loop().call_later(pause_ms / 1000, self.pairing.wake)
                break
            record_failure = partial(self.backoff.record, name, failed=True)
            with contain_failure(f"the ladder {name}", record_failure):
                await self._pair_on(name, reserved)

    def _report_shortage(self, name: str) -> bool:
        """Return whether a ladder has too few owners for a match, and tell its bots of a change."""
        ladder = self.ladders.get(name)
        shortage = self.explain_shortage(ladder)
        for join in self._joins[name].values():
            # With two seats, waiting for an opponent is what every first bot expects.
            if shortage and shortage != join.shortage and ladder.seats > 2:
                notice = Notice(type="notice", code="waiting", message=shortage)
                join.entrant.connection.send(notice)
            join.shortage = shortage
        return shortage is not None

    async def _pair_on(self, name: str, reserved: set[str]) -> None:
        """Start at most one match on a ladder."""
        await self._read_ratings(name)
        ladder = self.ladders.get(name)
        game, joins = self.catalog.current(ladder.game), self._joins[name]
        for account_id, join in list(joins.items()):
            if join.entrant.dismiss_if_deck_illegal(game, f"the ladder {name}"):
                self._remove(name, account_id)
        is_running = ladder.status_at(utc_now()) == "running"
        if is_running and (players := self._next_players(ladder, reserved)):
            began, ids = self.now(), [entrant.account.id for entrant in players]
            await self.starter.start(
                game,
                dict(game.options(ladder.options)),
                [entrant.player(game) for entrant in players],
                ladder.clock,
                ladder=name,
                requesters=(),
                keep_order=True,
                ratings={key: seat_rating(joins[key].contender.rating) for key in ids},
            )
            self.backoff.record_start(name)
            self._last_start[name] = next(self._starts)
            self.back_pressure.record_start(name, self.now() - began)
            self.pairing.wake()

    async def _read_ratings(self, ladder: str) -> None:
        """Read the ratings that may have changed since they were last read."""
        generation = self.ladders.generation
        joins = {
            key: join for key, join in self._joins[ladder].items() if join.generation != generation
        }
        if joins:
            for join in joins.values():
                join.generation = generation  # First, as a match may end during the read.
            try:
                current = await self.database.read(
                    rating_store.current_ratings, ladder, list(joins)
                )
            except Refusal:
                for join in joins.values():
                    join.generation = None
                raise
            for key, rating in current.items():
                joins[key].contender.rating = rating

    def _next_players(self, ladder: Ladder, reserved: set[str]) -> list[Entrant]:
        """Return the players of a ladder's next match by seat, or none if it has to wait.

        `reserved` has the machines on which an earlier ladder is waiting for room, and gains those
        on which this one is. Otherwise small matches would take each seat as it came free.
        """
        joins = {
            join.contender: join
            for account_id, join in self._joins[ladder.name].items()
            if not self.benched.get(account_id)
            and self.starter.connections.may_start_match(join.entrant.connection)
        }
        played_by = self.starter.directory.played_by
        idle = {
            bot: join.entrant.connection
            for bot, join in joins.items()
            if sum(each.ladder == ladder.name for each in played_by(bot.id)) < join.concurrency
        }
        if len({bot.owner_key for bot in idle}) < ladder.seats:
            return []
        load = MachineLoad(self.starter, lambda match: bool(match.ladder) and not match.challenge)
        for connection in idle.values():
            if connection.machine and not load.has_room(connection, ladder.seats):
                reserved.add(connection.machine.id)
        free = [
            bot for bot, each in idle.items() if not (each.machine and each.machine.id in reserved)
        ]
        now = self.now()
        table = next_table(joins, free, ladder.seats, now, self.max_wait_ms)
        return [joins[bot].entrant for bot in meet(table, now, self.rng)] if table else []


def _pending_key(ladder: str) -> str:
    return f"ladder {ladder}"


def _why_not_running(ladder: Ladder) -> str:
    status = ladder.status_at(utc_now())
    if status == "upcoming" and ladder.starts_at:
        return f"the ladder {ladder.name} starts at {format_time(ladder.starts_at)}"
    return "" if status == "running" else f"the ladder {ladder.name} is {status}"


def _notify_if_not_running(connection: Connection, ladder: Ladder) -> None:
    if message := _why_not_running(ladder):
        connection.send(Notice(type="notice", code="waiting", message=message))
