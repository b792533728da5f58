"""Copies SQLite's write-ahead log into the database file, so that the file alone is up to date.

No connection makes checkpoints by itself, for two reasons:

- SQLite before 3.51.3 can lose commits if one connection makes a checkpoint while another commits
  (its "WAL-reset bug"). Here the write lock is held throughout, so no process can commit.
- A checkpoint that an older reader cuts short leaves the file alone with pages of two moments.
  So checkpoints take turns with long reads.

A second, tiny SQLite file beside the database is the lock for those turns. It also notes which
database is served here and the number of its last checkpoint, by which `origins` knows a copy.
"""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

from sqlalchemy import Connection, Engine, event

from duelhall_server.db.urls import sqlite_file

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 1.0
_RETRY_SECONDS = 0.2
# While a checkpoint waits for a long read no other begins, so an export's pages leave it a gap.
_LONG_READ_WAIT_SECONDS = 1.0
# Short reads are waited for under the write lock, and so hold up moves.
_SHORT_READ_WAIT_SECONDS = 0.1


class Note(NamedTuple):
    """What the file beside a database says of it. Both are 0 if it has never been served here."""

    database_id: int
    checkpoint: int


def note_file(file: Path) -> Path:
    """The file beside a database that holds its `Note`."""
    return file.with_name(f"{file.name}.origin")


def read_note(file: Path) -> Note:
    if not note_file(file).exists():
        return Note(0, 0)
    with closing(_connect(note_file(file))) as db:
        return Note(_pragma(db, "application_id"), _pragma(db, "user_version"))


def write_note(file: Path, note: Note) -> None:
    with closing(_connect(note_file(file))) as db, _locked(db, "EXCLUSIVE"):
        db.execute(f"PRAGMA application_id = {note.database_id}")
        db.execute(f"PRAGMA user_version = {note.checkpoint}")


def is_older_than_its_log(file: Path) -> bool:
    """Whether an older file has taken the place of one whose write-ahead log is still there.

    Ask before any connection opens it, as SQLite would mix that log's pages into it.
    """
    wal = file.with_name(f"{file.name}-wal")
    if not (wal.exists() and wal.stat().st_size and file.stat().st_size):
        return False
    noted = read_note(file).checkpoint
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as alone:
            # Release 0.1.0 numbers no checkpoints, so the log may well be such a file's own.
            return 0 < _pragma(alone, "user_version") < noted
    except sqlite3.DatabaseError:  # A crash cut a checkpoint short, and the log will complete it.
        return False


@contextmanager
def long_read(engine: Engine) -> Iterator[None]:
    """Keeps checkpoints away while the block reads."""
    lock = _lock_for_reading(engine)
    try:
        yield
    finally:
        if lock:
            lock.close()


def treat_all_reads_as_long(engine: Engine) -> None:
    """Keeps checkpoints away from each of an engine's transactions. For commands."""
    held: dict[Connection, sqlite3.Connection | None] = {}

    def begin(db: Connection) -> None:
        held[db] = _lock_for_reading(engine)

    def end(db: Connection) -> None:
        if lock := held.pop(db, None):
            lock.close()

    # Before the write lock, which is the order in which a checkpoint takes the two.
    event.listen(engine, "begin", begin, insert=True)
    event.listen(engine, "commit", end)
    event.listen(engine, "rollback", end)


@contextmanager
def checkpointing(file: Path, *, numbered: bool) -> Iterator[None]:
    """Makes a checkpoint each second in which anything was written, and one at the end.

    Only a server's are `numbered`, as only it has checked that the file is not a copy.
    """
    stopping = Event()

    def run() -> None:
        with closing(Checkpointer(file, numbered=numbered)) as checkpointer:
            pause = INTERVAL_SECONDS
            while not stopping.wait(pause):
                pause = INTERVAL_SECONDS if checkpointer.run() else _RETRY_SECONDS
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
        self._note = _connect(note_file(file), _LONG_READ_WAIT_SECONDS)
        # A connection cannot make a checkpoint inside a transaction, so it takes two.
        self._writer = _connect(file, INTERVAL_SECONDS)
        self._copier = _connect(file)
        self._copied_version: int | None = None
        self._stuck_at: int | None = None
        self._last_problem = ""

    def run(self) -> bool:
        """Makes a checkpoint if one is due. False if a long read or a writer was in the way."""
        try:
            if _pragma(self._writer, "data_version") != self._copied_version:
                self._checkpoint()
            self._last_problem = ""
        except sqlite3.Error as problem:
            if problem.sqlite_errorname.startswith("SQLITE_BUSY"):
                return False
            if str(problem) != self._last_problem:
                self._last_problem = str(problem)
                log.warning("a checkpoint failed: %s", problem, extra={"event": "database_failed"})
        return True

    def close(self) -> None:
        for db in (self._note, self._copier, self._writer):
            db.close()

    def _checkpoint(self) -> None:
        self._writer.execute("PRAGMA wal_autocheckpoint = 0")
        self._writer.execute("PRAGMA synchronous = NORMAL")  # The checkpoint syncs its commit.
        self._copier.execute("PRAGMA synchronous = FULL")
        self._copier.execute("PRAGMA checkpoint_fullfsync = ON")
        with _locked(self._note, "EXCLUSIVE"):
            number = _pragma(self._writer, "user_version") + 1
            if self._is_numbered:
                self._writer.execute(f"PRAGMA user_version = {number}")
            with _locked(self._writer, "IMMEDIATE"):
                if not self._copy_log():
                    return
                self._copied_version = _pragma(self._writer, "data_version")
            # After the database, so that no crash leaves the note ahead of it.
            if self._is_numbered:
                self._note.execute(f"PRAGMA user_version = {number}")

    def _copy_log(self) -> bool:
        """Whether all of it was copied. Waits for readers that began before the last commit."""
        give_up = time.monotonic() + _SHORT_READ_WAIT_SECONDS
        while True:
            is_busy, frames, copied = self._copier.execute("PRAGMA wal_checkpoint").fetchone()
            if not is_busy and copied == frames:
                self._stuck_at = None
                return True
            # Another program's long read is waited for once, and not every second.
            if copied == self._stuck_at or time.monotonic() > give_up:
                self._stuck_at = copied
                return False
            time.sleep(0.002)


def _connect(file: Path, wait_seconds: float = 5) -> sqlite3.Connection:
    return sqlite3.connect(
        file, timeout=wait_seconds, isolation_level=None, check_same_thread=False
    )


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def _locked(db: sqlite3.Connection, mode: str) -> Iterator[None]:
    db.execute(f"BEGIN {mode}")
    with db:
        yield


def _lock_for_reading(engine: Engine) -> sqlite3.Connection | None:
    """A connection that shares the lock until it is closed. None if nothing is served there."""
    file = sqlite_file(engine.url)
    if not file or not note_file(file).exists():
        return None
    lock = None
    with suppress(sqlite3.Error):  # A server that froze in a checkpoint must not stop a backup.
        lock = _connect(note_file(file))
        lock.execute("BEGIN")
        _pragma(lock, "user_version")
    return lock
