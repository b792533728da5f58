"""Connects to a SQLite file, locks it, and checks it and the SQLite library."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event

from duelhall_server.core.private_files import create_private
from duelhall_server.db.errors import CannotOpenError, InUseError
from duelhall_server.db.sqlite.checkpoints import origin_file
from duelhall_server.db.sqlite.driver import execute
from duelhall_server.db.urls import name_of, sqlite_file

MIN_VERSION = (3, 35)  # For RETURNING.


def create_sqlite_engine(url: URL) -> Engine:
    """Return an engine whose commits are durable and whose transactions cover reads too."""
    engine = create_engine(url, hide_parameters=True)  # They hold secrets, and errors are logged.
    event.listen(engine, "connect", _configure_connection)
    event.listen(engine, "begin", _begin)
    return engine


@contextmanager
def lock_file(file: Path) -> Iterator[None]:
    """Lock a SQLite file against other servers, creating it if need be, or raise `InUseError`."""
    cannot_use = f"cannot use the database {file}"
    if not file.parent.is_dir():
        raise CannotOpenError(f"{cannot_use}: there is no folder {file.parent}")
    if file.is_dir():
        raise CannotOpenError(f"{cannot_use}: it is a folder")
    for path in (file.parent, file, origin_file(file)):
        if path.exists() and not os.access(path, os.W_OK):
            raise CannotOpenError(f"{cannot_use}: no permission to write to {path}")
    # The system releases this lock however the process ends, kill -9 included.
    lock = FileLock(f"{file}.lock")
    try:
        acquired = lock.acquire(blocking=False)
    except Timeout:
        raise InUseError(f"another server is using {file}; stop it, or give another --db") from None
    except OSError as error:
        raise CannotOpenError(f"{cannot_use}: {error.strerror}") from None
    with acquired:
        create_private(file)  # It holds running matches' seeds, and a seed reveals every card.
        yield


def check_sqlite_library() -> None:
    """Refuse to go on if the SQLite in this Python is too old or lacks the JSON functions."""
    remedy = "use a newer Python (`uv python install` has one), or PostgreSQL"
    if sqlite3.sqlite_version_info < MIN_VERSION:
        needed = ".".join(map(str, MIN_VERSION))
        raise CannotOpenError(
            f"this Python has SQLite {sqlite3.sqlite_version}, "
            f"and Duelhall needs {needed} or later; {remedy}"
        )
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT * FROM json_each('[]')")
        except sqlite3.OperationalError:
            raise CannotOpenError(
                f"this Python's SQLite {sqlite3.sqlite_version} lacks the JSON functions; {remedy}"
            ) from None


def check_intact(engine: Engine) -> None:
    """Refuse a damaged SQLite file, such as one that was copied while it was being written."""
    if not sqlite_file(engine.url):
        return
    with engine.connect() as db:
        verdict = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    if verdict != "ok":
        raise CannotOpenError(
            f"{name_of(engine)} is damaged, perhaps by being copied while it was written "
            f"({verdict.splitlines()[-1]}); `duelhall db backup` makes a copy that is whole"
        )


def run_outside_transaction(engine: Engine, statement: str, *parameters: str) -> None:
    """Run a statement that SQLite does not allow in a transaction, such as VACUUM."""
    with engine.connect() as db:
        db.connection.cursor().execute(statement, parameters).fetchall()


def _configure_connection(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own BEGIN comes only before a write, so reads and DDL would fall outside it.
    connection.isolation_level = None
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the drive's cache.
    connection.execute("PRAGMA journal_size_limit = 67108864")  # Shrink the log after a long read.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA wal_autocheckpoint = 0")  # `checkpoints` says why.


def _begin(connection: Connection) -> None:
    # After a plain BEGIN, a write fails at once if another process has written; IMMEDIATE waits.
    writes = connection.get_execution_options().get("writes")
    execute(connection, "BEGIN IMMEDIATE" if writes else "BEGIN")
