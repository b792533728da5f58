"""Measures `lab balance`: speed, memory, finding a planted card, and false alarms."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.reporting import SEED

_LAB = [sys.executable, "-m", "duelhall_cli", "lab"]


def balance(out: Path, games: int, *flags: object, seed: int = SEED) -> tuple[float, int]:
    """Run the command, and return its seconds and the peak MB of all its processes together."""
    command = [*_LAB, "balance", "token-battle", "--games", games, "--seed", seed, "--out", out]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, [*command, *flags])), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children()]))
            time.sleep(0.25)
        assert run.returncode == 0
    return time.perf_counter() - began, peak // 2**20


def lab(*arguments: object) -> str:
    return subprocess.run(
        [*_LAB, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


def main(folder: Path) -> None:
    for name, games, jobs in [("one", 50_000, 1), ("small", 20_000, 2), ("large", 200_000, 2)]:
        seconds, memory = balance(folder / name, games, "--jobs", jobs, seed=SEED + games)
        print(
            f"{games:,} games, {jobs} jobs: {games / seconds:,.0f} a second, {memory} MB",
            flush=True,
        )

    planted = lab("cards", "token-battle").replace("Row Strike,3,", "Row Strike,6,")
    (folder / "planted.csv").write_text(planted)
    seconds, _ = balance(folder / "planted", 50_000, "--cards", folder / "planted.csv")
    print(
        f"planted, in {seconds:.0f} s:",
        *(folder / "planted/cards.csv").read_text().splitlines()[1:3],
    )

    for one, other in [("one", "small"), ("one", "large"), ("small", "large")]:
        cards = json.loads(lab("compare", folder / one, folder / other, "--json"))["cards"]
        alone, together = (
            sum(abs(c["z"]) > 1.96 for c in cards),
            sum(c["significant"] for c in cards),
        )
        print(f"{one} and {other}: {alone} of {len(cards)} past 1.96, {together} significant")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
