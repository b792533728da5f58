"""Measures how soon `duelhall up` has results, its idle cost, and a new bot's wait for a match.

The idle figures need a whole cycle of the house bots' rest, so this takes about 12 minutes.
"""

import asyncio
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.harness import cpu_seconds
from duelhall import Client
from duelhall_games import game_ids

_GAMES = game_ids()
_SETTLE_SECONDS = 60
_IDLE_SECONDS = 600


def stored(file: Path) -> tuple[int, int]:
    """Return the number of matches, and the database's size without its write-ahead log."""
    with closing(sqlite3.connect(file)) as db:
        matches, pages, size = db.execute(
            "SELECT (SELECT count(*) FROM matches), * FROM pragma_page_count, pragma_page_size"
        ).fetchone()
    return matches, pages * size


async def wait_for_a_match(url: str, token: str, ladder: str) -> float:
    async with Client(url, token) as client:
        began = time.perf_counter()
        await client.join_ladder(ladder)
        await client.receive()
        return time.perf_counter() - began


def measure(server: subprocess.Popen[str], file: Path, began: float) -> None:
    assert server.stdout
    url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
    print(f"serving after {time.perf_counter() - began:.1f} s")
    http = httpx.Client(base_url=f"{url}/api/v1")
    while not all(http.get(f"/ladders/{game}").json()["standings"] for game in _GAMES):
        time.sleep(0.1)
    print(f"rated matches of every game after {time.perf_counter() - began:.1f} s", flush=True)

    time.sleep(_SETTLE_SECONDS)
    root = psutil.Process(server.pid)
    cpu, (matches, size) = cpu_seconds(root), stored(file)
    time.sleep(_IDLE_SECONDS)
    share, (later_matches, later_size) = (cpu_seconds(root) - cpu) / _IDLE_SECONDS, stored(file)
    a_day = (later_size - size) / 1e6 * 86_400 / _IDLE_SECONDS
    print(f"idle: {share:.1%} of a core, {later_matches - matches} matches, {a_day:.1f} MB a day")

    owner = http.post("/accounts", json={"name": "owner", "password": "benchmark"}).json()["token"]
    headers = {"Authorization": f"Bearer {owner}"}
    for game in _GAMES:
        token = http.post("/bots", json={"name": f"new-{game}"}, headers=headers).json()["token"]
        waited = asyncio.run(wait_for_a_match(url, token, game))
        print(f"a new {game} bot has a match after {waited * 1000:.0f} ms")


def main() -> None:
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        command = [sys.executable, "-m", "duelhall_cli", "up", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                measure(server, Path(folder, "duelhall.db"), began)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
