"""Two tic-tac-toe players who speak the protocol of Colyseus, in `colyseus_server.cjs`'s room."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import msgpack

from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import RawWebSocket

# A frame's first byte.
_JOIN, _LEAVE, _MESSAGE, _STATE, _PATCH = 10, 12, 13, 14, 15
# In a state or a patch: the number of the object whose changes follow. The state itself is 0.
_SWITCH_OBJECT = 255
_PLAYING = 1
_HEADERS = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 2\r\n"


@dataclass
class _State:
    """One player's copy of the room's state."""

    fields: list[int] = field(default_factory=lambda: [0, 0, 0])
    """The status, the turn, and the number of the object that holds the cells."""

    cells: list[int] = field(default_factory=lambda: [0] * 9)

    def apply(self, changes: bytes) -> None:
        """Apply a state or a patch. It reads only this room's, whose values are single bytes."""
        is_in_cells, rest = False, iter(changes)
        for head in rest:
            if head == _SWITCH_OBJECT:
                is_in_cells = next(rest) != 0
            elif is_in_cells:
                cell = next(rest)
                self.cells[cell] = next(rest)
            else:
                self.fields[head & 0x3F] = next(rest)


class ColyseusPair:
    """With `keeps_room`, it plays every match in one room. Otherwise each has a room of its own."""

    def __init__(self, stats: LoadStats, *, keeps_room: bool) -> None:
        self.websockets: list[RawWebSocket] = []
        self._stats = stats
        self._http: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._keeps_room = keeps_room
        self._url = ""
        self._states: list[_State] = []
        self._sent_at = 0.0
        self._done: list[asyncio.Future[None]] = []

    async def connect(self, url: str) -> None:
        """Create a room and join it. Each player reserves a seat over HTTP, and opens a socket."""
        self._url, self._states = url, [_State(), _State()]
        self.websockets = [RawWebSocket(partial(self._receive, seat)) for seat in (0, 1)]
        self._expect()
        method = "create/tic-tac-toe"
        for websocket, joined in zip(self.websockets, self._done, strict=True):
            seat = await self._reserve_seat(method)
            path = f"{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
            await websocket.open(f"ws{url.removeprefix('http')}/{path}")
            await websocket.wait_for(joined)
            method = f"joinById/{seat['roomId']}"

    async def play_forever(self) -> None:
        while True:
            self._expect()
            for seat in (0, 1):
                self._send(seat, "ready")
            for websocket, ended in zip(self.websockets, self._done, strict=True):
                await websocket.wait_for(ended)
            self._stats.finished += 1
            if not self._keeps_room:
                for websocket in self.websockets:
                    websocket.send(bytes([_LEAVE]))
                await asyncio.wait([websocket.closed for websocket in self.websockets])
                await self.connect(self._url)

    def close(self) -> None:
        for websocket in self.websockets:
            websocket.close()
        if self._http:
            self._http[1].close()

    async def _reserve_seat(self, method: str) -> Any:
        """Call the matchmaker. With httpx, the generator could not keep the server busy."""
        if self._http is None:
            address = urlsplit(self._url)
            self._http = await asyncio.open_connection(address.hostname, address.port)
        reader, writer = self._http
        writer.write(f"POST /matchmake/{method} HTTP/1.1\r\n{_HEADERS}\r\n{{}}".encode())
        await reader.readuntil(b"{")  # The body is one flat object.
        return json.loads(b"{" + await reader.readuntil(b"}"))

    def _expect(self) -> None:
        self._done = [asyncio.get_running_loop().create_future() for _ in self.websockets]

    def _receive(self, seat: int, frame: bytes) -> None:
        done = self._done[seat]
        if frame[0] == _JOIN:
            self.websockets[seat].send(bytes([_JOIN]))
        elif frame[0] == _PATCH:
            self._on_patch(seat, frame)
        elif done.done():
            pass
        elif frame[0] == _STATE:
            self._states[seat].apply(frame[1:])
            done.set_result(None)
        else:
            done.set_exception(RuntimeError(f"Colyseus refused a player: {frame!r}"))

    def _on_patch(self, seat: int, frame: bytes) -> None:
        state = self._states[seat]
        state.apply(frame[1:])
        status, turn, _ = state.fields
        self._stats.states += 1
        self._stats.state_bytes += len(frame)
        is_next = turn % 2 == seat
        if is_next and turn:
            self._stats.delays.append(time.perf_counter() - self._sent_at)
        if status != _PLAYING:
            if not self._done[seat].done():
                self._done[seat].set_result(None)
        elif is_next:
            free = [cell for cell, mark in enumerate(state.cells) if not mark]
            self._sent_at = time.perf_counter()
            self._send(seat, "mark", random.choice(free))

    def _send(self, seat: int, *message: object) -> None:
        self.websockets[seat].send(bytes([_MESSAGE]) + b"".join(map(msgpack.packb, message)))
