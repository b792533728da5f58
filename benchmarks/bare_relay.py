"""A minimal `websockets` server that `relay.py` uses as its baseline.

It has no rules, checks, clocks or storage. It decodes a move and, whatever the move is, sends each
player the next state of a match that was recorded from Duelhall.
"""

import asyncio
import contextlib
import gc
import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgpack
from uvicorn.loops.auto import auto_loop_factory
from websockets import ConnectionClosed, ServerConnection, Subprotocol, serve

from duelhall_protocol import MSGPACK

Recording = list[list[Any]]
"""A recorded match: for each turn, the challenger's state and the opponent's."""


async def relay(recordings: Iterator[Recording], encode: Callable[[Any], bytes]) -> None:
    online: dict[str, ServerConnection] = {}
    matches: dict[ServerConnection, tuple[ServerConnection, ServerConnection, Recording]] = {}

    async def handle(socket: ServerConnection) -> None:
        with contextlib.suppress(ConnectionClosed):
            async for frame in socket:
                request = msgpack.unpackb(frame)  # type: ignore[arg-type]
                kind = request["type"]
                if kind == "hello":
                    name = request["token"]
                    online[name] = socket
                elif kind == "accept":
                    challenger = online[request["challenge"]]
                    matches[challenger] = matches[socket] = (challenger, socket, next(recordings))
                if kind in ("move", "accept"):
                    first, second, recording = matches[socket]
                    states = recording[request.get("turn", -1) + 1]
                    await first.send(encode(states[0]))
                    await second.send(encode(states[1]))
                if "id" in request:
                    answer = {"type": "ok", "id": request["id"], "challenge": name}
                    await socket.send(msgpack.packb(answer))

    subprotocols = [Subprotocol(MSGPACK.subprotocol)]
    async with serve(handle, "127.0.0.1", 0, compression=None, subprotocols=subprotocols) as server:
        gc.freeze()
        print(f"http://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}", flush=True)
        await server.serve_forever()


def main(file: str, mode: str) -> None:
    recordings: list[Recording] = msgpack.unpackb(Path(file).read_bytes())
    if mode == "ready-made":
        recordings = [
            [list(map(msgpack.packb, turn)) for turn in recording] for recording in recordings
        ]
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(
            relay(itertools.cycle(recordings), bytes if mode == "ready-made" else msgpack.packb)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
