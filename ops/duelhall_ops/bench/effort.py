"""Whether the generator kept up."""

import time
from pathlib import Path

SATURATED = 0.9
"""Busy for this share of the time, the generator holds the load back."""


def busy_seconds() -> float:
    """The time that this process has run, and on Linux also waited for a core."""
    try:
        waited = int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        waited = 0
    return time.process_time() + waited
