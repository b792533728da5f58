"""Keeps a second server, or a command that replaces data, off a database that is in use."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import SQLAlchemyError

from duelhall_server.core.private_files import create_private
from duelhall_server.db.checkpoints import note_file
from duelhall_server.db.engine import IN_USE, LOCKS, OPENING, PROBES, drop
from duelhall_server.db.errors import CannotOpenError, InUseError
from duelhall_server.db.urls import name_of, sqlite_file

log = logging.getLogger(__name__)

_RELOCK_SECONDS = 2


def lock_alone(engine: Engine) -> AbstractContextManager[None]:
    """Locks a database of either kind against every server, or raises `InUseError`."""
    file = sqlite_file(engine.url)
    return lock_file(file) if file else lock_database(engine)


@contextmanager
def lock_database(engine: Engine, *, shared: bool = False) -> Iterator[None]:
    """Locks a PostgreSQL database, or raises `InUseError`. Nodes hold the lock `shared`."""
    # PostgreSQL releases this lock when the connection ends, however that happens.
    take = func.pg_try_advisory_lock_shared if shared else func.pg_try_advisory_lock
    lock, released = select(take(LOCKS, IN_USE)), Event()

    def connect() -> Connection:
        return engine.execution_options(isolation_level="AUTOCOMMIT").connect()

    def keep(db: Connection) -> None:
        """Asks again and again, as a restart of the database forgets the lock."""
        while not released.wait(_RELOCK_SECONDS):
            try:
                db = connect() if db.closed else db
                if not db.scalar(lock):
                    log.error("%s", _in_use(name_of(engine)))
            except SQLAlchemyError:
                db.close()
        if not db.closed:
            # A closed connection keeps its locks a moment longer, and the next to ask may be us.
            with suppress(SQLAlchemyError):
                db.execute(select(func.pg_advisory_unlock_all()))
            drop(db)

    db = connect()
    if not db.scalar(lock):
        drop(db)
        raise _in_use(name_of(engine))
    keeper = Thread(target=keep, args=[db], name="lock", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        released.set()
        keeper.join(_RELOCK_SECONDS)


@contextmanager
def lock_file(file: Path) -> Iterator[None]:
    """Locks a SQLite file, which is created if need be, or raises `InUseError`."""
    if not file.parent.is_dir():
        raise CannotOpenError(f"cannot use the database {file}: there is no folder {file.parent}")
    if file.is_dir():
        raise CannotOpenError(f"cannot use the database {file}: it is a folder")
    for path in (file.parent, file, note_file(file)):
        if path.exists() and not os.access(path, os.W_OK):
            raise CannotOpenError(
                f"cannot use the database {file}: no permission to write to {path}"
            )
    # The system releases this lock however the process ends, kill -9 included.
    lock = FileLock(f"{file}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise _in_use(file) from None
    except OSError as problem:
        raise CannotOpenError(f"cannot use the database {file}: {problem.strerror}") from None
    try:
        if not file.exists():
            # Running matches' seeds are in here, and whoever reads one sees every card.
            create_private(file)
        yield
    finally:
        lock.release()


@contextmanager
def one_at_a_time(engine: Engine) -> Iterator[None]:
    """Waits until no other node is opening the database."""
    db = engine.execution_options(isolation_level="AUTOCOMMIT").connect()
    try:
        db.exec_driver_sql("SET lock_timeout = 0")  # A migration may take long.
        db.execute(select(func.pg_advisory_lock(LOCKS, OPENING)))
        yield
    finally:
        drop(db)


def is_same_database(one: Engine, other: Engine) -> bool:
    """Whether two engines reach one database, however their URLs are spelt."""
    file, other_file = sqlite_file(one.url), sqlite_file(other.url)
    if file or other_file:
        return bool(file and other_file and other_file.exists() and other_file.samefile(file))
    # A lock that was drawn at random can be held already only in the same database.
    take = select(func.pg_try_advisory_xact_lock(PROBES, secrets.randbits(31)))
    with one.connect() as first, other.connect() as second:
        return bool(first.scalar(take) and not second.scalar(take))


def _in_use(name: object) -> InUseError:
    sharing = "" if isinstance(name, Path) else " (servers can share it if all have one --nats)"
    return InUseError(f"another server is using {name}; stop it, or give another --db{sharing}")
