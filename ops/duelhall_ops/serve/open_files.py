"""Raises the limit on open files. Each socket is one, and many systems allow only 1,024."""

import contextlib
import sys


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
