"""Measures what a process and all its descendants use."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_TICKS_PER_S = 100  # Linux gives times in /proc in this unit, whatever its own timer.


class Usage(NamedTuple):
    """What a tree of processes has used so far, and whether it wants more."""

    cpu_s: float
    is_runnable: bool
    """Whether any thread is on a core or waiting for one."""
    pids: set[int]


def tree_usage(root: int) -> Usage:
    """Return the usage of a process and its descendants, those that they have reaped included."""
    if sys.platform == "linux":
        return _usage_from_proc(root)
    return _usage_from_psutil(root)


def is_thread_runnable(thread_id: int) -> bool:
    """Return whether a thread of this process is on a core or waits for one. Only Linux tells."""
    return sys.platform == "linux" and _stat_fields(f"self/task/{thread_id}")[:1] == [b"R"]


def threads_of_tree(root: int) -> Iterator[tuple[int, list[str]]]:
    """On Linux, yield the id of a process and of each descendant, with the ids of its threads.

    psutil would read every process on the machine for this, and cannot tell a thread's state.
    """
    pending = [root]
    while pending:
        pid = pending.pop()
        with suppress(FileNotFoundError, ProcessLookupError):
            threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208
            for thread in threads:
                pending += map(int, read_proc(f"{pid}/task/{thread}/children").split())
            yield pid, threads


def read_proc(path: str) -> bytes:
    """Return a file under /proc, or nothing if its process has gone."""
    try:
        return Path(f"/proc/{path}").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return b""


def _stat_fields(path: str) -> list[bytes]:
    """Return the fields of a `stat` file that follow the name, which may hold any character."""
    return read_proc(f"{path}/stat").rpartition(b")")[2].split()


def _usage_from_proc(root: int) -> Usage:
    ticks, is_runnable, pids = 0, False, set()
    for pid, threads in threads_of_tree(root):
        pids.add(pid)
        ticks += sum(map(int, _stat_fields(str(pid))[11:15]))  # utime, stime, cutime, cstime
        is_runnable = is_runnable or any(
            _stat_fields(f"{pid}/task/{thread}")[:1] == [b"R"] for thread in threads
        )
    return Usage(ticks / _TICKS_PER_S, is_runnable, pids)


def _usage_from_psutil(root: int) -> Usage:
    import psutil

    cpu_s, pids = 0.0, set()
    with suppress(psutil.Error):
        parent = psutil.Process(root)
        for process in [parent, *parent.children(recursive=True)]:
            pids.add(process.pid)
            cpu_s += sum(process.cpu_times()[:4])
    # These systems call a process running even while all its threads sleep, so that says nothing.
    return Usage(cpu_s, is_runnable=False, pids=pids)
