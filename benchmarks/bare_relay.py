"""The least that a `websockets` server can do for the load generator. `relay.py` runs it.

It has no rules, checks, clocks or storage. It decodes a move, and whatever the move is, sends each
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

Tape = list[list[Any]]
"""For each turn, the challenger's state and the opponent's."""


async def relay(tapes: Iterator[Tape], encode: Callable[[Any], bytes]) -> None:
    online: dict[str, ServerConnection] = {}
    tables: dict[ServerConnection, tuple[ServerConnection, ServerConnection, Tape]] = {}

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
                    tables[challenger] = tables[socket] = (challenger, socket, next(tapes))
                if kind in ("move", "accept"):
                    first, second, tape = tables[socket]
                    states = tape[request.get("turn", -1) + 1]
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
    tapes: list[Tape] = msgpack.unpackb(Path(file).read_bytes())
    if mode == "ready-made":
        tapes = [[list(map(msgpack.packb, turn)) for turn in tape] for tape in tapes]
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(relay(itertools.cycle(tapes), bytes if mode == "ready-made" else msgpack.packb))


if __name__ == "__main__":
    main(*sys.argv[1:])
