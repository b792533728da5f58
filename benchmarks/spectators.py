"""One match of Token Battle after another before 1,000 spectators, at 10 moves a second.

With more spectators the pace falls in step. They all take their places before a match's first move.
One process reads for players and spectators alike, which can only add to the players' delay.
"""

import sys
import time

from benchmarks.serving import arguments, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.metrics import MetricsReader, metrics_reader
from duelhall_ops.bench.pairs import Pair, connected_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.spectators import Spectator, connected_spectators, watch
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently

_ENCODED = "duelhall_frames_encoded_total"


async def play_before(
    spectators: list[Spectator],
    pair: Pair,
    gauges: MetricsReader,
    seconds: float,
    encoded: list[float],
) -> None:
    """Adds to `encoded` the messages that the server encodes between a first move and a last."""
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        await watch(spectators, pair.match or await pair.start_match())
        before = await gauges()
        await pair.play()
        if _ENCODED in before:
            encoded.append((await gauges())[_ENCODED] - before[_ENCODED])


async def main(count: int, seconds: float, db: str) -> None:
    tally, pace = LoadStats(), min(10, 10_000 / count)
    encoded: list[float] = []
    async with temporary_server(db) as server, metrics_reader(server.url) as gauges:
        pair = Pair(await make_guests(server.url, 2), "token-battle", pace, tally)
        async with (
            connected_spectators(
                server.url, [None] * count, spread=sys.platform == "linux"
            ) as spectators,
            connected_pairs(server.url, [pair]),
        ):
            show = play_before(spectators, pair, gauges, seconds, encoded)
            taken = await sample(server, tally, show)
            # Its answer comes after every state.
            await map_concurrently(lambda each: each.request("unwatch", match="none"), spectators)
    moves = taken.tally.moves
    complete = sum(each.states == moves + taken.tally.finished for each in spectators)
    print(f"{count:,} spectators, {moves} moves at {pace:.3g} a second. The players: {taken}")
    print(f"{complete:,} spectators got every state")
    if encoded:
        print(f"{sum(encoded) / moves:.2f} messages encoded a move, for {count + 2:,} recipients")
    else:
        print(f"the server has no {_ENCODED}")


if __name__ == "__main__":
    given = arguments(__doc__, seconds=40).parse_args()
    with new_database(given.db) as database:
        run(main(connections_allowed(scaled(1000, given.scale)), given.seconds, database))
