"""Times a restart, from the process's start to a served move, with 5,000 matches running.

Up to 500 matches of Token Battle are played to a random depth, half a match on average, and the
server is killed. The rest are copies of their rows. The result is the median of three restarts, or
of one above the usual size.
"""

import asyncio
import random
import statistics
import time
from collections import defaultdict
from typing import Any

import psutil
from sqlalchemy import func, insert, select

from benchmarks.harness import ROUNDS, argument_parser, connections_allowed, new_database, scaled
from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import Guest, make_guests
from duelhall_ops.bench.metrics import metrics_reader
from duelhall_ops.bench.pairs import Pair
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import map_concurrently
from duelhall_protocol import commitment
from duelhall_server.core.ids import new_id
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_server.db.schema import matches, moves, seats

_PLAYED = 500
_DEPTHS = (10, 25)


class _HalfPlayedPair(Pair):
    def __init__(self, guests: list[Guest]) -> None:
        super().__init__(guests, "token-battle", 0, LoadStats())
        self._depth = random.randint(*_DEPTHS)
        self._stopped: asyncio.Future[tuple[Guest, Message]] = self._loop.create_future()

    async def play_half(self, url: str) -> tuple[Guest, Message]:
        """Play to this pair's depth. Return the player to move and their state."""
        await self.connect(url)
        while not self._stopped.done():
            await self.start_match()
            playing: asyncio.Future[Any] = asyncio.create_task(self.play())
            await asyncio.wait([playing, self._stopped], return_when=asyncio.FIRST_COMPLETED)
            if not playing.cancel():
                playing.result()
        return self._stopped.result()

    def on_state(self, side: int, state: Message, frame: bytes) -> None:
        if state["turn"] < self._depth or state["result"]:
            super().on_state(side, state, frame)
        elif state["legal"]:
            self._stopped.set_result((self._guests[side], state))


def copy_up_to(db: str, count: int) -> float:
    """Copy the running matches until there are `count`. Return their mean number of moves."""
    running = matches.c.finish.is_(None)
    with open_existing(db) as engine, for_writing(engine).begin() as writing:
        originals = writing.execute(select(matches).where(running)).mappings().all()
        parts: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
        for table in (seats, moves):
            for row in writing.execute(select(table)).mappings():
                parts[table.name, row["match_id"]].append(row)
        for done in range(len(originals), count, len(originals)):
            copies = {new_id(): original for original in originals[: count - done]}
            match_rows = [
                {**row, "id": new, "challenge": None}
                | {"commitment": commitment(row["seed"], new, row["rules_hash"], row["options"])}
                for new, row in copies.items()
            ]
            writing.execute(insert(matches), match_rows)
            for table in (seats, moves):
                rows = [
                    {**part, "match_id": new}
                    for new, row in copies.items()
                    for part in parts[table.name, row["id"]]
                ]
                writing.execute(insert(table), rows)
        made = select(func.count()).select_from(moves.join(matches)).where(running)
        return writing.execute(made).scalar_one() / count


async def restart(db: str, mover: Guest, state: Message) -> float:
    began = time.perf_counter()
    async with temporary_server(db) as server:
        client = await Client().connect(server.url, mover.token)
        await client.request(
            "move", match=state["match"], turn=state["turn"], move=state["legal"][0]
        )
        seconds = time.perf_counter() - began
        async with metrics_reader(server.url) as metrics:
            running = (await metrics())["duelhall_matches_running"]
        memory = psutil.Process(server.process.pid).memory_info().rss / 1e6
    print(f"a move after {seconds:.2f} s; {running:,.0f} running, {memory:.0f} MB", flush=True)
    return seconds


async def main(count: int, rounds: int, db: str) -> None:
    async with temporary_server(db) as server:
        guests = await make_guests(server.url, connections_allowed(2 * min(count, _PLAYED)))
        pairs = [_HalfPlayedPair(guests[at : at + 2]) for at in range(0, len(guests) - 1, 2)]
        stopped = await map_concurrently(lambda pair: pair.play_half(server.url), pairs)
    depth = copy_up_to(db, count)
    seconds = statistics.median([await restart(db, *each) for each in stopped[:rounds]])
    print(f"{count:,} matches, {depth:.1f} moves deep on average: {seconds:.2f} s")


if __name__ == "__main__":
    args = argument_parser(__doc__).parse_args()
    with new_database(args.db) as database:
        run(main(scaled(5000, args.scale), ROUNDS if args.scale <= 1 else 1, database))
