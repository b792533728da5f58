"""Two players for `kills.py`, who resume their match each time the server is restarted."""

import asyncio
from collections import deque
from collections.abc import Sequence
from functools import partial

from benchmarks.move_log import MoveLog
from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.guests import Guest


class ResumingPair:
    def __init__(self, guests: Sequence[Guest], game: str, log: MoveLog) -> None:
        self._guests = guests
        self._game = game
        self._log = log
        self._match: str | None = None
        self._last: tuple[int, Message] | None = None
        self._states: deque[tuple[int, Message]] = deque()
        self._state_arrived: asyncio.Future[None] | None = None
        self.awaits_answer = False

    async def play(self, url: str, moved: asyncio.Event, *, rematch: bool) -> None:
        """Play until the server dies or, without `rematch`, until the match ends."""
        self._states.clear()
        self._clients = [Client(partial(self._on_state, side)) for side in (0, 1)]
        self.awaits_answer = False
        try:
            for client, guest in zip(self._clients, self._guests, strict=True):
                await client.connect(url, guest.token)
            if self._match and not self._states:  # It ended, and nobody was told.
                await self._clients[0].request("watch", match=self._match)
            if self._last:  # Stored or not, answered or not, a retry must get its `ok`.
                await self._move(*self._last)
            while True:
                while self._match and not self._log.entries[self._match].result:
                    side, state = await self._next_state()
                    if state["legal"]:
                        await self._move(side, self._log.move_for(state))
                        moved.set()
                if not rematch:
                    return
                await self._begin()
        finally:
            for client in self._clients:
                client.websocket.abort()

    async def _begin(self) -> None:
        challenger, opponent = self._clients
        terms = {"game": self._game, "opponent": self._guests[1].name, "rated": True}
        offer = await challenger.request("challenge", **terms)
        await opponent.request("accept", challenge=offer["challenge"])

    async def _next_state(self) -> tuple[int, Message]:
        while not self._states:
            self._state_arrived = asyncio.get_running_loop().create_future()
            await self._clients[0].websocket.wait_for(self._state_arrived)
        return self._states.popleft()

    async def _move(self, side: int, move: Message) -> None:
        self._last, self.awaits_answer = (side, move), True
        await self._clients[side].request("move", **move)
        self.awaits_answer = False
        self._log.acknowledge(move["match"], move["turn"] + 1)

    def _on_state(self, side: int, state: Message, _frame: bytes) -> None:
        if not self._log.entries[state["match"]].result:
            self._match = state["match"]
        self._log.acknowledge(state["match"], state["turn"], state["result"])
        self._states.append((side, state))
        if self._state_arrived and not self._state_arrived.done():
            self._state_arrived.set_result(None)
