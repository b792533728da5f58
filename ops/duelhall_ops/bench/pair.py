"""Two guests who play each other, one match after another."""

import asyncio
import contextlib
import random
import time
from collections.abc import Sequence
from functools import partial

from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.tally import Tally
from duelhall_protocol import Code, Refusal

_RETRY_SECONDS = 0.2
_NOTHING = (-1, -1)


class Pair:
    """Moves are made in callbacks, and carry no id: the next state is their only answer."""

    def __init__(self, guests: Sequence[Guest], game: str, pace: float, tally: Tally) -> None:
        """`pace` is in moves a second, and 0 is as fast as the server answers."""
        self.clients = [Client(partial(self.on_state, side), self._on_error) for side in (0, 1)]
        self.match: str | None = None
        self._guests = guests
        self._game = game
        self._tally = tally
        self._interval = 1 / pace if pace else 0
        self._due = 0.0
        self._loop = asyncio.get_running_loop()
        self._playing = False
        self._next: tuple[int, Message] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._sent_at = 0.0
        self._awaited = _NOTHING
        """The side that is to hear of the last move, and the turn that it will see."""

        self._begun: asyncio.Future[str] = self._loop.create_future()
        self._ends: list[asyncio.Future[None]] = []

    async def enter(self, url: str) -> None:
        for client, guest in zip(self.clients, self._guests, strict=True):
            await client.enter(url, guest.token)

    async def begin(self) -> str:
        """Starts a match, in which nobody moves until `play`."""
        self._next, self._ends = None, [self._loop.create_future() for _ in self.clients]
        self._awaited, self._begun = _NOTHING, self._loop.create_future()
        challenger, opponent = self.clients
        offer = await challenger.ask("challenge", game=self._game, opponent=self._guests[1].name)
        await opponent.ask("accept", challenge=offer["challenge"])
        return await opponent.wire.answer(self._begun)  # From another node it may come later.

    async def play(self) -> None:
        """Until both have seen the result."""
        now = time.perf_counter()
        if self._due < now - self._interval:
            # Or else all matches would move in the same instant of each second.
            self._due = now + random.random() * self._interval
        self._playing = True
        try:
            self._move_when_due()
            for client, end in zip(self.clients, self._ends, strict=True):
                await client.wire.unless_lost(end)
        finally:
            self._playing = False
            if self._timer:
                self._timer.cancel()
        self.match = None
        self._tally.finished += 1

    async def resign(self) -> None:
        """Leaves nothing running."""
        # A connection's requests are answered in order, so by then any `accept` has been.
        await self.clients[1].ask("unwatch", match="none")
        if self.match:
            with contextlib.suppress(Refusal):
                await self.clients[1].ask("resign", match=self.match)

    def on_state(self, side: int, state: Message, frame: bytes) -> None:
        tally = self._tally
        tally.states += 1
        tally.state_bytes += len(frame)
        if self._awaited == (side, state["turn"]):
            tally.delays.append(time.perf_counter() - self._sent_at)
            self._awaited = _NOTHING
        self.match = state["match"]
        if not self._begun.done():
            self._begun.set_result(state["match"])
        if state["result"]:
            if not self._ends[side].done():
                self._ends[side].set_result(None)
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
        self._last = (side, message)
        if self._interval:
            now = time.perf_counter()
            wait, self._due = self._due - now, max(self._due, now) + self._interval
            self._timer = self._loop.call_later(max(0, wait), self._move, side, message)
        else:
            self._move(side, message)

    def _move(self, side: int, message: Message) -> None:
        self._awaited, self._sent_at = (1 - side, message["turn"] + 1), time.perf_counter()
        self.clients[side].tell(message)

    def _on_error(self, refusal: Refusal) -> None:
        if not self._playing:
            return
        self._tally.errors[refusal.code] += 1
        if refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED):
            side, message = self._last
            self._timer = self._loop.call_later(_RETRY_SECONDS, self.clients[side].tell, message)
