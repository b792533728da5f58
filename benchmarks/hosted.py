"""Measures what the sandbox adds to a program's start and to a move, and a runner with 200 bots.

The first two use a C++ bot that answers at once, with and without the sandbox by turns. The hosted
bots are the starters of `bot new`, in every language whose tool chain is here. Each has an owner
and a trial of its own, but those of one language share a build. The runner's memory is the sum of
the resident sets of all its processes, so pages that they share count more than once.
"""

import asyncio
import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.harness import argument_parser, make_members, new_database, scaled
from duelhall.bot import Choice
from duelhall.faults import Fault
from duelhall.http import HttpClient, httpx_options
from duelhall.launcher import Launcher, Limits
from duelhall.online.program_executor import Cores, ProgramExecutor
from duelhall.packages import Build, build_package, package_from_files
from duelhall.positions import Position
from duelhall.programs import Program
from duelhall.supervisor import start_command
from duelhall_bots.new_bots import write_bot
from duelhall_games import load_game
from duelhall_lab.play.local_match import LocalMatch
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.sandbox import open_launcher
from duelhall_ops.serve.tasks import in_background
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_server.hosting.runner_tokens import provide_runner_token

_GAME = "arcomage"
_ROUNDS = 10
_TOOLS = {"py": None, "cpp": "g++", "js": "node", "java": "javac", "go": "go", "rs": "rustc"}
_MEMORY_INTERVAL_S = 0.1

_FIRST_LEGAL = rb"""
#include <iostream>
#include <string>
int main() {
    std::ios::sync_with_stdio(false);
    const std::string key = "\"legal\":[\"";
    for (std::string line; std::getline(std::cin, line);) {
        auto start = line.find(key);
        if (start == std::string::npos) continue;
        start += key.size();
        std::cout << line.substr(start, line.find('"', start) - start) << std::endl;
    }
}
"""

Measure = Callable[[Build, Launcher, Position, int], list[float]]


def first_position() -> Position:
    game = load_game(_GAME)
    match = LocalMatch(game, game.options(None), [None, None], bytes(32))
    return Position(match.message("benchmark", ["one", "two"]), game.rules, None, 0, 1.0)


def fail(fault: Fault) -> None:
    raise AssertionError(f"the bot has failed: {fault}")


def time_starts(build: Build, launcher: Launcher, position: Position, count: int) -> list[float]:
    """Return the seconds from nothing to a program's first answer."""
    seconds = []
    for _ in range(count):
        began = time.perf_counter()
        program = Program(build, launcher)
        program.answer(position, fail)
        seconds.append(time.perf_counter() - began)
        program.close()
    return seconds


def time_moves(build: Build, launcher: Launcher, position: Position, count: int) -> list[float]:
    """Return the seconds of each round trip through `Program`, after the first."""
    program, seconds = Program(build, launcher), []
    for _ in range(count + 1):
        began = time.perf_counter()
        answer = program.answer(position, fail)
        seconds.append(time.perf_counter() - began)
        assert isinstance(answer.choice, Choice)
    program.close()
    return seconds[1:]


def time_moves_online(
    build: Build, launcher: Launcher, position: Position, count: int
) -> list[float]:
    """Return the same from the event loop, through `ProgramExecutor` and its core's thread."""

    async def measure() -> list[float]:
        executor = ProgramExecutor(
            build, launcher, on_fault=fail, on_log=lambda *_: None, cores=Cores(1)
        )
        seconds = []
        for _ in range(count + 1):
            began = time.perf_counter()
            await executor.answer(position)
            seconds.append(time.perf_counter() - began)
        executor.close()
        await executor.wait_until_idle()
        return seconds[1:]

    return asyncio.run(measure())


def compare(
    title: str, measure: Measure, sides: Mapping[str, tuple[Build, Launcher]], count: int
) -> None:
    """Measure the sides by turns, and print their times and the difference of their medians."""
    position, seconds = first_position(), {name: list[float]() for name in sides}
    for _ in range(_ROUNDS):
        for name, (build, launcher) in sides.items():
            seconds[name] += measure(build, launcher, position, count)
    medians = {name: 1000 * statistics.median(times) for name, times in seconds.items()}
    for name, times in seconds.items():
        p99 = 1000 * statistics.quantiles(times, n=100, method="inclusive")[-1]
        print(f"{title}, {name}: median {medians[name]:.3f} ms, p99 {p99:.3f}, of {len(times):,}")
    added = medians["sandboxed"] - medians["unsandboxed"]
    print(f"{title}: the sandbox adds {added:.3f} ms", flush=True)


def measure_programs(folder: Path, scale: float) -> None:
    package = package_from_files("first-legal", {"bot.cpp": _FIRST_LEGAL})
    with (
        open_launcher(Limits(), trusted=False) as sandbox,
        open_launcher(Limits(), trusted=True) as trusted,
    ):
        build = build_package(package, sandbox, folder / "cache")
        sides = {"unsandboxed": (build, trusted), "sandboxed": (build, sandbox)}
        compare("a start", time_starts, sides, scaled(20, scale))
        compare("a move through Program", time_moves, sides, scaled(1000, scale))
        compare("a move through ProgramExecutor", time_moves_online, sides, scaled(1000, scale))


class PeakMemory:
    """The most memory and the most processes that a process and its descendants have had."""

    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.bytes = self.processes = 0

    def sample(self) -> None:
        family, total = [self.root, *self.root.children(recursive=True)], 0
        for process in family:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        self.bytes, self.processes = max(self.bytes, total), max(self.processes, len(family))

    async def watch(self) -> None:
        while True:
            await asyncio.to_thread(self.sample)
            await asyncio.sleep(_MEMORY_INTERVAL_S)


async def upload_bots(url: str, starters: list[Path], count: int) -> dict[str, str]:
    """Upload the starters by turns, and return the token of each bot's owner by its name."""
    owners = {}
    async with httpx.AsyncClient(base_url=f"{url}/api/v1", **httpx_options(url)) as http:
        for number, owner in enumerate(await make_members(url, count)):
            starter = starters[number % len(starters)]
            name = f"{starter.suffix[1:]}-{number}"
            answer = await http.post(
                f"/bots/{name}/versions",
                params={"filename": starter.name, "ladder": _GAME},
                headers={"Authorization": f"Bearer {owner.token}"},
                content=starter.read_bytes(),
                timeout=None,
            )
            answer.raise_for_status()
            owners[name] = owner.token
    return owners


async def wait_for_trials(http: HttpClient, owners: Mapping[str, str]) -> None:
    for name, token in owners.items():
        path, own = f"/bots/{name}/versions/1", http.with_token(token)
        while (version := await own.request("GET", path))["status"] != "passed":
            assert version["status"] != "rejected", f"{name}: {version['problem']}"
            await asyncio.sleep(0.5)


async def wait_for_games(http: HttpClient, count: int) -> list[int]:
    """Wait until that many bots have a rated game, and return the games of each."""
    while True:
        standings = (await http.request("GET", f"/ladders/{_GAME}"))["standings"]
        if len(games := [row["games"] for row in standings if row["games"]]) == count:
            return games
        await asyncio.sleep(0.5)


async def measure_runner(folder: Path, db: str, count: int) -> None:
    suffixes = [suffix for suffix, tool in _TOOLS.items() if not tool or shutil.which(tool)]
    starters = [write_bot(folder / f"bot.{suffix}", _GAME) for suffix in suffixes[:count]]
    settings = {"no_rate_limits": "1", "uploads": "all"}
    async with temporary_server(db, settings) as server, HttpClient(server.url) as http:
        with open_existing(db) as engine, for_writing(engine).begin() as connection:
            token = provide_runner_token(connection, "benchmark")
        owners = await upload_bots(server.url, starters, count)
        command = [sys.executable, "-m", "duelhall_cli", "runner", "--url", server.url]
        env = {"DUELHALL_RUNNER_TOKEN": token, "DUELHALL_CACHE_DIR": str(folder / "cache")}
        began = time.perf_counter()
        with (
            (folder / "runner.log").open("wb") as log,
            start_command(command, env=os.environ | env, stderr=log) as runner,
        ):
            peak = PeakMemory(runner.pid)
            async with in_background([peak.watch()]):
                await wait_for_trials(http, owners)
                print(
                    f"{count} bots ({', '.join(suffixes[:count])}) were built and tried after "
                    f"{time.perf_counter() - began:.0f} s",
                    flush=True,
                )
                games = await wait_for_games(http, count)
            took_s, own_bytes = time.perf_counter() - began, peak.root.memory_info().rss
            for reason in ("aborted", "resignation", "timeout"):
                found = await http.request("GET", f"/matches?reason={reason}&limit=200")
                print(f"matches that ended as {reason}: {len(found['matches'])}")
    print(
        f"all {count} had a rated game after {took_s:.0f} s, and the most was {max(games)}\n"
        f"the runner's peak: {peak.bytes / 1e6:.0f} MB and {peak.processes} processes; "
        f"its own process ended at {own_bytes / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    args = argument_parser(__doc__).parse_args()
    with TemporaryDirectory() as temporary, new_database(args.db) as database:
        measure_programs(Path(temporary), args.scale)
        asyncio.run(measure_runner(Path(temporary), database, max(2, scaled(200, args.scale))))
