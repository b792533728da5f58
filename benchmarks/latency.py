"""Measures the time from a move to the opponent's state, in 500 matches at a move a second.

A match of Token Battle lasts about 35 moves. The default time includes the end of most matches, and
the start of the next.
"""

import asyncio

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats


async def main(matches: int, seconds: float, db: str) -> None:
    stats = LoadStats()
    async with temporary_server(db) as server:
        pairs = pair_up(await make_guests(server.url, 2 * matches), "token-battle", 1, stats)
        async with playing_pairs(server.url, pairs):
            await asyncio.sleep(1)
            measured = await sample(server, stats, asyncio.sleep(seconds))
    ended = measured.stats.finished
    print(f"{matches:,} matches, of which {ended:,} ended and were followed: {measured}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=45).parse_args()
    with new_database(args.db) as database:
        run(main(connections_allowed(2 * scaled(500, args.scale)) // 2, args.seconds, database))
