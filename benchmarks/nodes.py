"""Measures the CPU time of a Token Battle move on 1, 2 and 4 nodes, with NATS and PostgreSQL.

It needs `nats-server`, and as `--db` a PostgreSQL on this machine that does nothing else. The load
is 200 matches, and starting them counts. Players are spread evenly, without regard to their
opponents, so on N nodes 1 pair in N shares a node.
"""

import asyncio
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import psutil

from benchmarks.broker import Nats
from benchmarks.harness import argument_parser, cpu_seconds, new_database, postgres_process, scaled
from benchmarks.local_cluster import LocalCluster
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import Guest, make_guests
from duelhall_ops.bench.pairs import Pair, playing_pairs
from duelhall_ops.bench.stats import LoadStats

_LONE = 0
_ROUNDS = 5


class Cost(NamedTuple):
    """CPU microseconds per move in each kind of process, then the rate and delay of moves."""

    total: float
    nodes: float
    leader: float
    nats: float
    postgresql: float
    moves_a_second: float
    p99_ms: float


class SpreadPair(Pair):
    """A pair whose players each connect to a node of their own."""

    def __init__(
        self, guests: Sequence[Guest], urls: list[str], pace: float, stats: LoadStats
    ) -> None:
        super().__init__(guests, "token-battle", pace, stats)
        self._urls = urls

    async def connect(self, url: str) -> None:
        for client, guest, own in zip(self.clients, self._guests, self._urls, strict=True):
            await client.connect(own, guest.token)


async def measure(server: str, count: int, matches: int, pace: float, seconds: float) -> Cost:
    with new_database(server) as db, Nats() as nats:
        async with LocalCluster(db, nats.url if count else None) as cluster:
            urls = [(await cluster.add()).url for _ in range(count or 1)]
            guests, stats, n = await make_guests(urls[0], 2 * matches), LoadStats(), len(urls)
            pairs = [
                SpreadPair(
                    guests[2 * at : 2 * at + 2], [urls[at % n], urls[at // n % n]], pace, stats
                )
                for at in range(matches)
            ]
            nodes = [psutil.Process(node.process.pid) for node in cluster.nodes]
            parts = [nodes, nodes[:1], [psutil.Process(nats.process.pid)], [postgres_process(db)]]
            async with playing_pairs("", pairs):
                await asyncio.sleep(2)
                stats.take()
                before = [cpu_seconds(*part) for part in parts]
                await asyncio.sleep(seconds)
                spent = [
                    cpu_seconds(*part) - then for part, then in zip(parts, before, strict=True)
                ]
                seen = stats.take()
    assert not seen.errors, seen.errors
    own, leader, broker, database = (1e6 * each / seen.moves for each in spent)
    total = own + broker + database
    return Cost(total, own, leader, broker, database, seen.moves / seconds, seen.delay_ms(99))


async def main(server: str, matches: int, grow: bool, pace: float, seconds: float) -> None:
    costs: defaultdict[int, list[Cost]] = defaultdict(list)
    for _ in range(_ROUNDS):  # In turns, so that other load affects all alike.
        for count in (_LONE, 1, 2, 4):
            load = matches * (count or 1) if grow else matches
            costs[count].append(await measure(server, count, load, pace, seconds))
    speed = f"{pace:g} moves a second each" if pace else "flat out"
    print(f"{matches:,} matches{' a node' if grow else ''}, {speed}; medians")
    print("nodes", *Cost._fields, "totals", sep="\t")
    medians = {n: Cost(*map(statistics.median, zip(*all, strict=True))) for n, all in costs.items()}
    for count, cost in medians.items():
        totals = [round(each.total) for each in costs[count]]
        print(count or "lone", *(f"{figure:.0f}" for figure in cost), totals, sep="\t")
    ratios = [four.total / two.total for two, four in zip(costs[2], costs[4], strict=True)]
    print(
        f"4 nodes cost {statistics.median(ratios):.2f} times as much as 2: "
        f"the median of rounds from {min(ratios):.2f} to {max(ratios):.2f}"
    )


if __name__ == "__main__":
    parser = argument_parser(__doc__, seconds=10, needs_postgres=True)
    parser.add_argument("--pace", type=float, default=0, help="moves a second; 0 is flat out")
    parser.add_argument("--grow", action="store_true", help="that many matches for each node")
    args = parser.parse_args()
    run(main(args.db, scaled(200, args.scale), args.grow, args.pace, args.seconds))
