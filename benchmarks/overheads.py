"""Measures what a connection and a match cost each kind of node.

It needs `--db` and `nats-server`. Of three nodes, one holds all 4,000 sockets and so runs their
2,000 Token Battle matches, one is the leader, and the third only hears of them. The matches start
by challenge and end by resignation.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil

from benchmarks.broker import Nats
from benchmarks.harness import (
    argument_parser,
    connections_allowed,
    cpu_seconds,
    new_database,
    postgres_process,
    scaled,
)
from benchmarks.local_cluster import LocalCluster
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import Pair, pair_up
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently


async def main(db: str, matches: int) -> None:
    with Nats() as nats:
        async with LocalCluster(db, nats.url) as cluster:
            leader, own, other = [await cluster.add() for _ in range(3)]
            nodes = {"own node": own, "leader": leader, "each other node": other}
            parts = {name: psutil.Process(node.process.pid) for name, node in nodes.items()}
            parts |= {"NATS": psutil.Process(nats.process.pid), "PostgreSQL": postgres_process(db)}

            @asynccontextmanager
            async def measuring(what: str, count: int) -> AsyncIterator[None]:
                before = {k: (cpu_seconds(it), it.memory_info().rss) for k, it in parts.items()}
                yield
                await asyncio.sleep(0.5)
                print(what)
                for name, process in parts.items():
                    seconds = cpu_seconds(process) - before[name][0]
                    grown = process.memory_info().rss - before[name][1]
                    memory = f", {grown / count / 1000:.1f} KB" if name in nodes else ""
                    print(f"  {name}: {1e6 * seconds / count:,.0f} µs{memory}", flush=True)

            pairs = pair_up(await make_guests(own.url, 2 * matches), "token-battle", 0, LoadStats())
            async with measuring("a connection and its hello", 2 * matches):
                await map_concurrently(lambda pair: pair.connect(own.url), pairs)
            async with measuring("a challenge and the start of its match", matches):
                await map_concurrently(Pair.start_match, pairs)
            async with measuring("an ending", matches):
                await map_concurrently(Pair.resign, pairs)


if __name__ == "__main__":
    args = argument_parser(__doc__, needs_postgres=True).parse_args()
    with new_database(args.db) as database:
        run(main(database, connections_allowed(2 * scaled(2000, args.scale)) // 2))
