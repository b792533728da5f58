"""The limits on a submission's process. They stop accidents, and are no sandbox."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

LOADING_SECONDS = 20

# A loop of prints would fill the disk.
_MOST_FILE_BYTES = 64 * 2**20


class Limits(NamedTuple):
    move_ms: int
    memory_mb: int

    @property
    def move_seconds(self) -> float:
        """A search that stops at its budget ends a little after it, on a busy machine more so."""
        return 2 * self.move_ms / 1000 + 1


def confine(limits: Limits, log: Path) -> None:
    """Runs in the submission's process, before its code."""
    # NumPy would reserve memory for a thread on every core, and take them from other matches.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.memory_mb * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (_MOST_FILE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
