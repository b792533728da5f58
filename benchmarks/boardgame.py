"""Compares tic-tac-toe moves per CPU-second with boardgame.io, which stores nothing.

It needs Node and npm. Each server plays 100 matches at once, as fast as it can, over connections
that stay open. Starting a match counts on both sides: here a challenge and its acceptance, there a
`sync` from each player.
"""

import os
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.boardgame_pair import BoardgamePair
from benchmarks.harness import (
    Sample,
    argument_parser,
    compare,
    connections_allowed,
    new_database,
    sample_flat_out,
    sample_whole_matches,
    scaled,
)
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.server_process import Server, server_process, temporary_server
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.tasks import in_background, map_concurrently

_PACKAGE = "boardgame.io@0.50.2"
_SCRIPT = Path(__file__).with_name("boardgame_server.cjs")


async def measure_theirs(server: Server, matches: int, seconds: float) -> Sample:
    stats = LoadStats()
    pairs = [BoardgamePair(stats) for _ in range(matches)]
    try:
        await map_concurrently(lambda pair: pair.connect(server.url), pairs)
        async with in_background(pair.play_forever() for pair in pairs):
            return await sample_whole_matches(server, stats, seconds, matches)
    finally:
        for pair in pairs:
            for websocket in pair.websockets:
                websocket.close()


async def main(matches: int, seconds: float, db: str, modules: str) -> None:
    # FLATFILE_DIR would make it store.
    env = {name: text for name, text in os.environ.items() if name != "FLATFILE_DIR"}
    env |= {"NODE_ENV": "production", "NODE_PATH": modules}
    async with temporary_server(db) as ours, server_process(["node", str(_SCRIPT)], env) as theirs:
        guests = await make_guests(ours.url, 2 * matches)
        sides = {
            "duelhall": partial(sample_flat_out, ours, guests, "tic-tac-toe", seconds),
            _PACKAGE: partial(measure_theirs, theirs, matches, seconds),
        }
        for warm_up in sides.values():  # Node compiles as it runs.
            await warm_up()
        own, other = (await compare(sides)).values()
    print(f"\n{matches:,} matches, medians: {own:,.0f} moves a CPU-second")
    print(f"{own / other:.2f} times {_PACKAGE}'s {other:,.0f}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=4).parse_args()
    size = connections_allowed(2 * scaled(100, args.scale)) // 2
    with new_database(args.db) as database, TemporaryDirectory() as folder:
        install = ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit"]
        subprocess.run([*install, "--no-fund", "--loglevel=error", _PACKAGE], check=True)
        run(main(size, args.seconds, database, f"{folder}/node_modules"))
