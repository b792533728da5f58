"""Three nodes under load, through every kind of outage. It needs `--db`, and `nats-server`.

50 pairs play rated matches of all games flat out, each player through a node drawn at random. In
each round a node is killed, one is frozen past its lease and woken, NATS is restarted, and every
node is replaced. The kill and the freeze hit the lobby's host in every other round. In the end all
that the players were told is held against the database. The exit status is 1 on any fault.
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
from benchmarks.ledger import Ledger, rating_faults
from benchmarks.members import make_members
from benchmarks.roamers import Roamers
from benchmarks.service import Service
from benchmarks.serving import arguments, new_database, scaled
from duelhall_games import game_ids
from duelhall_ops.bench.generator import run
from duelhall_ops.serve.tasks import in_background

_PATIENCE_SECONDS = 120


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class Outages:
    def __init__(self, service: Service, nats: Nats, pairs: list[Roamers], lease: float) -> None:
        self._service = service
        self._nats = nats
        self._pairs = pairs
        self._lease = lease
        self.pauses: defaultdict[str, list[float]] = defaultdict(list)
        """For each outage, the longest that any pair went without a move."""

    async def kill(self, *, host: bool) -> None:
        node, began = await self._service.pick(host=host), time.monotonic()
        node.process.kill()
        self._service.nodes.remove(node)
        await self._measure("kill -9", began, self._pairs)
        await self._service.add()

    async def freeze(self, *, host: bool) -> None:
        node, began = await self._service.pick(host=host), time.monotonic()
        (process := psutil.Process(node.process.pid)).suspend()
        try:
            through_it = [pair for pair in self._pairs if node.url in pair.urls]
            others = [pair for pair in self._pairs if pair not in through_it]
            await self._service.until_they_count(len(self._service.nodes) - 1, but=node)
            await self._measure("SIGSTOP, on other nodes", began, others)
            await asyncio.sleep(began + 1.5 * self._lease - time.monotonic())
        finally:
            process.resume()
        await self._measure("SIGSTOP, on that node, from its waking", time.monotonic(), through_it)
        await self._service.until_they_count(len(self._service.nodes))

    async def restart_nats(self) -> None:
        began = time.monotonic()
        self._nats.stop()
        await asyncio.sleep(1)
        await asyncio.to_thread(self._nats.start)
        await self._measure("NATS killed, and started a second later", began, self._pairs)

    async def replace_all(self) -> None:
        for node in list(self._service.nodes):
            await self._service.add()
            began = time.monotonic()
            self._service.nodes.remove(node)
            assert await node.process.in_thread(node.process.stop) == 0
            await self._measure("SIGTERM", began, self._pairs)

    async def _measure(self, outage: str, began: float, pairs: Sequence[Roamers]) -> None:
        # A few moves each, as an answer or two may have been on their way.
        now = time.monotonic()
        await until(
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


async def survive(db: str, rounds: int, matches: int, lease: float, ledger: Ledger) -> Outages:
    with Nats() as nats:
        async with Service(db, nats.url, lease_ms=str(round(1000 * lease))) as service:
            await asyncio.gather(*(service.add() for _ in range(3)))
            members = await make_members(service.nodes[0].url, 2 * matches)
            pairs = [
                Roamers(
                    members[at : at + 2], game, ledger, lambda: random.choice(service.nodes).url
                )
                for at, game in zip(range(0, len(members), 2), itertools.cycle(game_ids()))
            ]
            outages = Outages(service, nats, pairs, lease)
            async with in_background(pair.play() for pair in pairs):
                await until(lambda: all(pair.moved_at for pair in pairs))
                for number in range(rounds):
                    await outages.kill(host=number % 2 == 0)
                    await outages.freeze(host=number % 2 == 0)
                    await outages.restart_nats()
                    await outages.replace_all()
                for pair in pairs:
                    pair.wants_more = False
                await asyncio.sleep(1)  # For an `accept` that is on its way.
                await until(lambda: not any(pair.is_playing for pair in pairs))
    return outages


def main(db: str, rounds: int, matches: int, lease: float = 5) -> Ledger:
    ledger = Ledger()
    outages = run(survive(db, rounds, matches, lease, ledger))
    if faults := ledger.faults(db, final=True) + rating_faults(db):
        sys.exit("\n".join([*faults[:20], f"{len(faults):,} faults"]))
    for outage, pauses in outages.pauses.items():
        print(f"{outage}: the longest pause was {max(pauses):.1f} s, in {len(pauses)} of them")
    print(
        f"none of {ledger.acknowledged:,} moves is lost or doubled, and each of "
        f"{len(ledger.entries):,} matches was played to one result, which is rated once"
    )
    return ledger


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=6)
    given = parser.parse_args()
    if not given.db:
        parser.error("nodes need PostgreSQL; give --db")
    with new_database(given.db) as database:
        main(database, given.rounds, scaled(50, given.scale))
