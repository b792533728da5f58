"""What the benchmarks of the server share."""

import argparse
import asyncio
import contextlib
import math
import secrets
import statistics
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import NamedTuple

import psutil
import psycopg
from sqlalchemy import make_url

from duelhall_ops.bench.generator import SATURATED, SPARE_FILES, busy_seconds
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import Server, scratch_database
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.open_files import raise_file_limit

ROUNDS = 3


def arguments(description: str | None, seconds: float | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scale", type=float, default=1, help="times the usual size")
    parser.add_argument(
        "--db", metavar="URL", help="a PostgreSQL server, on which to make and drop a database"
    )
    if seconds:
        parser.add_argument("--seconds", type=float, default=seconds, help="of each measurement")
    return parser


def scaled(usual: int, scale: float) -> int:
    return max(1, round(usual * scale))


def connections_allowed(wanted: int, beside: int = 0) -> int:
    """As many as the machine lets one process hold, `beside` some others."""
    files = raise_file_limit(wanted + beside + SPARE_FILES)
    allowed = files - beside - SPARE_FILES
    if allowed < wanted:
        print(
            f"NOT {wanted:,} connections but {allowed:,}: a process may open {files:,} files here"
        )
    return allowed


@contextlib.contextmanager
def new_database(postgres: str | None) -> Iterator[str]:
    if postgres is None:
        with scratch_database() as url:
            yield url
        return
    name = f"duelhall_bench_{secrets.token_hex(4)}"
    with psycopg.connect(postgres, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(postgres).set(database=name).render_as_string(hide_password=False)
        finally:
            db.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Sample(NamedTuple):
    tally: LoadStats
    seconds: float
    server_cpu: float
    """In the kernel and out of it, over all the process's threads."""

    generator_busy: float

    @property
    def efficiency(self) -> float:
        return self.tally.moves / self.server_cpu

    def __str__(self) -> str:
        tally, busy = self.tally, self.generator_busy / self.seconds
        return (
            f"{tally.moves / self.seconds:,.0f} moves a second, "
            f"{self.efficiency:,.0f} a CPU-second, "
            f"p50 {tally.delay_ms(50):.1f} ms, p99 {tally.delay_ms(99):.1f}, "
            f"worst {tally.delay_ms(100):.1f}, {tally.errors.total()} errors, "
            f"states of {tally.state_bytes / tally.states:.0f} bytes, "
            f"server {self.server_cpu / self.seconds:.0%} of a core, "
            f"generator busy {busy:.0%}{' (the bottleneck)' if busy >= SATURATED else ''}"
        )


async def sample(server: Server, tally: LoadStats, window: Awaitable[object]) -> Sample:
    process = psutil.Process(server.process.pid)

    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), sum(process.cpu_times()[:2]), busy_seconds()

    tally.take()
    before = clocks()
    await window
    return Sample(tally.take(), *(now - then for now, then in zip(clocks(), before, strict=True)))


async def sample_whole_matches(
    server: Server, tally: LoadStats, seconds: float, pairs: int
) -> Sample:
    """For at least `seconds`, and for a whole number of matches a pair.

    Pairs that began together stay in step, and openings and endings differ in cost.
    """

    async def until_finished(count: int) -> None:
        while tally.finished < count:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def window() -> None:
        await asyncio.sleep(seconds)
        await until_finished((tally.finished // pairs + 1) * pairs)

    await until_finished(math.ceil(pairs / 2))
    return await sample(server, tally, window())


async def sample_flat_out(server: Server, guests: list[Guest], game: str, seconds: float) -> Sample:
    tally = LoadStats()
    async with playing_pairs(server.url, pair_up(guests, game, 0, tally)):
        return await sample_whole_matches(server, tally, seconds, len(guests) // 2)


async def compare(sides: Mapping[str, Callable[[], Awaitable[Sample]]]) -> dict[str, float]:
    """Each side's median of moves a CPU-second. They take turns, so a busy spell hits all alike."""
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, measure in sides.items():
            taken = await measure()
            rates[name].append(taken.efficiency)
            print(f"{name}: {taken}", flush=True)
    return {name: statistics.median(rates[name]) for name in sides}
