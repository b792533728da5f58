"""Checks that three nodes lose nothing through every kind of outage.

It needs `--db` and `nats-server`. 50 pairs play rated matches of all games as fast as they can,
each player through a random node. In each round a node is killed, one is frozen past its lease and
woken, NATS is restarted, and every node is replaced. The kill and the freeze hit the leader in
every other round. At the end everything that the players were told is compared with the database.
The exit status is 1 on any fault.
"""

import asyncio
import bisect
import itertools
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

import psutil

from benchmarks.broker import Nats
from benchmarks.harness import argument_parser, make_members, new_database, scaled
from benchmarks.local_cluster import LocalCluster
from benchmarks.move_log import GAMES_IN_TURN, MoveLog, rating_faults
from benchmarks.reconnecting_pair import ReconnectingPair
from duelhall_ops.bench.generator import run
from duelhall_ops.serve.tasks import in_background

_RECOVERY_TIMEOUT_S = 120


async def wait_until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(_RECOVERY_TIMEOUT_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class Outages:
    """Causes each kind of outage, and records how long play paused."""

    def __init__(
        self, cluster: LocalCluster, nats: Nats, pairs: list[ReconnectingPair], lease: float
    ) -> None:
        self._cluster = cluster
        self._nats = nats
        self._pairs = pairs
        self._lease = lease
        self.pauses: defaultdict[str, list[float]] = defaultdict(list)
        """For each outage, the longest that any pair went without a move."""

    async def kill(self, *, leader: bool) -> None:
        node, began = await self._cluster.pick(leader=leader), time.monotonic()
        node.process.kill()
        self._cluster.nodes.remove(node)
        await self._measure("kill -9", began, self._pairs)
        await self._cluster.add()

    async def freeze(self, *, leader: bool) -> None:
        node, began = await self._cluster.pick(leader=leader), time.monotonic()
        (process := psutil.Process(node.process.pid)).suspend()
        try:
            through_it = [pair for pair in self._pairs if node.url in pair.urls]
            others = [pair for pair in self._pairs if pair not in through_it]
            await self._cluster.wait_for_node_count(len(self._cluster.nodes) - 1, except_for=node)
            await self._measure("SIGSTOP, on other nodes", began, others)
            await asyncio.sleep(began + 1.5 * self._lease - time.monotonic())
        finally:
            process.resume()
        await self._measure("SIGSTOP, on that node, from its waking", time.monotonic(), through_it)
        await self._cluster.wait_for_node_count(len(self._cluster.nodes))

    async def restart_nats(self) -> None:
        began = time.monotonic()
        self._nats.stop()
        await asyncio.sleep(1)
        await asyncio.to_thread(self._nats.start)
        await self._measure("NATS killed, and started a second later", began, self._pairs)

    async def replace_all(self) -> None:
        for node in list(self._cluster.nodes):
            await self._cluster.add()
            began = time.monotonic()
            self._cluster.nodes.remove(node)
            assert await node.process.in_thread(node.process.stop) == 0
            await self._measure("SIGTERM", began, self._pairs)

    async def _measure(self, outage: str, began: float, pairs: Sequence[ReconnectingPair]) -> None:
        """Wait until every pair is moving again, and record the longest gap since `began`."""
        # A few moves each, as an answer or two may have been on their way.
        now = time.monotonic()
        await wait_until(
            lambda: all(len(p.moved_at) - bisect.bisect(p.moved_at, now) > 5 for p in pairs)
        )
        gaps = (
            later - earlier
            for pair in pairs
            for earlier, later in itertools.pairwise(
                [began, *pair.moved_at[bisect.bisect(pair.moved_at, began) :]]
            )
        )
        self.pauses[outage].append(max(gaps, default=0))


async def run_trial(db: str, rounds: int, matches: int, lease: float, log: MoveLog) -> Outages:
    with Nats() as nats:
        async with LocalCluster(db, nats.url, lease_ms=str(round(1000 * lease))) as cluster:
            await asyncio.gather(*(cluster.add() for _ in range(3)))
            members = await make_members(cluster.nodes[0].url, 2 * matches)
            pairs = [
                ReconnectingPair(
                    members[at : at + 2], game, log, lambda: random.choice(cluster.nodes).url
                )
                for at, game in zip(range(0, len(members), 2), itertools.cycle(GAMES_IN_TURN))
            ]
            outages = Outages(cluster, nats, pairs, lease)
            async with in_background(pair.play() for pair in pairs):
                await wait_until(lambda: all(pair.moved_at for pair in pairs))
                for number in range(rounds):
                    await outages.kill(leader=number % 2 == 0)
                    await outages.freeze(leader=number % 2 == 0)
                    await outages.restart_nats()
                    await outages.replace_all()
                for pair in pairs:
                    pair.keeps_playing = False
                await asyncio.sleep(1)  # For an `accept` that is on its way.
                await wait_until(lambda: not any(pair.is_playing for pair in pairs))
    return outages


def main(db: str, rounds: int, matches: int, lease: float = 5) -> MoveLog:
    log = MoveLog()
    outages = run(run_trial(db, rounds, matches, lease, log))
    if faults := log.faults(db, final=True) + rating_faults(db):
        sys.exit("\n".join([*faults[:20], f"{len(faults):,} faults"]))
    for outage, pauses in outages.pauses.items():
        print(f"{outage}: the longest pause was {max(pauses):.1f} s, in {len(pauses)} of them")
    print(
        f"none of {log.acknowledged:,} moves is lost or doubled, and each of "
        f"{len(log.entries):,} matches was played to one result, which is rated once"
    )
    return log


if __name__ == "__main__":
    parser = argument_parser(__doc__, needs_postgres=True)
    parser.add_argument("--rounds", type=int, default=6)
    args = parser.parse_args()
    with new_database(args.db) as database:
        main(database, args.rounds, scaled(50, args.scale))
