"""Measures the cost of 10,000 idle connections, each with its own account, beside 100 matches.

Memory is the growth of the server's resident set, which leaves out the kernel's socket buffers. The
default time includes a round of keep-alive pings.
"""

import asyncio
import sys
import time

import psutil

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.spectators import connected_spectators
from duelhall_ops.bench.stats import LoadStats
from duelhall_server.accounts import account_store, token_store
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve

_MATCHES = 100


def make_accounts(db: str, count: int) -> list[str]:
    """Create accounts directly in the database, and return their tokens.

    A server that made them would keep that memory and reuse it for the connections.
    """
    with open_to_serve(db) as engine, for_writing(engine).begin() as writing:
        made = (account_store.create(writing, f"idle-{number}", "human") for number in range(count))
        return [token_store.issue(writing, account.id).token for account in made]


async def main(idlers: list[str], seconds: float, db: str) -> None:
    stats = LoadStats()
    async with temporary_server(db) as server:
        process = psutil.Process(server.process.pid)
        pairs = pair_up(await make_guests(server.url, 2 * _MATCHES), "token-battle", 1, stats)
        async with playing_pairs(server.url, pairs):
            print(f"play alone: {await sample(server, stats, asyncio.sleep(max(2, seconds / 5)))}")
            before, began = process.memory_info().rss, time.perf_counter()
            async with connected_spectators(
                server.url, idlers, spread=sys.platform == "linux"
            ) as idle:
                print(f"{len(idle):,} connected in {time.perf_counter() - began:.1f} s", flush=True)
                if stats.moves:
                    print(f"play while they came: p99 {stats.delay_ms(99):.1f} ms")
                print(f"play beside them: {await sample(server, stats, asyncio.sleep(seconds))}")
                after = process.memory_info().rss
                dropped = sum(each.websocket.closed.done() for each in idle)
    print(
        f"{(after - before) / len(idle) / 1000:.1f} KB a connection "
        f"({before / 1e6:.0f} MB before, {after / 1e6:.0f} after), {dropped} dropped"
    )


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=25).parse_args()
    size = connections_allowed(scaled(10_000, args.scale), beside=2 * _MATCHES)
    with new_database(args.db) as database:
        run(main(make_accounts(database, size), args.seconds, database))
