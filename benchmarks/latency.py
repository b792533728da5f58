"""Measures the time from a move to the opponent's state, in 500 matches at a move a second.

A match of Token Battle lasts about 35 moves. The default time includes the end of most matches, and
the start of the next.

Given several sizes, as in `--scale 1 2 4 6`, it measures each on a new server, and names the
largest that holds: p99 is under 25 ms, nothing is refused, and the matches keep their pace.

The generator's own lateness is how long after its time a timer runs there. Its pauses are part of
every delay that it measures, so this shows how much of a delay may not be the server's.
"""

import asyncio
import time

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats

_TARGET_P99_MS = 25
_MIN_SHARE_OF_PACE = 0.95
_TICK_S = 0.005


async def record_lateness(lateness: LoadStats, seconds: float) -> None:
    """For `seconds`, record how late each of a series of short timers runs."""
    end = time.perf_counter() + seconds
    while (due := time.perf_counter() + _TICK_S) < end:
        await asyncio.sleep(_TICK_S)
        lateness.delays.append(max(0, time.perf_counter() - due))


async def measure(matches: int, seconds: float, db: str) -> bool:
    """Measure one size, and return whether it holds."""
    stats, lateness = LoadStats(), LoadStats()
    async with temporary_server(db) as server:
        pairs = pair_up(await make_guests(server.url, 2 * matches), "token-battle", 1, stats)
        async with playing_pairs(server.url, pairs):
            await asyncio.sleep(1)
            measured = await sample(server, stats, record_lateness(lateness, seconds))
    seen = measured.stats
    print(
        f"{matches:,} matches, of which {seen.finished:,} ended and were followed: {measured}, "
        f"its own lateness p99 {lateness.delay_ms(99):.1f} ms, worst {lateness.delay_ms(100):.1f}",
        flush=True,
    )
    keeps_pace = seen.moves >= _MIN_SHARE_OF_PACE * matches * measured.seconds
    return seen.delay_ms(99) < _TARGET_P99_MS and not seen.errors and keeps_pace


async def main(sizes: list[int], seconds: float, postgres: str | None) -> None:
    held = []
    for matches in sizes:
        with new_database(postgres) as db:
            if await measure(matches, seconds, db):
                held.append(matches)
    largest = f"{max(held):,} matches" if held else "none"
    print(f"The largest of these that holds p99 under {_TARGET_P99_MS} ms: {largest}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=45, several_scales=True).parse_args()
    wanted = [connections_allowed(2 * scaled(500, scale)) // 2 for scale in args.scale]
    run(main(wanted, args.seconds, args.db))
