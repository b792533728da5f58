"""The limits on a submission's process. They stop accidents, and are no sandbox."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

LOAD_TIMEOUT_S = 20

# NumPy would start a thread on every core, and glibc would reserve 64 MB for each thread. Both
# count against the limit on memory, and NumPy's threads would take cores from other matches.
WORKER_ENV = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}

# A loop of prints would fill the disk.
_MAX_FILE_BYTES = 64 * 2**20


class Limits(NamedTuple):
    """A submission's budget for each move, and its memory."""

    move_ms: int
    memory_mb: int

    @property
    def move_timeout_s(self) -> float:
        """When a move is given up. A search ends after its budget, more so on a busy machine."""
        return 2 * self.move_ms / 1000 + 1


def apply_limits(limits: Limits, log: Path) -> None:
    """Send this process's output to `log`, and on Linux limit its memory and file sizes."""
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.memory_mb * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (_MAX_FILE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
