"""What bystanders feel while one address misbehaves: 50 matches at 2 moves a second each.

Each kind of pest (`pests.py`) meets a new server with the default limits. Linux only.
"""

import asyncio
import sys

from benchmarks.pests import PESTS
from benchmarks.serving import arguments, new_database, sample
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats


async def measure(pest: str | None, scale: float, seconds: float, db: str) -> None:
    tally = LoadStats()
    async with temporary_server(db, settings={}) as server:
        pairs = pair_up(await make_guests(server.url, 100), "token-battle", 2, tally)
        async with playing_pairs(server.url, pairs):
            command = ["-m", "benchmarks.pests", pest or "", server.url.split(":")[2], str(scale)]
            pests = await asyncio.create_subprocess_exec(sys.executable, *command) if pest else None
            try:
                taken = await sample(server, tally, asyncio.sleep(seconds))
            finally:
                if pests:
                    pests.kill()  # Raises if they have crashed, and nothing was measured.
                    await pests.wait()
    print(f"{f'{PESTS[pest][1] * scale:,.0f} {pest}' if pest else 'calm'}: {taken}", flush=True)


if __name__ == "__main__":
    given = arguments(__doc__, seconds=12).parse_args()
    for kind in (None, *PESTS):
        with new_database(given.db) as database:
            run(measure(kind, given.scale, given.seconds, database))
