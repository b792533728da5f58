"""What `duelhall bench` was asked for, and what it found."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypedDict

from duelhall_ops.bench.effort import SATURATED
from duelhall_ops.bench.tally import Tally

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}


class Load(NamedTuple):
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


def report(
    load: Load,
    tally: Tally,
    seconds: float,
    busy_seconds: float,
    before: Mapping[str, float],
    after: Mapping[str, float],
) -> Report:
    """`before` and `after` are the server's gauges."""
    if max(gauges.get("duelhall_nodes", 1) for gauges in (before, after)) > 1:
        before = after = {}  # Each reading is one node's, and the two may not be the same node's.
    cpu_gauge, memory = "process_cpu_seconds_total", after.get("process_resident_memory_bytes")
    cpu = after[cpu_gauge] - before[cpu_gauge] if cpu_gauge in before.keys() & after else None
    return Report(
        load=load._asdict(),
        moves=tally.moves,
        moves_per_second=round(tally.moves / seconds, 1),
        matches_finished=tally.finished,
        delay_ms={name: round(tally.delay_ms(rank), 2) for name, rank in _PERCENTILES.items()}
        if tally.moves
        else None,
        errors=dict(tally.errors),
        server_cores=None if cpu is None else round(cpu / seconds, 3),
        moves_per_cpu_second=round(tally.moves / cpu, 1) if cpu else None,
        server_memory_mb=None if memory is None else round(memory / 1e6, 1),
        generator_busy=round(min(1, busy_seconds / seconds), 3),
    )


def lines(load: Load, found: Report) -> Iterator[str]:
    asked = f" of {load.matches * load.pace:,g} asked for" if load.pace else ""
    yield (
        f"moves      {found['moves_per_second']:,g} a second{asked}; "
        f"{found['moves']:,} in all, and {found['matches_finished']:,} matches finished"
    )
    if delays := found["delay_ms"]:
        each = ", ".join(f"{name} {ms:,.1f}" for name, ms in delays.items())
        yield f"delay      {each} ms from a move to the opponent's state"
    errors = ", ".join(f"{count:,} {code}" for code, count in found["errors"].items())
    yield f"errors     {errors or 'none'}"
    if found["server_cores"] is None:
        yield "server     no CPU time or memory; it has several nodes, or hides /metrics from you"
    else:
        rate = found["moves_per_cpu_second"]
        yield (
            f"server     {found['server_cores']:.0%} of a core, "
            + (f"{rate:,.0f} moves a CPU-second, " if rate else "")
            + f"{found['server_memory_mb'] or 0:,.0f} MB"
        )
    yield f"generator  busy {found['generator_busy']:.0%} of the time" + (
        ": it was the bottleneck, so the server can do more, and sooner"
        if found["generator_busy"] >= SATURATED
        else ""
    )
