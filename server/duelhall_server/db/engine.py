"""Creates engines and prepares connections, in the same way for SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import Connection, Engine, func, select, text

from duelhall_server.db.postgresql import locks
from duelhall_server.db.postgresql.connections import create_postgresql_engine
from duelhall_server.db.sqlite.driver import execute
from duelhall_server.db.sqlite.files import create_sqlite_engine, lock_file
from duelhall_server.db.urls import parse_url, sqlite_file

_LOCK_WRITES = select(func.pg_advisory_xact_lock(*locks.WRITE_LOCK))


@contextmanager
def engine_for(url: str) -> Iterator[Engine]:
    """Yield an engine that has not connected yet, and dispose of it after the block."""
    parsed = parse_url(url)
    engine = (create_sqlite_engine if sqlite_file(parsed) else create_postgresql_engine)(parsed)
    try:
        yield engine
    finally:
        engine.dispose()


def for_writing(engine: Engine) -> Engine:
    """Return the engine with the options that a transaction needs in order to write."""
    if is_sqlite(engine):
        return engine.execution_options(writes=True)
    # A writer that has waited for a lock must see what the lock's last holder did.
    return engine.execution_options(isolation_level="READ COMMITTED")


def is_sqlite(db: Engine | Connection) -> bool:
    return db.dialect.name == "sqlite"


def lock_exclusively(engine: Engine) -> AbstractContextManager[None]:
    """Lock the database against every server, or raise `InUseError`."""
    file = sqlite_file(engine.url)
    return lock_file(file) if file else locks.lock_database(engine)


def lock_writes(db: Connection) -> None:
    """Wait for every other transaction that has called this. SQLite's writers always wait."""
    if not is_sqlite(db):
        db.execute(_LOCK_WRITES)


def tune_for_writer(db: Connection) -> None:
    """Tune a connection for the writer, which looks rows up by key and never searches."""
    if is_sqlite(db):
        execute(db, "PRAGMA cache_size = -16384")  # In KiB.
        execute(db, "PRAGMA temp_store = MEMORY")  # Or a large statement keeps its undo in a file.
        return
    with db.begin():
        db.execute(text("SET plan_cache_mode = auto"))  # Planning nearly doubles a write's cost.
        # A plan made while a table is small would go on reading all of it as it grows.
        for method in ("seqscan", "hashjoin", "mergejoin"):
            db.execute(text(f"SET enable_{method} = off"))
        db.execute(text("SET jit = off"))  # Or a scan that cannot be avoided is compiled.


def discard_connection(db: Connection) -> None:
    """Close a connection for good, so that the pool inherits neither its locks nor its state."""
    db.invalidate()
    db.close()


def replace_writer_connection(db: Connection, writer: int) -> None:
    """Make this the writer's only connection, so that no commit of an earlier one lands later."""
    if not is_sqlite(db):
        with db.begin():
            locks.terminate_writer(db, writer)
            db.execute(select(func.pg_advisory_lock(locks.WRITER_LOCKS, writer)))
