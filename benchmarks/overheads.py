"""What a connection and a match cost each kind of node. It needs `nats-server`, and `--db`.

Of three nodes, one holds all 4,000 sockets and so runs their 2,000 Token Battle matches, one is the
host, and the third only hears of them. They are started by challenge, and ended by resigning.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil

from benchmarks.broker import Nats
from benchmarks.nodes import cpu_seconds, postmaster
from benchmarks.service import Service
from benchmarks.serving import arguments, connections_allowed, new_database, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import Pair, pair_up
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently


async def main(db: str, matches: int) -> None:
    with Nats() as nats:
        async with Service(db, nats.url) as service:
            host, own, other = [await service.add() for _ in range(3)]
            nodes = {"own node": own, "host": host, "each other node": other}
            parts = {name: psutil.Process(node.process.pid) for name, node in nodes.items()}
            parts |= {"NATS": psutil.Process(nats.process.pid), "PostgreSQL": postmaster(db)}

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
    parser = arguments(__doc__)
    given = parser.parse_args()
    if not given.db:
        parser.error("nodes need PostgreSQL; give --db")
    with new_database(given.db) as database:
        run(main(database, connections_allowed(2 * scaled(2000, given.scale)) // 2))
