"""The seed, time budget and output format that the benchmarks of bots share."""

from duelhall_lab import Report

SEED = 1_000_001
"""A seed that the bots were not tuned on: tuning uses seeds below a million."""

MOVE_MS = 100


def print_score(title: str, report: Report) -> None:
    low, high = report.interval
    timing = report.as_json()["timing"][0]
    print(
        f"{title}: {report.score:.1%} ({low:.1%} to {high:.1%}) in {report.games} games, "
        f"{report.draws} drawn, faults {report.faults}, {timing['mean_ms']:.1f} ms a move",
        flush=True,
    )
