"""Runs a source's jobs, and writes their rows as they come."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from duelhall_lab.dataset.parquet import open_dataset
from duelhall_lab.dataset.rows import Skipped
from duelhall_lab.dataset.source import Source
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.execution.progress import Progress, notify
from duelhall_protocol import DuelhallError


class Written(NamedTuple):
    games: int
    rows: int
    skipped: Counter[str]
    """How many games were passed over, by cause."""


def write_dataset(
    source: Source, out: Path, executor: JobExecutor, most_games: int | None, skip_damaged: bool
) -> Written:
    """Write a source's games, or the first `most_games` that give rows.

    Raises `DuelhallError`, and leaves `out` as it was, if no game gives rows, or if one is damaged
    and `skip_damaged` is false.
    """
    skipped = Counter[str]()
    with (
        open_dataset(out, source.layout, source.description) as writer,
        Progress(most_games or source.count_games(), unit="games") as progress,
    ):
        for game in chain.from_iterable(executor.run(source.jobs)):
            if not isinstance(game, Skipped):
                writer.add(game)
            elif game.fault and not skip_damaged:
                raise DuelhallError(f"{game.fault} (--skip-damaged goes on without it)")
            else:
                skipped[game.why] += 1
                if game.fault:
                    notify(f"Skipped {game.fault}")
            done = writer.games if most_games else writer.games + skipped.total()
            progress.show(done, f"{writer.rows:,} rows, {skipped.total():,} games skipped")
            if writer.games == most_games:
                break
        if not writer.games:
            raise DuelhallError(f"there is no game to write. {describe_skipped(skipped)}")
    return Written(writer.games, writer.rows, skipped)


def describe_skipped(skipped: Counter[str]) -> str:
    """Return a sentence for each cause for which games were skipped."""
    return " ".join(f"Skipped {count:,}: {why}." for why, count in skipped.most_common())
