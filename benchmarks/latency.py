"""From a move to the opponent's state, in 500 matches of Token Battle at a move a second each.

A match lasts some 35 moves. The default time takes in the end of most, and the start of the next.
"""

import asyncio

from benchmarks.serving import arguments, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats


async def main(matches: int, seconds: float, db: str) -> None:
    tally = LoadStats()
    async with temporary_server(db) as server:
        pairs = pair_up(await make_guests(server.url, 2 * matches), "token-battle", 1, tally)
        async with playing_pairs(server.url, pairs):
            await asyncio.sleep(1)
            taken = await sample(server, tally, asyncio.sleep(seconds))
    print(
        f"{matches:,} matches, of which {taken.tally.finished:,} ended and were followed: {taken}"
    )


if __name__ == "__main__":
    given = arguments(__doc__, seconds=45).parse_args()
    with new_database(given.db) as database:
        run(main(connections_allowed(2 * scaled(500, given.scale)) // 2, given.seconds, database))
