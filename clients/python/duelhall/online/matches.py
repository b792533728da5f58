"""Plays a bot's running matches: one decision for each turn, however many states it brings."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from duelhall.bot import Resign
from duelhall.errors import BotError
from duelhall.http import HttpClient
from duelhall.online.draws import DrawPolicy, DrawRequest
from duelhall.online.executor import BotExecutor
from duelhall.online.workload import MatchTerms, move_budget_s
from duelhall.positions import Position, is_seat_done
from duelhall.reconnect import ReconnectingClient
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import DrawOffersChanged, Result, State

log = logging.getLogger("duelhall")


@dataclass
class _Match:
    seat: int
    terms: MatchTerms
    draws: DrawPolicy
    decided_turn: int = -1
    memory: bytes | None = None
    answering: asyncio.Task[None] | None = None


def budget_s(state: State, move_ms: int) -> float:
    """Return the seconds that the move in this state should take at most."""
    clock, clocks = state.get("clock"), state["clocks"]
    if not clock or not clocks:
        return move_ms / 1000
    return move_budget_s(clocks[state["to_move"]], clock["increment_ms"], move_ms)


@dataclass(eq=False)
class Matches:
    """The matches that a bot is playing. `learns` is whether to call its `after_match`.

    A match that goes on without the bot holds nothing but its memory, and is not counted.
    """

    connection: ReconnectingClient
    http: HttpClient
    executor: BotExecutor
    start_task: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
    move_ms: int
    seed: int
    learns: bool

    def __post_init__(self) -> None:
        self._running: dict[str, _Match] = {}
        self._sitting_out: dict[str, _Match] = {}
        self._learning: set[asyncio.Task[None]] = set()
        self._none_running = asyncio.Event()
        self._is_resigning = False
        self._rules: dict[str, dict[str, Any]] = {}

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._running or match_id in self._sitting_out

    def __len__(self) -> int:
        return len(self._running)

    def terms(self) -> list[MatchTerms]:
        return [match.terms for match in self._running.values()]

    async def wait_until_finished(self) -> None:
        """Wait until no match runs, and the bot has learnt from the last."""
        while self._running or self._learning:
            if self._learning:
                await asyncio.wait(self._learning)
            else:
                self._none_running.clear()
                await self._none_running.wait()
        await self.executor.wait_until_idle()

    def resign_all(self) -> None:
        """Resign every running match, and any that begins later."""
        self._is_resigning = True
        for match_id, match in self._running.items():
            if match.answering:
                match.answering.cancel()
            self.start_task(self._resign(match_id))

    def on_state(self, state: State) -> None:
        """Start on a move if the state is a new turn of the bot's, or wind up an ended match."""
        match_id = state["match"]
        if state["seat"] is not None and match_id not in self._sitting_out:
            self.executor.observe(state)
        if state["result"]:
            self._finish(state)
        elif (seat := state["seat"]) is not None and match_id not in self._sitting_out:
            terms = MatchTerms(state["game"], state["clock"])
            match = self._running.setdefault(match_id, _Match(seat, terms, DrawPolicy(seat)))
            if is_seat_done(state):
                self._forget(match_id)
                self._sitting_out[match_id] = match
            elif self._is_resigning:
                self.start_task(self._resign(match_id))
            else:
                if state["legal"] and state["turn"] > match.decided_turn:
                    match.decided_turn = state["turn"]
                    match.answering = self.start_task(self._answer(state, match))
                self._answer_offers(state, match, state["turn"])

    def on_draw_offers(self, message: DrawOffersChanged) -> None:
        """Take note of an offer or an answer that has come while the bot's move is awaited."""
        if match := self._running.get(message["match"]):
            self._answer_offers(message, match, match.decided_turn)

    def _answer_offers(self, message: State | DrawOffersChanged, match: _Match, turn: int) -> None:
        agreeing = message.get("draw_offers", [])  # A server without draws sends none.
        if request := match.draws.on_offers(agreeing, turn, match.decided_turn):
            self.start_task(self._send_draw_request(request, message["match"]))

    async def _send_draw_request(self, request: DrawRequest, match_id: str) -> None:
        with suppress(Refusal):  # The offer has lapsed meanwhile, or the match has ended.
            await self.connection.call_with_retry(
                lambda client: client.request(request, match=match_id)
            )

    def on_reconnect(self) -> None:
        for match_id in (*self._running, *self._sitting_out):
            self.start_task(self._fetch_state(match_id))

    async def _fetch_state(self, match_id: str) -> None:
        """Watch a match for a moment, to get its last state if it ended during a disconnection."""
        try:
            await self.connection.call_with_retry(lambda client: client.watch(match_id))
            await self.connection.call_with_retry(
                lambda client: client.request("unwatch", match=match_id)
            )
        except Refusal:
            self._forget(match_id)

    async def _resign(self, match_id: str) -> None:
        try:
            await self.connection.call_with_retry(lambda client: client.resign(match_id))
        except Refusal as refusal:
            if refusal.code != Code.MATCH_OVER:
                log.error("cannot resign match %s: %s", match_id, refusal)

    def _forget(self, match_id: str) -> _Match | None:
        if match_id in self._sitting_out:
            return self._sitting_out.pop(match_id)
        match = self._running.pop(match_id, None)
        if match and match.answering:
            match.answering.cancel()
        self.executor.end_match(match_id)
        if not self._running:
            self._none_running.set()
        return match

    async def _answer(self, state: State, match: _Match) -> None:
        match_id, turn = state["match"], state["turn"]
        try:
            rules = await self._rules_document(state["rules"])
            # Each move has its own seed, so that a saved position reveals no other move's.
            seed = Random(f"{self.seed} {match_id} {turn} {match.seat}").getrandbits(48)
            position = Position(state, rules, match.memory, seed, budget_s(state, self.move_ms))
            choice, match.memory, stance = await self.executor.answer(position)
            if isinstance(choice, Resign):
                await self.connection.call_with_retry(lambda client: client.resign(match_id))
            else:
                may_offer = "offer_draw" in state.get("may", ())
                if request := match.draws.on_decision(stance, turn, may_offer=may_offer):
                    await self._send_draw_request(request, match_id)
                move, note = choice.move, choice.note
                await self.connection.call_with_retry(
                    lambda client: client.move(match_id, turn, move, note)
                )
        except Refusal as refusal:
            if refusal.code != Code.MATCH_OVER:
                log.error("match %s, turn %d: %s", match_id, turn, refusal)

    async def _rules_document(self, rules: str) -> dict[str, Any]:
        if rules not in self._rules:
            self._rules[rules] = await self.connection.call_with_retry(
                lambda _: self.http.request("GET", f"/rules/{rules}")
            )
        return self._rules[rules]

    async def _learn(self, state: State, match: _Match) -> None:
        try:
            await self.executor.after_match(state, match.seat, match.memory)
        except BotError as error:
            log.error("after match %s: %s", state["match"], error)

    def _finish(self, state: State) -> None:
        match, result = self._forget(state["match"]), state["result"]
        if match and result:
            # A bot that is made to resign, or whose match does not count, would learn wrongly.
            if self.learns and _has_result(result) and not self._is_resigning:
                self._learning.add(learning := self.start_task(self._learn(state, match)))
                learning.add_done_callback(self._learning.discard)
            *others, last = (name for at, name in enumerate(state["players"]) if at != match.seat)
            rivals = f"{', '.join(others)} and {last}" if others else last
            log.info(
                "%s %s at %s (%s), match %s",
                *(_describe_outcome(result, match.seat), rivals, state["game"]),
                *(result["reason"], state["match"]),
            )


def _has_result(result: Result) -> bool:
    return result["reason"] not in ("aborted", "void")


def _describe_outcome(result: Result, seat: int) -> str:
    if not _has_result(result):
        return "no result against"
    if len(ranks := result.get("ranks", [])) > 2:
        verb = "took" if ranks.count(ranks[seat]) == 1 else "shared"
        return f"{verb} rank {ranks[seat]} of {len(ranks)} against"
    if result["winner"] is None:
        return "drew with"
    return "beat" if result["winner"] == seat else "lost to"
