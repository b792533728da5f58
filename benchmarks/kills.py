"""200 times kill -9, each at a random moment, while 50 rated matches of all games run flat out.

After each restart, and before the players are back to send anything again, all that they were told
is held against the database. After every fifth kill there is one more, while the server starts.
In the end every match is played out. The exit status is 1 on any fault. `--scale` adds matches.
"""

import asyncio
import contextlib
import itertools
import random
import sys
import time

from benchmarks.ledger import Ledger
from benchmarks.members import make_members
from benchmarks.serving import arguments, connections_allowed, new_database, scaled
from benchmarks.survivors import Survivors
from duelhall.errors import Disconnected
from duelhall_games import game_ids
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.server_process import Server, temporary_server
from duelhall_ops.serve.tasks import task_group

_LONGEST_LIFE_SECONDS = 1.0


async def kill_under_load(server: Server, pairs: list[Survivors]) -> int:
    """Returns how many moves were sent and never answered."""
    moved = [asyncio.Event() for _ in pairs]
    killed = False

    async def play(pair: Survivors, moved: asyncio.Event) -> None:
        try:
            await pair.play(server.url, moved, rematch=True)
        except Disconnected:
            if not killed:
                raise

    async with task_group() as group:
        for pair, event in zip(pairs, moved, strict=True):
            group.create_task(play(pair, event))
        for event in moved:
            await event.wait()
        await asyncio.sleep(random.uniform(0, _LONGEST_LIFE_SECONDS))
        killed = True
        server.process.kill()
    return sum(pair.awaits_answer for pair in pairs)


async def kill_while_starting(db: str, usual_seconds: float) -> None:
    # Late in the start, as the database is opened only after the imports.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(usual_seconds * random.uniform(0.8, 1)), temporary_server(db):
            pass


async def survive(db: str, kills: int, matches: int, ledger: Ledger) -> list[str]:
    """Returns the faults, as soon as there are any."""
    pairs: list[Survivors] = []
    unanswered = 0
    for kill in range(1, kills + 1):
        began = time.perf_counter()
        async with temporary_server(db) as server:
            start_seconds = time.perf_counter() - began
            if faults := ledger.faults(db, final=False):
                return faults
            for game in itertools.islice(itertools.cycle(game_ids()), matches - len(pairs)):
                pairs.append(Survivors(await make_members(server.url, 2), game, ledger))
            unanswered += await kill_under_load(server, pairs)
        if kill % 5 == 0:
            await kill_while_starting(db, start_seconds)
        if kill % 20 == 0 or kill == kills:
            print(
                f"{kill} kills: {ledger.acknowledged:,} moves acknowledged in "
                f"{len(ledger.entries):,} matches, {unanswered:,} cut off and retried",
                flush=True,
            )
    async with temporary_server(db) as server:
        if faults := ledger.faults(db, final=False):
            return faults
        async with task_group() as group:
            for pair in pairs:
                group.create_task(pair.play(server.url, asyncio.Event(), rematch=False))
    return ledger.faults(db, final=True)


def main(db: str, kills: int, matches: int) -> Ledger:
    ledger = Ledger()
    if faults := run(survive(db, kills, matches, ledger)):
        sys.exit("\n".join([*faults[:20], f"{len(faults):,} faults"]))
    print(
        f"none of {ledger.acknowledged:,} moves is lost or doubled, "
        f"and all {len(ledger.entries):,} matches finished"
    )
    return ledger


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--kills", type=int, default=200)
    given = parser.parse_args()
    with new_database(given.db) as database:
        main(database, given.kills, connections_allowed(2 * scaled(50, given.scale)) // 2)
