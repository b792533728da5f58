"""Checks a sandboxed program's processes, memory and files against its limits."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from duelhall.launcher import MIB, Limits
from duelhall.process_tree import read_proc, threads_of_tree

# A file costs at least this much, so that the limit on bytes is one on their number too.
_MIN_FILE_BYTES = 16 * 1024

# Deep folders are slow to search.
_MAX_DEPTH = 64

_MEMORY_FIELDS = re.compile(rb"^(?:RssAnon|RssShmem|VmPTE|VmSwap):\s+(\d+) kB", re.MULTILINE)
_STOPPED = b"\nState:\tT"
_DELETED = " (deleted)"


class UsageCheck:
    """Watches the descendants of this process. `own_processes` of them are the sandbox's."""

    def __init__(self, limits: Limits, writable: list[Path], own_processes: int) -> None:
        self._limits = limits
        self._writable = writable
        self._max_processes = limits.processes + own_processes
        self._max_file_bytes = limits.disk_mb * MIB + self._bytes_in_folders(2**62)
        self._was_over: str | None = None
        self._statuses: dict[str, bytes] = {}

    def broken_limit(self) -> str | None:
        """Return which limit the program has broken, in words for its author, or else None."""
        limits = self._limits
        tree = dict(islice(threads_of_tree(os.getpid()), 1, self._max_processes + 2))
        if len(tree) > self._max_processes:
            return f"it had more than {limits.processes} processes"
        if sum(map(len, tree.values())) > limits.threads:
            return f"it had more than {limits.threads} threads"
        # Between `vfork` and `exec` memory counts twice, and a process that is exiting cannot be
        # read, so these take two looks in a row.
        was_over, earlier = self._was_over, self._statuses
        self._statuses = dict(status for pid in tree for status in _status_of(pid, tree[pid]))
        # A frozen program must cost its rival nothing. A status counts each time that it is woken.
        if self._statuses != earlier or not all(_STOPPED in text for text in earlier.values()):
            self._was_over = self._excess(self._statuses)
        return was_over and self._was_over

    def _excess(self, tasks: dict[str, bytes]) -> str | None:
        kilobytes = sum(map(int, _MEMORY_FIELDS.findall(b"".join(tasks.values()))))
        if kilobytes * 1024 > self._limits.memory_mb * MIB:
            return f"it used more than {self._limits.memory_mb} MB of memory"
        try:
            deleted = dict(file for task in tasks for file in self._deleted_files(task))
            used = self._bytes_in_folders(self._max_file_bytes) + sum(deleted.values())
        except OSError:
            return "its files are too deep or too locked for the check on its disk space"
        if used > self._max_file_bytes:
            return f"it wrote more than {self._limits.disk_mb} MB of files"
        return None

    def _bytes_in_folders(self, enough: int) -> int:
        total, folders = 0, [(str(folder), 0) for folder in self._writable]
        while folders:
            folder, depth = folders.pop()
            if depth > _MAX_DEPTH:
                raise OSError(errno.ELOOP, "too deep")
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(folder) as files,
            ):
                for file in files:
                    with suppress(FileNotFoundError):
                        status = file.stat(follow_symlinks=False)
                        total += max(status.st_size, _MIN_FILE_BYTES)
                        if stat.S_ISDIR(status.st_mode):
                            folders.append((file.path, depth + 1))
                    if total > enough:
                        return total
        return total

    def _deleted_files(self, task: str) -> Iterator[tuple[int, int]]:
        """Yield the inode and size of each file that has no name, but is still open or mapped."""
        folders = tuple(os.fsencode(f"{folder}/") for folder in self._writable)
        maps = read_proc(f"{task}/maps")
        for line in maps.splitlines() if _DELETED.encode() in maps else ():
            *_, inode, name = line.split(maxsplit=5)
            if name.startswith(folders) and name.endswith(_DELETED.encode()):
                # The size of a file that is only mapped cannot be read.
                yield int(inode), self._limits.disk_mb * MIB // 2
        with suppress(FileNotFoundError, ProcessLookupError), os.scandir(f"/proc/{task}/fd") as fds:
            for descriptor in fds:
                with suppress(FileNotFoundError):
                    status = descriptor.stat()
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        yield status.st_ino, status.st_size


def _status_of(pid: int, threads: list[str]) -> Iterator[tuple[str, bytes]]:
    """Yield the folder under /proc and the status of one live thread, which a zombie lacks."""
    for thread in threads:
        task = f"{pid}/task/{thread}"
        if _MEMORY_FIELDS.search(status := read_proc(f"{task}/status")):
            yield task, status
            return
