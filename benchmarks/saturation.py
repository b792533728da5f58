"""Measures a ladder whose bots ask for far more matches than one core can serve.

It runs once with the ladders' back-pressure and once without. The bots play random moves of
Arcomage after a fixed time, on a clock that leaves them little more than that.
"""

import asyncio
import random
import time
from functools import partial

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.metrics import metrics_reader
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently
from duelhall_protocol.messages import Clock
from duelhall_server.accounts import account_store, token_store
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve
from duelhall_server.ladders import ladder_store
from duelhall_server.ladders.ladder import Ladder

_CONCURRENCY = 50
_THINKING_MS = 20
_LADDER = Ladder(
    name="saturated",
    game="arcomage",
    clock=Clock(initial_ms=500, increment_ms=_THINKING_MS + 10),
)

# A benched bot would lighten the load.
_SETTINGS = {"no_rate_limits": "1", "bench_timeouts": "1000000"}
_SIDES = {"with back-pressure": {}, "without": {"ladder_delay_ms": "3600000"}}


class Bots:
    """The bots' connections, and what they have seen."""

    def __init__(self) -> None:
        self.stats = LoadStats()
        self.timeouts = 0
        self._clients: dict[str, Client] = {}
        self._sent: dict[str, tuple[int, float]] = {}
        """By match, the turn and the time of a move that no state has answered yet."""

        self._running: set[str] = set()
        self._loop = asyncio.get_running_loop()

    async def connect(self, url: str, token: str) -> None:
        self._clients[token] = await Client(partial(self._on_state, token)).connect(url, token)

    async def join(self, token: str) -> None:
        client = self._clients[token]
        await client.request("join_ladder", ladder=_LADDER.name, concurrency=_CONCURRENCY)

    def disconnect(self) -> None:
        while self._clients:
            self._clients.popitem()[1].websocket.abort()

    def _on_state(self, token: str, state: Message, frame: bytes) -> None:
        match, stats = state["match"], self.stats
        stats.states += 1
        stats.state_bytes += len(frame)
        if match in self._sent and self._sent[match][0] < state["turn"]:
            stats.delays.append(time.perf_counter() - self._sent.pop(match)[1])
        if not state["result"]:
            self._running.add(match)
            if state["legal"]:
                self._loop.call_later(_THINKING_MS / 1000, self._move, token, state)
        elif match in self._running:
            self._running.remove(match)
            stats.finished += 1
            self.timeouts += state["result"]["reason"] == "timeout"

    def _move(self, token: str, state: Message) -> None:
        if client := self._clients.get(token):
            match, turn, move = state["match"], state["turn"], random.choice(state["legal"])
            self._sent[match] = (turn, time.perf_counter())
            client.send({"type": "move", "match": match, "turn": turn, "move": move})


def prepare(url: str, bots: int) -> list[str]:
    """Create the ladder and its bots, and return their tokens."""
    with open_to_serve(url) as engine, for_writing(engine).begin() as db:
        ladder_store.create(db, _LADDER)
        made = [account_store.create(db, f"bot{number}", "bot") for number in range(bots)]
        return [token_store.issue(db, bot.id).token for bot in made]


async def measure(db: str, tokens: list[str], settings: dict[str, str], seconds: float) -> str:
    bots = Bots()
    async with (
        temporary_server(db, _SETTINGS | settings) as server,
        metrics_reader(server.url) as read_metrics,
    ):
        await map_concurrently(partial(bots.connect, server.url), tokens, 8)
        await map_concurrently(bots.join, tokens, len(tokens))
        await asyncio.sleep(seconds / 2)  # Until as many matches end as start.
        bots.timeouts = 0
        measured = await sample(server, bots.stats, asyncio.sleep(seconds))
        timeouts, metrics = bots.timeouts, await read_metrics()
        bots.disconnect()
    return (
        f"{metrics['duelhall_matches_running']:,.0f} matches running, "
        f"{measured.stats.finished / measured.seconds:.1f} games a second, "
        f"{timeouts} lost on time; {measured}"
    )


async def main(bots: int, seconds: float, postgres: str | None) -> None:
    print(f"{bots} bots ask for {bots * _CONCURRENCY // 2:,} matches at once.")
    for name, settings in _SIDES.items():
        with new_database(postgres) as db:
            print(f"{name}: {await measure(db, prepare(db, bots), settings, seconds)}", flush=True)


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=30).parse_args()
    run(main(connections_allowed(scaled(100, args.scale)), args.seconds, args.db))
