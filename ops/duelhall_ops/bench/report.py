"""The request and the report of `duelhall bench`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypedDict

from duelhall_ops.bench.generator import SATURATED
from duelhall_ops.bench.stats import LoadStats

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}


class Load(NamedTuple):
    """The load to generate. `pace` is in moves a second for each match."""

    game: str
    matches: int
    seconds: float
    pace: float
    spectators: int
    idle: int

    @property
    def connections(self) -> int:
        return 2 * self.matches + self.spectators + self.idle


class Report(TypedDict):
    """The measurements, as `--json` prints them."""

    load: dict[str, object]
    moves: int
    moves_per_second: float
    matches_finished: int
    delay_ms: dict[str, float] | None
    errors: dict[str, int]
    server_cores: float | None
    moves_per_cpu_second: float | None
    server_memory_mb: float | None
    generator_busy: float


def build_report(
    load: Load,
    stats: LoadStats,
    seconds: float,
    busy_seconds: float,
    before: Mapping[str, float],
    after: Mapping[str, float],
) -> Report:
    """Work out the report. `before` and `after` are the server's metrics."""
    if max(metrics.get("duelhall_nodes", 1) for metrics in (before, after)) > 1:
        before = after = {}  # Each reading is one node's, and the two may not be the same node's.
    cpu_metric, memory = "process_cpu_seconds_total", after.get("process_resident_memory_bytes")
    cpu = after[cpu_metric] - before[cpu_metric] if cpu_metric in before.keys() & after else None
    return Report(
        load=load._asdict(),
        moves=stats.moves,
        moves_per_second=round(stats.moves / seconds, 1),
        matches_finished=stats.finished,
        delay_ms={name: round(stats.delay_ms(rank), 2) for name, rank in _PERCENTILES.items()}
        if stats.moves
        else None,
        errors=dict(stats.errors),
        server_cores=None if cpu is None else round(cpu / seconds, 3),
        moves_per_cpu_second=round(stats.moves / cpu, 1) if cpu else None,
        server_memory_mb=None if memory is None else round(memory / 1e6, 1),
        generator_busy=round(min(1, busy_seconds / seconds), 3),
    )


def format_report(load: Load, report: Report) -> Iterator[str]:
    """Yield the report as lines of text."""
    asked = f" of {load.matches * load.pace:,g} asked for" if load.pace else ""
    yield (
        f"moves      {report['moves_per_second']:,g} a second{asked}; "
        f"{report['moves']:,} in all, and {report['matches_finished']:,} matches finished"
    )
    if delays := report["delay_ms"]:
        each = ", ".join(f"{name} {ms:,.1f}" for name, ms in delays.items())
        yield f"delay      {each} ms from a move to the opponent's state"
    errors = ", ".join(f"{count:,} {code}" for code, count in report["errors"].items())
    yield f"errors     {errors or 'none'}"
    if report["server_cores"] is None:
        yield "server     no CPU time or memory; it has several nodes, or hides /metrics from you"
    else:
        rate = report["moves_per_cpu_second"]
        yield (
            f"server     {report['server_cores']:.0%} of a core, "
            + (f"{rate:,.0f} moves a CPU-second, " if rate else "")
            + f"{report['server_memory_mb'] or 0:,.0f} MB"
        )
    yield f"generator  busy {report['generator_busy']:.0%} of the time" + (
        ": it was the bottleneck, so the server can do more, and sooner"
        if report["generator_busy"] >= SATURATED
        else ""
    )
