"""docs/operators/limits.md as the tests read it, and what it means for a limit to hold."""

import re
from pathlib import Path

import psutil

PAGE = Path(__file__).parents[3] / "docs/operators/limits.md"
SPARE_BYTES = 384 * 2**20
SPARE_SECONDS = 5

_UNITS = {"KiB": 2**10, "MiB": 2**20}


def _figure(text):
    if " per " in text:
        return text
    number, _, unit = text.partition(" ")
    return int(number.replace(",", "")) * _UNITS.get(unit, 1)


_ROWS = re.findall(r"^\| ([^|*]+) \| (\d[^|]*) \|[^|]*\|[^|]*\|$", PAGE.read_text(), re.MULTILINE)
LIMITS = {name: _figure(most) for name, most in _ROWS}
assert len(LIMITS) == len(_ROWS), "two limits have one name"


def cap(process):
    """Limit a process's further CPU time and memory. Past those it dies or gets a MemoryError."""
    seconds = int(sum(process.cpu_times()[:2])) + 1 + SPARE_SECONDS
    process.rlimit(psutil.RLIMIT_CPU, (seconds, psutil.RLIM_INFINITY))
    memory = process.memory_info().data + SPARE_BYTES
    process.rlimit(psutil.RLIMIT_DATA, (memory, psutil.RLIM_INFINITY))


def sizes_to_try(name, far):
    return [LIMITS[name], LIMITS[name] + 1, far]


def check(name, size, refusal):
    """Assert that a limit holds at this size. `refusal` is None for input that passed."""
    if size <= LIMITS[name]:
        assert refusal is None, f"{name} is refused at its limit: {refusal}"
    else:
        assert re.search(rf"\b{LIMITS[name]}\b", refusal or ""), f"{name} at {size}: {refusal}"
