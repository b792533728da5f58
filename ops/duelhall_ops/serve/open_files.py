"""Makes room for open files. Each socket is one, and many systems allow only 1,024."""

import contextlib
import os
import sys
from pathlib import Path


def raise_file_limit(wanted: int) -> int:
    """Raise the limit towards `wanted`, for children too, and return how many of those fit."""
    if sys.platform == "win32":
        return wanted
    else:  # noqa: RET505 - mypy skips only a branch.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            return wanted
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
        return soft


def reserve_descriptors(count: int) -> None:
    """Make Linux grow this process's table of open files to `count` now. It never shrinks.

    In a process with threads each doubling blocks for some 20 ms, and would do so in an `accept`.
    """
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError), Path(os.devnull).open("rb") as file:
            os.close(fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, count - 1))
