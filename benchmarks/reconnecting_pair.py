"""Two players for `outages.py`, who use the SDK and reconnect to any node that they can reach."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from benchmarks.move_log import MoveLog
from duelhall import Client, Disconnected, Refusal
from duelhall.reconnect import ReconnectingClient
from duelhall_ops.bench.client import Message
from duelhall_ops.bench.guests import Guest
from duelhall_ops.serve.tasks import task_group
from duelhall_protocol import Code

_CHALLENGE_INTERVAL_S = 0.5


class ReconnectingPair:
    def __init__(
        self, guests: Sequence[Guest], game: str, log: MoveLog, pick_url: Callable[[], str]
    ) -> None:
        self._guests = guests
        self._game = game
        self._log = log
        self._pick_url = pick_url
        self._links = [ReconnectingClient(partial(self._connect, side)) for side in (0, 1)]
        self._running: set[str] = set()
        self._is_idle = asyncio.Event()
        self.urls = ["", ""]
        self.moved_at: list[float] = []
        self.keeps_playing = True

    @property
    def is_playing(self) -> bool:
        return bool(self._running)

    async def play(self) -> None:
        async with task_group() as self._group:
            for link in self._links:
                self._group.create_task(link.run(partial(self._serve, link)))
            while self.keeps_playing:
                if not self._running:
                    await self._challenge()
                self._is_idle.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_CHALLENGE_INTERVAL_S):
                        await self._is_idle.wait()

    def _connect(self, side: int) -> Client:
        self.urls[side] = self._pick_url()
        return Client(self.urls[side], self._guests[side].token)

    async def _challenge(self) -> None:
        opponent = self._guests[1].name
        try:
            await self._links[0].call_with_retry(
                lambda it: it.challenge(opponent, self._game, rated=True)
            )
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:  # The opponent is between two nodes.
                raise

    async def _serve(self, link: ReconnectingClient, client: Client) -> None:
        for match in self._running:  # It may have ended meanwhile.
            self._group.create_task(link.call_with_retry(partial(Client.watch, match=match)))
        async for message in client:
            if message["type"] == "state":
                self._on_state(link, cast(Message, message))
            elif message["type"] == "challenged" and self.keeps_playing and not self._running:
                with contextlib.suppress(Disconnected, Refusal):
                    await client.accept(message["challenge"])

    def _on_state(self, link: ReconnectingClient, state: Message) -> None:
        match = state["match"]
        self._log.acknowledge(match, state["turn"], state["result"])
        if self._log.entries[match].result:
            if match in self._running:
                self._running.remove(match)
                self._is_idle.set()
        else:
            self._running.add(match)
            if state["legal"]:
                self._group.create_task(self._move(link, self._log.move_for(state)))

    async def _move(self, link: ReconnectingClient, move: Message) -> None:
        await link.call_with_retry(lambda client: client.request("move", **move))
        self._log.acknowledge(move["match"], move["turn"] + 1)
        self.moved_at.append(time.monotonic())
