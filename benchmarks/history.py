"""Times history pages and an export over HTTP, on a server that stores a million matches.

    python -m benchmarks.history FILE [POSTGRESQL_URL] [--only-export]

FILE is filled unless it exists. With a URL it is copied there, unless that holds a history already.
"""

import argparse
import asyncio
import contextlib
import re
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import psutil
from sqlalchemy import Connection, Engine, text

from benchmarks import synthetic
from duelhall import Client
from duelhall_server.db.copies import backups
from duelhall_server.db.engine import is_sqlite
from duelhall_server.db.opening import open_exclusively, open_existing, revision_of
from duelhall_server.history import search
from duelhall_server.history.filters import Filters

MATCHES, WITH_MOVES = 1_000_000, 50_000
_PAGE = 50

# For each, values that are common, rare and, with some players, never found.
_VALUES: dict[str, list[Any]] = {
    "opponent": ["bot2", "bot399"],
    "version": ["v0", "v19"],
    "game": ["arcomage", "tic-tac-toe"],
    "ladder": ["arcomage", "tic-tac-toe", "arcomage-open"],
    "season": [1, 4],
    "result": ["win", "draw", "void"],
    "reason": ["tower", "timeout"],
    "since": ["2025-01-02", "2025-12-30"],
    "until": ["2025-01-02", "2025-12-30"],
    "card": ["orc", "turret", "dragon"],
}
_PLAYERS = ["bot1", "bot20", "bot400"]


def filter_sets() -> Iterator[dict[str, Any]]:
    singles = [{name: value} for name, values in _VALUES.items() for value in values]
    yield from singles
    for player in _PLAYERS:
        yield from ({"player": player, **other} for other in [{}, *singles])


def last_cursor(db: Connection, filters: dict[str, Any]) -> int | None:
    """Return the cursor of the last full page for these filters, or None if there is one page."""
    queries = search.queries(db, Filters(**filters))
    ends = (db.scalars(q.order_by(q.selected_columns[0]).limit(_PAGE + 1)) for q in queries)
    oldest = sorted(finish for end in ends for finish in end)
    return oldest[_PAGE] if len(oldest) > _PAGE else None


def time_pages(engine: Engine, http: httpx.Client) -> None:
    timings = []
    for filters in filter_sets():
        with engine.connect() as db:
            cursor = last_cursor(db, filters)
        for page in [filters, *([{**filters, "cursor": cursor}] if cursor else [])]:
            tries = []
            for _ in range(3):
                began = time.perf_counter()
                http.get("/matches", params=page).raise_for_status()
                tries.append(1000 * (time.perf_counter() - began))
            timings.append((statistics.median(tries), tries[0], str(page)))
    print(f"{len(timings)} pages: median {statistics.median(t[0] for t in timings):.1f} ms")
    for middle, _, page_text in sorted(timings)[-3:]:
        print(f"  among the slowest: {middle:.1f} ms for {page_text}")
    print(f"  slowest first try: {max((first, page) for _, first, page in timings)}", flush=True)
    for path in (
        "/history/summary",
        "/ladders/arcomage/analysis",
        "/ladders/arcomage?until=2025-12-01",
    ):
        began = time.perf_counter()
        http.get(path).raise_for_status()
        print(f"{path}: {time.perf_counter() - began:.1f} s", flush=True)


async def play(url: str, waits: list[float]) -> None:
    """Play ten moves a second between two clients, adding each `ok`'s delay to `waits`."""
    async with httpx.AsyncClient(base_url=f"{url}/api/v1", trust_env=False) as http:
        sign_ups = [{"name": secrets.token_hex(8), "password": "long enough"} for _ in range(2)]
        made = [(await http.post("/accounts", json=body)).json() for body in sign_ups]
    async with Client(url, made[0]["token"]) as one, Client(url, made[1]["token"]) as other:

        async def answer(client: Client) -> None:
            async for message in client:
                if message["type"] == "challenged":
                    await client.accept(message["challenge"])
                elif message["type"] == "state" and message["legal"]:
                    await asyncio.sleep(0.1)
                    began = time.perf_counter()
                    await client.move(message["match"], message["turn"], message["legal"][0])
                    waits.append(1000 * (time.perf_counter() - began))
                elif message["type"] == "state" and message["result"] and client is one:
                    await one.challenge(made[1]["name"], "token-battle")

        await one.challenge(made[1]["name"], "token-battle")
        await asyncio.gather(answer(one), answer(other))


async def time_export(url: str, server: psutil.Process) -> None:
    def report(when: str) -> None:
        cuts = statistics.quantiles(waits, n=100)
        print(f"{len(waits)} moves {when}: median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms")
        waits.clear()

    waits: list[float] = []
    playing = asyncio.create_task(play(url, waits))
    await asyncio.sleep(10)
    report("before the export")
    began, rows, memory = time.monotonic(), -1, {}
    async with (
        httpx.AsyncClient(trust_env=False) as http,
        http.stream("GET", f"{url}/api/v1/history/export?format=csv") as answer,
    ):
        async for chunk in answer.aiter_bytes():
            rows += chunk.count(b"\n")
            memory[min(rows * 10 // MATCHES, 9)] = server.memory_info().rss // 2**20
    print(f"exported {rows} matches in {time.monotonic() - began:.1f} s")
    print(f"  the server's MB after each tenth: {list(memory.values())}")
    report("during it")
    playing.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await playing


def print_sizes(engine: Engine) -> None:
    sqlite = "SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = :name"
    query = text(sqlite if is_sqlite(engine) else "SELECT pg_total_relation_size(:name)")
    with engine.connect() as db:
        for tables, count in [
            (["matches", "seats"], MATCHES),
            (["moves"], WITH_MOVES),
            (["cards_played"], WITH_MOVES),
        ]:
            size = sum(db.scalar(query, {"name": table}) for table in tables)
            print(f"{' and '.join(tables)}: {size / count:.0f} bytes a match, indexes included")


def prepare(file: Path, postgresql: str | None) -> str:
    if not file.exists():
        synthetic.fill(file, MATCHES, WITH_MOVES)
    if postgresql:
        with open_exclusively(postgresql) as target:
            is_empty = revision_of(target) is None
        if is_empty:
            began = time.monotonic()
            with open_existing(backups.sqlite_url(file)) as source:
                backups.copy(source, postgresql, replace=False)
            print(f"copied in {time.monotonic() - began:.0f} s", flush=True)
    return postgresql or backups.sqlite_url(file)


def main(file: Path, postgresql: str | None, only_export: bool) -> None:
    db = prepare(file, postgresql)
    serve = [sys.executable, "-m", "duelhall_cli", "serve", "--port", "0", "--db", db]
    with subprocess.Popen(
        [*serve, "--no-rate-limits"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            url = re.findall(r"http://\S+", server.stdout.readline())[0]
            if not only_export:
                http = httpx.Client(base_url=f"{url}/api/v1", trust_env=False, timeout=600)
                with open_existing(db) as engine, http:
                    print_sizes(engine)
                    time_pages(engine, http)
            asyncio.run(time_export(url, psutil.Process(server.pid)))
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("postgresql", nargs="?")
    parser.add_argument("--only-export", action="store_true", help="leave out the pages and sizes")
    main(**vars(parser.parse_args()))
