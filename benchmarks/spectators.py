"""Measures Token Battle matches at 10 moves a second, each watched by 1,000 spectators.

With more spectators the pace falls in proportion. All of them subscribe before a match's first
move. One process reads for players and spectators alike, which can only add to the players' delay.
"""

import sys
import time

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.metrics import MetricsReader, metrics_reader
from duelhall_ops.bench.pairs import Pair, connected_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.spectators import Spectator, connected_spectators, watch
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently

_ENCODED = "duelhall_frames_encoded_total"


async def play_while_watched(
    spectators: list[Spectator],
    pair: Pair,
    metrics: MetricsReader,
    seconds: float,
    encoded: list[float],
) -> None:
    """Play for `seconds`, adding to `encoded` how many messages each match had encoded."""
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        await watch(spectators, pair.match or await pair.start_match())
        before = await metrics()
        await pair.play()
        if _ENCODED in before:
            encoded.append((await metrics())[_ENCODED] - before[_ENCODED])


async def main(count: int, seconds: float, db: str) -> None:
    stats, pace = LoadStats(), min(10, 10_000 / count)
    encoded: list[float] = []
    async with temporary_server(db) as server, metrics_reader(server.url) as metrics:
        pair = Pair(await make_guests(server.url, 2), "token-battle", pace, stats)
        async with (
            connected_spectators(
                server.url, [None] * count, spread=sys.platform == "linux"
            ) as spectators,
            connected_pairs(server.url, [pair]),
        ):
            playing = play_while_watched(spectators, pair, metrics, seconds, encoded)
            measured = await sample(server, stats, playing)
            # Its answer comes after every state.
            await map_concurrently(lambda each: each.request("unwatch", match="none"), spectators)
    moves = measured.stats.moves
    complete = sum(each.states == moves + measured.stats.finished for each in spectators)
    print(f"{count:,} spectators, {moves} moves at {pace:.3g} a second. The players: {measured}")
    print(f"{complete:,} spectators got every state")
    if encoded:
        print(f"{sum(encoded) / moves:.2f} messages encoded a move, for {count + 2:,} recipients")
    else:
        print(f"the server has no {_ENCODED}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=40).parse_args()
    with new_database(args.db) as database:
        run(main(connections_allowed(scaled(1000, args.scale)), args.seconds, database))
