"""Copies SQLite's write-ahead log into the database file, so that the file alone is up to date.

No connection makes checkpoints by itself, for two reasons:

- SQLite before 3.51.3 can lose commits if one connection makes a checkpoint while another commits
  (its "WAL-reset bug"). Here the write lock is held throughout, so no process can commit.
- A checkpoint that an older reader cuts short leaves the file alone with pages of two moments.
  So a checkpoint and a long read never run at the same time.

A second, tiny SQLite file beside the database, the origin file, is the lock that keeps those two
apart. It also notes which database is served here and the number of its last checkpoint, which is
how `copies.origins` recognises a copy.
"""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

from sqlalchemy import Connection, Engine, event

from duelhall_server.db.urls import sqlite_file

log = logging.getLogger(__name__)

INTERVAL_S = 1.0
_RETRY_INTERVAL_S = 0.2
# No long read can begin while a checkpoint waits, so it gets in between the pages of an export.
_LONG_READ_WAIT_S = 1.0
# Short reads are waited for under the write lock, and so hold up moves.
_SHORT_READ_WAIT_S = 0.1


class OriginNote(NamedTuple):
    """What the origin file says of a database. Both are 0 if it has never been served here."""

    database_id: int
    checkpoint: int


def origin_file(file: Path) -> Path:
    """Return the path of the origin file that lies beside a database."""
    return file.with_name(f"{file.name}.origin")


def read_note(file: Path) -> OriginNote:
    if not origin_file(file).exists():
        return OriginNote(0, 0)
    with closing(_connect(origin_file(file))) as db:
        return OriginNote(_pragma(db, "application_id"), _pragma(db, "user_version"))


def write_note(file: Path, note: OriginNote) -> None:
    with closing(_connect(origin_file(file))) as db, _transaction(db, "EXCLUSIVE"):
        db.execute(f"PRAGMA application_id = {note.database_id}")
        db.execute(f"PRAGMA user_version = {note.checkpoint}")


def is_older_than_its_log(file: Path) -> bool:
    """Whether an older file has taken the place of one whose write-ahead log is still there.

    Call this before any connection opens the file, or SQLite mixes that log's pages into it.
    """
    wal = file.with_name(f"{file.name}-wal")
    if not (wal.exists() and wal.stat().st_size and file.stat().st_size):
        return False
    last_checkpoint = read_note(file).checkpoint
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as alone:
            # Release 0.1.0 numbers no checkpoints, so the log may well be such a file's own.
            return 0 < _pragma(alone, "user_version") < last_checkpoint
    except sqlite3.DatabaseError:  # A crash cut a checkpoint short, and the log will complete it.
        return False


@contextmanager
def long_read(engine: Engine) -> Iterator[None]:
    """Hold checkpoints off while the block reads. This does nothing on PostgreSQL."""
    with ExitStack() as stack:
        file = sqlite_file(engine.url)
        if file and origin_file(file).exists():
            with suppress(sqlite3.Error):  # A server frozen in a checkpoint must not stop a backup.
                lock = stack.enter_context(closing(_connect(origin_file(file))))
                lock.execute("BEGIN")
                _pragma(lock, "user_version")  # Reading takes the shared lock.
        yield


def treat_all_reads_as_long(engine: Engine) -> None:
    """Hold checkpoints off during each of the engine's transactions. Commands use this."""
    held: dict[Connection, ExitStack] = {}

    def begin(db: Connection) -> None:
        held.setdefault(db, ExitStack()).enter_context(long_read(engine))

    def end(db: Connection) -> None:
        if lock := held.pop(db, None):
            lock.close()

    # Before the write lock, which is the order in which a checkpoint takes the two.
    event.listen(engine, "begin", begin, insert=True)
    event.listen(engine, "commit", end)
    event.listen(engine, "rollback", end)


@contextmanager
def checkpointing(file: Path, *, numbered: bool) -> Iterator[None]:
    """Make a checkpoint in each second in which anything is written, and one after the block.

    Only a server's checkpoints are `numbered`, as only it has checked that the file is not a copy.
    """
    stopping = Event()

    def run() -> None:
        with closing(Checkpointer(file, numbered=numbered)) as checkpointer:
            pause = INTERVAL_S
            while not stopping.wait(pause):
                pause = INTERVAL_S if checkpointer.run() else _RETRY_INTERVAL_S
            checkpointer.run()

    thread = Thread(target=run, name="checkpoints", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


class Checkpointer:
    """Makes the checkpoints of one database, from one thread."""

    def __init__(self, file: Path, *, numbered: bool) -> None:
        self._is_numbered = numbered
        self._origin_db = _connect(origin_file(file), _LONG_READ_WAIT_S)
        # A connection cannot make a checkpoint inside a transaction, so there are two.
        self._writer = _connect(file, INTERVAL_S)
        self._copier = _connect(file)
        self._copied_version: int | None = None
        self._stuck_at: int | None = None
        self._last_error = ""

    def run(self) -> bool:
        """Make a checkpoint if one is due. Return False if a long read or a writer blocked it."""
        try:
            if _pragma(self._writer, "data_version") != self._copied_version:
                self._checkpoint()
            self._last_error = ""
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return False
            if str(error) != self._last_error:
                self._last_error = str(error)
                log.warning("a checkpoint failed: %s", error, extra={"event": "database_failed"})
        return True

    def close(self) -> None:
        for db in (self._origin_db, self._copier, self._writer):
            db.close()

    def _checkpoint(self) -> None:
        self._writer.execute("PRAGMA wal_autocheckpoint = 0")
        self._writer.execute("PRAGMA synchronous = NORMAL")  # The checkpoint syncs its commit.
        self._copier.execute("PRAGMA synchronous = FULL")
        self._copier.execute("PRAGMA checkpoint_fullfsync = ON")
        with _transaction(self._origin_db, "EXCLUSIVE"):
            number = _pragma(self._writer, "user_version") + 1
            if self._is_numbered:
                self._writer.execute(f"PRAGMA user_version = {number}")
            with _transaction(self._writer, "IMMEDIATE"):
                if not self._copy_log():
                    return
                self._copied_version = _pragma(self._writer, "data_version")
            # After the database, so that no crash leaves the origin file ahead of it.
            if self._is_numbered:
                self._origin_db.execute(f"PRAGMA user_version = {number}")

    def _copy_log(self) -> bool:
        """Copy the log to the file, waiting briefly for readers. Return whether all is copied."""
        deadline = time.monotonic() + _SHORT_READ_WAIT_S
        while True:
            is_busy, frames, copied = self._copier.execute("PRAGMA wal_checkpoint").fetchone()
            if not is_busy and copied == frames:
                self._stuck_at = None
                return True
            # Another program's long read is waited for once, and not every second.
            if copied == self._stuck_at or time.monotonic() > deadline:
                self._stuck_at = copied
                return False
            time.sleep(0.002)


def _connect(file: Path, timeout_s: float = 5) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=timeout_s, isolation_level=None, check_same_thread=False)


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def _transaction(db: sqlite3.Connection, mode: str) -> Iterator[None]:
    db.execute(f"BEGIN {mode}")
    with db:
        yield
