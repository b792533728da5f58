"""Two tic-tac-toe players who speak boardgame.io's protocol, Socket.IO over a websocket."""

import asyncio
import json
import random
import secrets
import time
from functools import partial
from typing import Any

from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import RawWebSocket

_JOIN, _EVENT = b"40/tic-tac-toe,", b"42/tic-tac-toe,"
_OPEN, _PING, _PONG = b"0", b"2", b"3"


class BoardgamePair:
    def __init__(self, stats: LoadStats) -> None:
        self.websockets = [RawWebSocket(partial(self._receive, seat)) for seat in (0, 1)]
        self._stats = stats
        self._match = ""
        self._sent_at = 0.0
        self._done: list[asyncio.Future[Any]] = []

    async def connect(self, url: str) -> None:
        self._expect()
        for websocket, joined in zip(self.websockets, self._done, strict=True):
            await websocket.open(
                f"ws{url.removeprefix('http')}/socket.io/?EIO=4&transport=websocket"
            )
            await websocket.wait_for(joined)

    async def play_forever(self) -> None:
        while True:
            # The cheapest way that it has: the first `sync` makes the match, with no lobby.
            self._match = secrets.token_urlsafe(9)
            self._expect()
            for seat, websocket in enumerate(self.websockets):
                self._emit(seat, "sync", self._match, str(seat), None, 2)
                state = await websocket.wait_for(self._done[seat])
            self._expect()
            self._move(0, state)
            for websocket, ended in zip(self.websockets, self._done, strict=True):
                await websocket.wait_for(ended)
            self._stats.finished += 1

    def close(self) -> None:
        for websocket in self.websockets:
            websocket.close()

    def _expect(self) -> None:
        self._done = [asyncio.get_running_loop().create_future() for _ in self.websockets]

    def _receive(self, seat: int, frame: bytes) -> None:
        if frame.startswith(_EVENT):
            kind, _, body, *_ = json.loads(frame[len(_EVENT) :])
            if kind == "sync":
                self._finish(seat, body["state"])
            elif kind == "update":
                self._on_state(seat, body, len(frame))
        elif frame.startswith(_JOIN):
            self._finish(seat, None)
        elif frame.startswith(_OPEN):
            self.websockets[seat].send(_JOIN, text=True)
        elif frame == _PING:
            self.websockets[seat].send(_PONG, text=True)

    def _finish(self, seat: int, outcome: object) -> None:
        if not self._done[seat].done():
            self._done[seat].set_result(outcome)

    def _on_state(self, seat: int, state: dict[str, Any], size: int) -> None:
        self._stats.states += 1
        self._stats.state_bytes += size
        is_next = state["_stateID"] % 2 == seat
        if is_next:
            self._stats.delays.append(time.perf_counter() - self._sent_at)
        if state["ctx"].get("gameover"):
            self._finish(seat, None)
        elif is_next:
            self._move(seat, state)

    def _move(self, seat: int, state: dict[str, Any]) -> None:
        free = [cell for cell, mark in enumerate(state["G"]["cells"]) if mark is None]
        payload = {"type": "mark", "args": [random.choice(free)], "playerID": str(seat)}
        action = {"type": "MAKE_MOVE", "payload": payload}
        self._sent_at = time.perf_counter()
        self._emit(seat, "update", action, state["_stateID"], self._match, str(seat))

    def _emit(self, seat: int, *event: object) -> None:
        self.websockets[seat].send(_EVENT + json.dumps(event).encode(), text=True)
