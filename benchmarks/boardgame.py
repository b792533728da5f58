"""Compares tic-tac-toe moves per CPU-second with boardgame.io and Colyseus.

It needs Node and npm. Each server plays 100 matches at once, as fast as it can. All three check the
turn and the move, and send each move's state to both players at once. Starting a match counts.

- Duelhall commits each start, move and result to disk before it sends a state. It knows its
  players' accounts, and builds a whole state for each seat. A match starts with a challenge and
  its acceptance, over connections that stay open.
- boardgame.io keeps its matches and their logs in memory, and checks no credentials. It sends each
  seat a whole state. A match starts with a `sync` from each player, over connections that stay
  open.
- Colyseus stores nothing, keeps no log and has no accounts. It sends both seats the same few bytes
  of changes. A socket belongs to one room, so it is measured twice. At its fastest, a pair stays
  in its room, and a match starts when both say `ready`. With a room for each match, as it takes to
  meet a new opponent, each player also makes an HTTP request and opens a socket.
"""

import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.boardgame_pair import BoardgamePair
from benchmarks.colyseus_pair import ColyseusPair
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

_BOARDGAME = "boardgame.io@0.50.2"
_COLYSEUS = "@colyseus/core@0.18.17"
_PACKAGES = [_BOARDGAME, _COLYSEUS, "@colyseus/ws-transport@0.18.4", "@colyseus/schema@5.0.34"]
_FOLDER = Path(__file__).parent

PairMaker = Callable[[LoadStats], BoardgamePair | ColyseusPair]


async def measure_peer(
    server: Server, make_pair: PairMaker, matches: int, seconds: float
) -> Sample:
    stats = LoadStats()
    pairs = [make_pair(stats) for _ in range(matches)]
    try:
        await map_concurrently(lambda pair: pair.connect(server.url), pairs)
        async with in_background(pair.play_forever() for pair in pairs):
            return await sample_whole_matches(server, stats, seconds, matches)
    finally:
        for pair in pairs:
            pair.close()


async def main(matches: int, seconds: float, db: str, modules: str) -> None:
    # FLATFILE_DIR would make boardgame.io store.
    env = {name: text for name, text in os.environ.items() if name != "FLATFILE_DIR"}
    env |= {"NODE_ENV": "production", "NODE_PATH": modules}
    async with (
        temporary_server(db) as ours,
        server_process(["node", str(_FOLDER / "boardgame_server.cjs")], env) as boardgame,
        server_process(["node", str(_FOLDER / "colyseus_server.cjs")], env) as colyseus,
    ):
        guests = await make_guests(ours.url, 2 * matches)
        peer = partial(measure_peer, matches=matches, seconds=seconds)
        sides = {
            "duelhall": partial(sample_flat_out, ours, guests, "tic-tac-toe", seconds),
            _BOARDGAME: partial(peer, boardgame, BoardgamePair),
            f"{_COLYSEUS}, a room for each pair": partial(
                peer, colyseus, partial(ColyseusPair, keeps_room=True)
            ),
            f"{_COLYSEUS}, a room for each match": partial(
                peer, colyseus, partial(ColyseusPair, keeps_room=False)
            ),
        }
        for warm_up in sides.values():  # Node compiles as it runs.
            await warm_up()
        rates = await compare(sides)
    own = rates.pop("duelhall")
    print(f"\n{matches:,} matches, medians: {own:,.0f} moves a CPU-second")
    for name, rate in rates.items():
        print(f"{own / rate:.2f} times the {rate:,.0f} of {name}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=4).parse_args()
    size = connections_allowed(2 * scaled(100, args.scale)) // 2
    with new_database(args.db) as database, TemporaryDirectory() as folder:
        install = ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit"]
        subprocess.run([*install, "--no-fund", "--loglevel=error", *_PACKAGES], check=True)
        run(main(size, args.seconds, database, f"{folder}/node_modules"))
