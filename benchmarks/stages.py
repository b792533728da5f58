"""Measures the CPU time of one committed move, stage by stage, with 100 matches at full speed.

The server is `sampled_server.py`. It needs a system with signals.
"""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import argument_parser, new_database, scaled
from benchmarks.sampled_server import ALL_STAGES
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import Server, server_process, server_variables
from duelhall_ops.bench.stats import LoadStats

assert sys.platform != "win32", "it samples with signals"

_GAMES = ("token-battle", "tic-tac-toe")


async def seconds_so_far(server: Server, report: Path) -> dict[str, float]:
    report.unlink(missing_ok=True)  # noqa: ASYNC240
    os.kill(server.process.pid, signal.SIGUSR1)
    while not (report.exists() and (text := report.read_text())):  # noqa: ASYNC110, ASYNC240
        await asyncio.sleep(0.002)
    return dict.fromkeys(ALL_STAGES, 0.0) | dict(json.loads(text))


async def main(matches: int, seconds: float, db: str, report: Path) -> None:
    command = [sys.executable, "-m", "benchmarks.sampled_server", str(report)]
    columns = []
    async with server_process(command, server_variables(db)) as server:
        guests = await make_guests(server.url, 2 * matches)
        for game in _GAMES:
            stats = LoadStats()
            async with playing_pairs(server.url, pair_up(guests, game, 0, stats)):
                await asyncio.sleep(1)
                before = await seconds_so_far(server, report)
                stats.take()
                await asyncio.sleep(seconds)
                after, moves = await seconds_so_far(server, report), stats.moves
            costs = [(after[stage] - before[stage]) / moves * 1e6 for stage in ALL_STAGES]
            columns.append([*costs, sum(costs)])
    print(f"{'µs a move':<55}" + "".join(f"{game:>14}" for game in _GAMES))
    for stage, *costs in zip([*ALL_STAGES, "All"], *columns, strict=True):
        print(f"{stage:<55}" + "".join(f"{cost:>14.1f}" for cost in costs))


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=8).parse_args()
    with new_database(args.db) as database, TemporaryDirectory() as folder:
        run(main(scaled(100, args.scale), args.seconds, database, Path(folder, "stages.json")))
