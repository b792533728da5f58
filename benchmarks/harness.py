"""The arguments, databases, accounts and sampling that the server's benchmarks share."""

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

from duelhall.http import HttpClient
from duelhall_ops.bench.generator import SATURATED, SPARE_FILES, busy_seconds
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import Server, scratch_database
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.serve.open_files import raise_file_limit
from duelhall_ops.serve.tasks import map_concurrently

ROUNDS = 3


def argument_parser(
    description: str | None,
    seconds: float | None = None,
    *,
    needs_postgres: bool = False,
    several_scales: bool = False,
) -> argparse.ArgumentParser:
    """Return a parser for --scale and --db, and for --seconds if a default is given."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--scale",
        type=float,
        nargs="+" if several_scales else None,
        default=[1] if several_scales else 1,
        help="times the usual size",
    )
    parser.add_argument(
        "--db",
        metavar="URL",
        required=needs_postgres,
        help="a PostgreSQL server, on which to make and drop a database",
    )
    if seconds:
        parser.add_argument("--seconds", type=float, default=seconds, help="of each measurement")
    return parser


def scaled(usual: int, scale: float) -> int:
    return max(1, round(usual * scale))


def connections_allowed(wanted: int, beside: int = 0) -> int:
    """Raise the limit on open files, and return how many of the `wanted` connections fit.

    `beside` is the number of other connections that the process holds.
    """
    files = raise_file_limit(wanted + beside + SPARE_FILES)
    allowed = files - beside - SPARE_FILES
    if allowed < wanted:
        print(
            f"NOT {wanted:,} connections but {allowed:,}: a process may open {files:,} files here"
        )
    return allowed


@contextlib.contextmanager
def new_database(postgres: str | None) -> Iterator[str]:
    """Yield the URL of a temporary database: on the server `postgres`, or else SQLite."""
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


async def make_members(url: str, count: int) -> list[Guest]:
    """Register accounts for rated matches, which guests cannot play."""
    forms = [
        {"name": f"member-{secrets.token_hex(8)}", "password": secrets.token_hex(8)}
        for _ in range(count)
    ]
    async with HttpClient(url) as http:
        made = await map_concurrently(
            lambda form: http.request("POST", "/accounts", form), forms, 8
        )
    return [Guest(each["name"], each["token"]) for each in made]


def postgres_process(db: str) -> psutil.Process:
    """Return the main process of the PostgreSQL server at `db`, which must be on this machine."""
    with psycopg.connect(db) as connection:
        parent = psutil.Process(connection.info.backend_pid).parent()
    assert parent and "postgres" in parent.name(), "that PostgreSQL is not on this machine"
    return parent


def cpu_seconds(*processes: psutil.Process) -> float:
    """Return the CPU time of these processes and their descendants, running or ended."""
    family = [each for root in processes for each in (root, *root.children(recursive=True))]
    return sum(sum(each.cpu_times()[:4]) for each in family)


class Sample(NamedTuple):
    """The players' statistics and the CPU time of one measurement."""

    stats: LoadStats
    seconds: float
    server_cpu: float
    """The server's user and system CPU seconds, over all its threads."""

    generator_busy: float

    @property
    def efficiency(self) -> float:
        return self.stats.moves / self.server_cpu

    def __str__(self) -> str:
        stats, busy = self.stats, self.generator_busy / self.seconds
        return (
            f"{stats.moves / self.seconds:,.0f} moves a second, "
            f"{self.efficiency:,.0f} a CPU-second, "
            f"p50 {stats.delay_ms(50):.1f} ms, p99 {stats.delay_ms(99):.1f}, "
            f"worst {stats.delay_ms(100):.1f}, {stats.errors.total()} errors, "
            f"states of {stats.state_bytes / stats.states:.0f} bytes, "
            f"server {self.server_cpu / self.seconds:.0%} of a core, "
            f"generator busy {busy:.0%}{' (the bottleneck)' if busy >= SATURATED else ''}"
        )


async def sample(server: Server, stats: LoadStats, window: Awaitable[object]) -> Sample:
    """Measure the server and the players for as long as `window` takes."""
    process = psutil.Process(server.process.pid)

    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), sum(process.cpu_times()[:2]), busy_seconds()

    stats.take()
    before = clocks()
    await window
    return Sample(stats.take(), *(now - then for now, then in zip(clocks(), before, strict=True)))


async def sample_whole_matches(
    server: Server, stats: LoadStats, seconds: float, pairs: int
) -> Sample:
    """Measure for at least `seconds`, and for a whole number of matches for each pair.

    Pairs that began together stay in step, and openings and endings differ in cost.
    """

    async def until_finished(count: int) -> None:
        while stats.finished < count:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def window() -> None:
        await asyncio.sleep(seconds)
        await until_finished((stats.finished // pairs + 1) * pairs)

    await until_finished(math.ceil(pairs / 2))
    return await sample(server, stats, window())


async def sample_flat_out(server: Server, guests: list[Guest], game: str, seconds: float) -> Sample:
    """Measure while the guests play `game` in pairs, as fast as they can."""
    stats = LoadStats()
    async with playing_pairs(server.url, pair_up(guests, game, 0, stats)):
        return await sample_whole_matches(server, stats, seconds, len(guests) // 2)


async def compare(sides: Mapping[str, Callable[[], Awaitable[Sample]]]) -> dict[str, float]:
    """Return each side's median of moves per CPU-second.

    The sides take turns, so that other load on the machine affects them alike.
    """
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, measure in sides.items():
            measured = await measure()
            rates[name].append(measured.efficiency)
            print(f"{name}: {measured}", flush=True)
    return {name: statistics.median(rates[name]) for name in sides}
