"""Checks that no move is lost over 200 random `kill -9`s, while 50 rated matches run.

After each restart, and before the players are back to resend anything, everything that they were
told is compared with the database. After every fifth kill there is one more, while the server
starts. At the end every match is played out. The exit status is 1 on any fault. `--scale` adds
matches.
"""

import asyncio
import contextlib
import itertools
import random
import sys
import time

from benchmarks.harness import (
    argument_parser,
    connections_allowed,
    make_members,
    new_database,
    scaled,
)
from benchmarks.move_log import GAMES_IN_TURN, MoveLog
from benchmarks.resuming_pair import ResumingPair
from duelhall.errors import Disconnected
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.server_process import Server, temporary_server
from duelhall_ops.serve.tasks import task_group

_MAX_KILL_DELAY_S = 1.0


async def kill_under_load(server: Server, pairs: list[ResumingPair]) -> int:
    """Kill the server at a random moment of play. Return how many moves got no answer."""
    moved = [asyncio.Event() for _ in pairs]
    killed = False

    async def play(pair: ResumingPair, moved: asyncio.Event) -> None:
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
        await asyncio.sleep(random.uniform(0, _MAX_KILL_DELAY_S))
        killed = True
        server.process.kill()
    return sum(pair.awaits_answer for pair in pairs)


async def kill_while_starting(db: str, usual_seconds: float) -> None:
    # Late in the start, as the database is opened only after the imports.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(usual_seconds * random.uniform(0.8, 1)), temporary_server(db):
            pass


async def run_trial(db: str, kills: int, matches: int, log: MoveLog) -> list[str]:
    """Kill and restart the server `kills` times. Return the first faults found, if any."""
    pairs: list[ResumingPair] = []
    unanswered = 0
    for kill in range(1, kills + 1):
        began = time.perf_counter()
        async with temporary_server(db) as server:
            start_seconds = time.perf_counter() - began
            if faults := log.faults(db, final=False):
                return faults
            for game in itertools.islice(itertools.cycle(GAMES_IN_TURN), matches - len(pairs)):
                pairs.append(ResumingPair(await make_members(server.url, 2), game, log))
            unanswered += await kill_under_load(server, pairs)
        if kill % 5 == 0:
            await kill_while_starting(db, start_seconds)
        if kill % 20 == 0 or kill == kills:
            print(
                f"{kill} kills: {log.acknowledged:,} moves acknowledged in "
                f"{len(log.entries):,} matches, {unanswered:,} cut off and retried",
                flush=True,
            )
    async with temporary_server(db) as server:
        if faults := log.faults(db, final=False):
            return faults
        async with task_group() as group:
            for pair in pairs:
                group.create_task(pair.play(server.url, asyncio.Event(), rematch=False))
    return log.faults(db, final=True)


def main(db: str, kills: int, matches: int) -> MoveLog:
    log = MoveLog()
    if faults := run(run_trial(db, kills, matches, log)):
        sys.exit("\n".join([*faults[:20], f"{len(faults):,} faults"]))
    print(
        f"none of {log.acknowledged:,} moves is lost or doubled, "
        f"and all {len(log.entries):,} matches finished"
    )
    return log


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--kills", type=int, default=200)
    args = parser.parse_args()
    with new_database(args.db) as database:
        main(database, args.kills, connections_allowed(2 * scaled(50, args.scale)) // 2)
