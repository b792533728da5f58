"""The limit on open files. Each socket is one, and many systems begin by allowing 1,024."""

import contextlib
import sys


def allow_files(wanted: int) -> int:
    """Raises it as far as the hard limit lets it, for children too. Returns how many fit."""
    if sys.platform == "win32":
        return wanted
    else:  # noqa: RET505 - mypy skips only a branch.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            return wanted
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
            return most
        return soft
