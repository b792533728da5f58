"""20 minutes of comings and goings (`visits.py`), ten visits at once. Needs Linux.

The limits are on, but set high, so that what the limiter remembers counts. The time is cut into ten
spells, and after each the server is measured at rest. It has levelled off if, over the second half,
memory grew by at most 2%, files by 6 (two pooled SQLite connections) and tasks not at all.
The exit status is 1 otherwise. `--scale` adds visitors.
"""

import asyncio
import sys
import time
from typing import NamedTuple

import httpx

from benchmarks.serving import arguments, connections_allowed, new_database, scaled
from benchmarks.visits import Visit
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.metrics import MetricsReader, metrics_reader
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.serve.tasks import task_group
from duelhall_server.core.settings import Settings

_SPELLS = 10
_CLEARING_SECONDS = 60
_FEWEST_VISITS = 1000
_SETTINGS = {
    # Each keeps its window, which is how long the limiter remembers.
    **{
        name: f"1000000 per {field.default.partition(' per ')[2]}"
        for name, field in Settings.model_fields.items()
        if name.endswith("_rate")
    },
    "connections_per_address": "100000",
    "http_connections_per_address": "100000",
    "trusted_proxies": "127.0.0.1",
    "absence_ms": "1000",
}


class Held(NamedTuple):
    memory_mb: float
    files: float
    tasks: float

    @classmethod
    def of(cls, gauges: dict[str, float]) -> "Held":
        memory = gauges["process_resident_memory_bytes"]
        return cls(memory / 1e6, gauges["process_open_fds"], gauges["duelhall_tasks"])

    def __str__(self) -> str:
        return f"{self.memory_mb:.1f} MB, {self.files:.0f} files, {self.tasks:.0f} tasks"


async def spell(url: str, gauges: MetricsReader, visitors: int, seconds: float) -> tuple[int, Held]:
    """Returns the number of visits, and what the server held in the midst of them."""
    until = time.perf_counter() + seconds

    async def visit_on(http: httpx.AsyncClient) -> int:
        visits = 0
        while time.perf_counter() < until:
            await Visit(url, http).pay()
            visits += 1
        return visits

    unpooled = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with (
        httpx.AsyncClient(trust_env=False, timeout=60, limits=unpooled) as http,
        task_group() as group,
    ):
        tasks = [group.create_task(visit_on(http)) for _ in range(visitors)]
        await asyncio.sleep(seconds * 0.9)
        busy = Held.of(await gauges())
    return sum(task.result() for task in tasks), busy


async def at_rest(gauges: MetricsReader) -> Held:
    for _ in range(_CLEARING_SECONDS):
        read = await gauges()
        await asyncio.sleep(1)
        if not (read["duelhall_connections"] or read["duelhall_matches_running"]):
            # The least of a few, as a chore may be passing.
            readings = [Held.of(await gauges()) for _ in range(5)]
            return Held(*map(min, zip(*readings, strict=True)))
    raise RuntimeError(f"connections or matches are left {_CLEARING_SECONDS} s after everyone went")


def still_growing(middle: Held, last: Held) -> list[str]:
    most = Held(middle.memory_mb * 1.02, middle.files + 6, middle.tasks)
    return [name for name, held, cap in zip(Held._fields, last, most, strict=True) if held > cap]


async def main(visitors: int, minutes: float, db: str) -> str | None:
    """Returns why the server cannot be said to have levelled off."""
    rests, visits = [], [0]
    async with temporary_server(db, _SETTINGS) as server, metrics_reader(server.url) as gauges:
        print(f"at first: {await at_rest(gauges)}")
        for _ in range(_SPELLS):
            paid, busy = await spell(server.url, gauges, visitors, minutes * 60 / _SPELLS)
            visits.append(visits[-1] + paid)
            rests.append(await at_rest(gauges))
            print(f"{visits[-1]:,} visits: busy {busy}; at rest {rests[-1]}", flush=True)
    middle, last = rests[_SPELLS // 2 - 1], rests[-1]
    judged = visits[-1] - visits[_SPELLS // 2]
    each = (last.memory_mb - middle.memory_mb) * 1e6 / judged
    print(f"over the second half, from {middle} to {last}: {each:+.0f} bytes a visit")
    if growing := still_growing(middle, last):
        return f"still growing: {', '.join(growing)}"
    if judged < _FEWEST_VISITS:
        return f"in {judged} visits a leak could hide within 2%; give more --minutes"
    return None


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    given = parser.parse_args()
    size = connections_allowed(5 * scaled(10, given.scale)) // 5
    with new_database(given.db) as database:
        if doubt := run(main(size, given.minutes, database)):
            sys.exit(doubt)
    print("memory, files and tasks have levelled off")
