"""Clients that sign in and then stay idle. `idle.py` runs them against its own server.

Each line of input holds the tokens of more clients to connect, and may be empty. Once those are
connected, it is answered with the number of all connections that the server has dropped.
"""

import asyncio
import contextlib
import sys

from duelhall_ops.bench.generator import run
from duelhall_ops.bench.spectators import Spectator, connected_spectators


async def main(url: str) -> None:
    idlers: list[Spectator] = []
    async with contextlib.AsyncExitStack() as stack:
        while line := await asyncio.to_thread(sys.stdin.readline):
            connected = connected_spectators(url, line.split(), spread=sys.platform == "linux")
            idlers += await stack.enter_async_context(connected)
            print(sum(each.websocket.closed.done() for each in idlers), flush=True)


if __name__ == "__main__":
    run(main(sys.argv[1]))
