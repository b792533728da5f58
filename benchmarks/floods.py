"""Measures the delay in 50 matches, at 2 moves a second each, while one address misbehaves.

Each kind of client in `bad_clients.py` meets a new server with the default limits. It needs Linux.
"""

import asyncio
import sys

from benchmarks.bad_clients import BAD_CLIENTS
from benchmarks.harness import argument_parser, new_database, sample
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats


async def measure(kind: str | None, scale: float, seconds: float, db: str) -> float:
    """Print the delays beside one kind of bad client, or beside none, and return their p99."""
    stats = LoadStats()
    async with temporary_server(db, settings={}) as server:
        pairs = pair_up(await make_guests(server.url, 100), "token-battle", 2, stats)
        async with playing_pairs(server.url, pairs):
            command = [
                "-m",
                "benchmarks.bad_clients",
                kind or "",
                server.url.split(":")[2],
                str(scale),
            ]
            process = (
                await asyncio.create_subprocess_exec(sys.executable, *command) if kind else None
            )
            try:
                measured = await sample(server, stats, asyncio.sleep(seconds))
            finally:
                if process:
                    process.kill()  # Raises if it crashed, in which case nothing was measured.
                    await process.wait()
    label = f"{BAD_CLIENTS[kind][1] * scale:,.0f} {kind}" if kind else "calm"
    print(f"{label}: {measured}", flush=True)
    return measured.stats.delay_ms(99)


if __name__ == "__main__":
    parser = argument_parser(__doc__, seconds=12)
    parser.add_argument("--only", choices=BAD_CLIENTS, action="append", help="a kind of bad client")
    args = parser.parse_args()
    p99: dict[str | None, float] = {}
    for kind in (None, *(args.only or BAD_CLIENTS)):
        with new_database(args.db) as database:
            p99[kind] = run(measure(kind, args.scale, args.seconds, database))
    calm = p99.pop(None)
    worst = max(p99, key=p99.__getitem__)
    print(f"p99 beside the worst, {worst}: {p99[worst] / calm:.1f} times that of calm play")
