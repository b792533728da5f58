"""Pairs of guests who play random moves against each other, one match after another."""

import asyncio
import contextlib
import random
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial

from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.spectators import Spectator, watch
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import in_background, map_concurrently
from duelhall_protocol import Code, DuelhallError, Refusal

_RETRY_DELAY_S = 0.2
_RESIGN_TIMEOUT_S = 10
_NOTHING = (-1, -1)


class Pair:
    """Two guests and their connections. `pace` is in moves a second, and 0 is without pause.

    For speed, moves are sent from callbacks and carry no id: the next state is their only reply.
    """

    def __init__(self, guests: Sequence[Guest], game: str, pace: float, stats: LoadStats) -> None:
        self.clients = [Client(partial(self.on_state, side), self._on_error) for side in (0, 1)]
        self.match: str | None = None
        self._guests = guests
        self._game = game
        self._stats = stats
        self._interval_s = 1 / pace if pace else 0
        self._next_move_at = 0.0
        self._loop = asyncio.get_running_loop()
        self._playing = False
        self._next: tuple[int, Message] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._sent_at = 0.0
        self._awaited = _NOTHING
        """The side that has yet to receive the last move's state, and that state's turn."""

        self._match_started: asyncio.Future[str] = self._loop.create_future()
        self._results: list[asyncio.Future[None]] = []

    async def connect(self, url: str) -> None:
        for client, guest in zip(self.clients, self._guests, strict=True):
            await client.connect(url, guest.token)

    async def start_match(self) -> str:
        """Start a match and return its id. Nobody moves until `play`."""
        self._next, self._results = None, [self._loop.create_future() for _ in self.clients]
        self._awaited, self._match_started = _NOTHING, self._loop.create_future()
        challenger, opponent = self.clients
        offer = await challenger.request(
            "challenge", game=self._game, opponent=self._guests[1].name
        )
        await opponent.request("accept", challenge=offer["challenge"])
        return await opponent.websocket.wait_for(
            self._match_started
        )  # From another node it may come later.

    async def play(self) -> None:
        """Play the match until both sides have seen its result."""
        now = time.perf_counter()
        if self._next_move_at < now - self._interval_s:
            # Otherwise all matches would move in the same instant of each second.
            self._next_move_at = now + random.random() * self._interval_s
        self._playing = True
        try:
            self._move_when_due()
            for client, result in zip(self.clients, self._results, strict=True):
                await client.websocket.wait_unless_closed(result)
        finally:
            self._playing = False
            if self._timer:
                self._timer.cancel()
        self.match = None
        self._stats.finished += 1

    async def resign(self) -> None:
        """Resign the running match, if there is one."""
        # A connection's requests are answered in order, so any `accept` is done after this.
        await self.clients[1].request("unwatch", match="none")
        if self.match:
            with contextlib.suppress(Refusal):
                await self.clients[1].request("resign", match=self.match)

    def on_state(self, side: int, state: Message, frame: bytes) -> None:
        """Count a state, record the last move's delay, and schedule the next move."""
        stats = self._stats
        stats.states += 1
        stats.state_bytes += len(frame)
        if self._awaited == (side, state["turn"]):
            stats.delays.append(time.perf_counter() - self._sent_at)
            self._awaited = _NOTHING
        self.match = state["match"]
        if not self._match_started.done():
            self._match_started.set_result(state["match"])
        if state["result"]:
            if not self._results[side].done():
                self._results[side].set_result(None)
        elif state["legal"]:
            self._next = (side, state)
        # After an extra turn, the mover may have its state before the opponent has.
        if self._awaited is _NOTHING:
            self._move_when_due()

    def _move_when_due(self) -> None:
        if not (self._playing and self._next):
            return
        (side, state), self._next = self._next, None
        move = random.choice(state["legal"])
        message = {"type": "move", "match": state["match"], "turn": state["turn"], "move": move}
        self._last_move = (side, message)
        if self._interval_s:
            now = time.perf_counter()
            delay_s, self._next_move_at = (
                self._next_move_at - now,
                max(self._next_move_at, now) + self._interval_s,
            )
            self._timer = self._loop.call_later(max(0, delay_s), self._move, side, message)
        else:
            self._move(side, message)

    def _move(self, side: int, message: Message) -> None:
        self._awaited, self._sent_at = (1 - side, message["turn"] + 1), time.perf_counter()
        self.clients[side].send(message)

    def _on_error(self, refusal: Refusal) -> None:
        if not self._playing:
            return
        self._stats.errors[refusal.code] += 1
        if refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED):
            side, message = self._last_move
            self._timer = self._loop.call_later(_RETRY_DELAY_S, self.clients[side].send, message)


def pair_up(guests: Sequence[Guest], game: str, pace: float, stats: LoadStats) -> list[Pair]:
    return [Pair(guests[at : at + 2], game, pace, stats) for at in range(0, len(guests), 2)]


@contextlib.asynccontextmanager
async def connected_pairs(url: str, pairs: Sequence[Pair]) -> AsyncIterator[None]:
    """Connect the pairs and start their first matches. Resign what still runs after the block."""
    connected: list[Pair] = []

    async def connect(pair: Pair) -> None:
        await pair.connect(url)
        connected.append(pair)
        await pair.start_match()

    try:
        await map_concurrently(connect, pairs)
        yield
    finally:
        with contextlib.suppress(DuelhallError, TimeoutError):
            async with asyncio.timeout(_RESIGN_TIMEOUT_S):
                await map_concurrently(Pair.resign, connected)
        for pair in pairs:
            for client in pair.clients:
                client.websocket.close()


async def play_forever(pair: Pair, spectators: Sequence[Spectator] = ()) -> None:
    """Play one match after another, each with these spectators."""
    while True:
        assert pair.match
        await watch(spectators, pair.match)
        await pair.play()
        await pair.start_match()


@contextlib.asynccontextmanager
async def playing_pairs(url: str, pairs: Sequence[Pair]) -> AsyncIterator[None]:
    """Keep the pairs playing for as long as the block lasts."""
    async with connected_pairs(url, pairs), in_background(map(play_forever, pairs)):
        yield
