"""Checks for leaks over 20 minutes of visits (`visits.py`), ten at once. It needs Linux.

The rate limits are on but set high, so that the limiter's memory counts. The time is cut into ten
periods, and after each the server is measured at rest. It has levelled off if, over the second
half, memory grew by at most 2%, open files by 6 (two pooled SQLite connections) and tasks not at
all. Otherwise the exit status is 1. `--scale` adds visitors.
"""

import asyncio
import sys
import time
from typing import NamedTuple

import httpx

from benchmarks.harness import argument_parser, connections_allowed, new_database, scaled
from benchmarks.visits import Visit
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.metrics import MetricsReader, metrics_reader
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.serve.tasks import task_group
from duelhall_server.core.settings import Settings

_PERIODS = 10
_DRAIN_TIMEOUT_S = 60
_MIN_VISITS = 1000
_SETTINGS = {
    # Each rate keeps its window, which decides how long the limiter remembers.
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


class Usage(NamedTuple):
    """The server's memory, open files and asyncio tasks."""

    memory_mb: float
    files: float
    tasks: float

    @classmethod
    def of(cls, metrics: dict[str, float]) -> "Usage":
        memory = metrics["process_resident_memory_bytes"]
        return cls(memory / 1e6, metrics["process_open_fds"], metrics["duelhall_tasks"])

    def __str__(self) -> str:
        return f"{self.memory_mb:.1f} MB, {self.files:.0f} files, {self.tasks:.0f} tasks"


async def run_period(
    url: str, metrics: MetricsReader, visitors: int, seconds: float
) -> tuple[int, Usage]:
    """Send visitors for `seconds`. Return the number of visits and the usage under that load."""
    until = time.perf_counter() + seconds

    async def keep_visiting(http: httpx.AsyncClient) -> int:
        visits = 0
        while time.perf_counter() < until:
            await Visit(url, http).run()
            visits += 1
        return visits

    unpooled = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with (
        httpx.AsyncClient(trust_env=False, timeout=60, limits=unpooled) as http,
        task_group() as group,
    ):
        tasks = [group.create_task(keep_visiting(http)) for _ in range(visitors)]
        await asyncio.sleep(seconds * 0.9)
        busy = Usage.of(await metrics())
    return sum(task.result() for task in tasks), busy


async def usage_at_rest(metrics: MetricsReader) -> Usage:
    """Wait until no connection or match is left, and return the server's usage."""
    for _ in range(_DRAIN_TIMEOUT_S):
        read = await metrics()
        await asyncio.sleep(1)
        if not (read["duelhall_connections"] or read["duelhall_matches_running"]):
            # Take the lowest of a few, as a periodic task may be running.
            readings = [Usage.of(await metrics()) for _ in range(5)]
            return Usage(*map(min, zip(*readings, strict=True)))
    raise RuntimeError(f"connections or matches are left {_DRAIN_TIMEOUT_S} s after everyone went")


def still_growing(middle: Usage, last: Usage) -> list[str]:
    limits = Usage(middle.memory_mb * 1.02, middle.files + 6, middle.tasks)
    return [name for name, used, cap in zip(Usage._fields, last, limits, strict=True) if used > cap]


async def main(visitors: int, minutes: float, db: str) -> str | None:
    """Run the periods. Return why the check failed, or None if the server levelled off."""
    at_rest_usage, visits = [], [0]
    async with temporary_server(db, _SETTINGS) as server, metrics_reader(server.url) as metrics:
        print(f"at first: {await usage_at_rest(metrics)}")
        for _ in range(_PERIODS):
            made, busy = await run_period(server.url, metrics, visitors, minutes * 60 / _PERIODS)
            visits.append(visits[-1] + made)
            at_rest_usage.append(await usage_at_rest(metrics))
            print(f"{visits[-1]:,} visits: busy {busy}; at rest {at_rest_usage[-1]}", flush=True)
    middle, last = at_rest_usage[_PERIODS // 2 - 1], at_rest_usage[-1]
    later_visits = visits[-1] - visits[_PERIODS // 2]
    each = (last.memory_mb - middle.memory_mb) * 1e6 / later_visits
    print(f"over the second half, from {middle} to {last}: {each:+.0f} bytes a visit")
    if growing := still_growing(middle, last):
        return f"still growing: {', '.join(growing)}"
    if later_visits < _MIN_VISITS:
        return f"in {later_visits} visits a leak could hide within 2%; give more --minutes"
    return None


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    args = parser.parse_args()
    size = connections_allowed(5 * scaled(10, args.scale)) // 5
    with new_database(args.db) as database:
        if failure := run(main(size, args.minutes, database)):
            sys.exit(failure)
    print("memory, files and tasks have levelled off")
