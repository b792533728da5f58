"""Keeps finished builds on disk, for all of a user's processes.

    salt                      random bytes that go into every key
    locks/PREFIX              held to read, make or remove an entry whose key begins so
    builds/KEY/RANDOM/        the folder in which a build ran
    builds/KEY/record.json    written last, so an entry without it is unfinished
    builds/KEY/users/         a file for each `Build` that some process holds

A build runs where it will stay, since its output may hold its own path. A sandboxed bot can test
whether a path exists, and the salt keeps it from working out a rival's.
"""

import hashlib
import hmac
import json
import os
import secrets
import socket
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs
import psutil
from filelock import FileLock, Timeout

from duelhall.files import write_atomically
from duelhall.folders import remove_tree
from duelhall.packages.build_output import FileStamp, is_intact

MAX_CACHE_BYTES = 2 * 2**30
MAX_CACHED_BUILDS = 1000

# A copy of a `Build` in another process is not among its users, so a recent build stays too.
_MIN_IDLE_S = 3600

# Whether a process on another machine, or in another container, has ended cannot be asked.
_FOREIGN_USER_S = 30 * 24 * 3600

_LOCK_PREFIX_LENGTH = 3
_RECORD = "record.json"
_USERS = "users"


def default_cache_folder() -> Path:
    return Path(os.environ.get("DUELHALL_CACHE_DIR") or platformdirs.user_cache_dir("duelhall"))


class Record(NamedTuple):
    """A finished build."""

    folder: Path
    log: str
    stamps: dict[str, FileStamp]


class CacheEntry:
    """The place of one build in the cache. Change it only under its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def find(self) -> Record | None:
        """Return the finished build, unless there is none or its files have changed since."""
        record = self._read_record()
        return record if record and is_intact(record.folder, record.stamps) else None

    @contextmanager
    def new_folder(self) -> Iterator[Path]:
        """Yield an empty folder to build in, which is removed if the block fails."""
        # The compiler of a build that was killed may still be writing in the old folder.
        with suppress(OSError):
            self.remove_if_unused()
        folder = self.path / secrets.token_hex(8)
        folder.mkdir(parents=True)
        try:
            yield folder
        except BaseException:
            with suppress(OSError):
                remove_tree(folder)
                self.path.rmdir()
            raise

    def save(self, record: Record) -> None:
        content = json.dumps([record.folder.name, record.log, record.stamps])
        write_atomically(self.path / _RECORD, content.encode())

    def add_user(self, user: object) -> None:
        """Keep the build for as long as this process holds `user`."""
        mark = self.path / _USERS / f"{_host_id()}-{os.getpid()}-{secrets.token_hex(4)}"
        mark.parent.mkdir(exist_ok=True)
        mark.touch()
        os.utime(self.path)
        weakref.finalize(user, _remove_mark, mark)

    def remove_if_unused(self) -> bool:
        """Remove the entry unless a live process holds its build, and return whether it is gone."""
        if any(map(_is_live, (self.path / _USERS).glob("*-*-*"))):
            return False
        (self.path / _RECORD).unlink(missing_ok=True)
        remove_tree(self.path)
        return True

    def idle_s(self) -> float:
        return time.time() - self.path.stat().st_mtime

    def size(self) -> int | None:
        """Return the bytes in the finished build, or None if there is none."""
        record = self._read_record()
        return sum(stamp.size for stamp in record.stamps.values()) if record else None

    def _read_record(self) -> Record | None:
        try:
            name, log, stamps = json.loads((self.path / _RECORD).read_bytes())
            return Record(self.path / name, log, {p: FileStamp(*s) for p, s in stamps.items()})
        except (FileNotFoundError, ValueError):
            return None


class BuildCache:
    """The cache in one folder. Its methods raise `OSError` if that folder cannot be written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        for name in ("builds", "locks"):
            (self._folder / name).mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def entry(self, identity: bytes) -> Iterator[CacheEntry]:
        """Yield the entry for a build's `identity`, once no other thread or process has it."""
        key = hmac.new(self._salt(), identity, hashlib.sha256).hexdigest()[:32]
        with self._lock(key[:_LOCK_PREFIX_LENGTH]):
            yield CacheEntry(self._folder / "builds" / key)

    def trim(self) -> None:
        """Remove unfinished builds, and the least recently used ones past the limits."""
        found = []
        for entry in map(CacheEntry, (self._folder / "builds").iterdir()):
            with suppress(OSError):  # Another process has just removed it.
                found.append((entry.idle_s(), entry.size(), entry))
        count, total = len(found), sum(size or 0 for _, size, _ in found)
        for idle_s, size, entry in sorted(found, key=lambda each: -each[0]):
            is_full = count > MAX_CACHED_BUILDS or total > MAX_CACHE_BYTES
            if (size is None or (is_full and idle_s > _MIN_IDLE_S)) and self._evict(entry):
                count, total = count - 1, total - (size or 0)

    def _evict(self, entry: CacheEntry) -> bool:
        lock = self._lock(entry.path.name[:_LOCK_PREFIX_LENGTH])
        with suppress(Timeout, OSError), lock.acquire(blocking=False):
            # It may have been finished, or used again, since it was listed.
            if entry.size() is None or entry.idle_s() > _MIN_IDLE_S:
                return entry.remove_if_unused()
        return False

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._folder / "locks" / name)

    def _salt(self) -> bytes:
        path = self._folder / "salt"
        with self._lock("salt"):
            if not path.exists():
                write_atomically(path, secrets.token_bytes(32), private=True)
            return path.read_bytes()


def _host_id() -> str:
    return hashlib.sha256(os.fsencode(socket.gethostname())).hexdigest()[:8]


def _is_live(mark: Path) -> bool:
    host, pid, _ = mark.name.split("-")
    if host == _host_id():
        return psutil.pid_exists(int(pid))
    return time.time() - mark.stat().st_mtime < _FOREIGN_USER_S


def _remove_mark(mark: Path) -> None:
    with suppress(OSError):
        mark.unlink()
