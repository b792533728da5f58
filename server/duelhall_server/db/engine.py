"""Makes engines, and holds what differs between SQLite's connections and PostgreSQL's."""

import sqlite3
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, select, text

from duelhall_server.db.requirements import check_postgresql_version
from duelhall_server.db.urls import sqlite_file

# PostgreSQL's advisory locks go by two numbers. The first is "duel" in ASCII.
LOCKS = 0x6475656C
# A lone server holds IN_USE alone, and nodes share it.
IN_USE, _TURNS, OPENING = 1, 2, 3
_WRITERS, PROBES = LOCKS + 1, LOCKS + 2

# Without these, libpq waits hours on a database that has dropped off the network.
_PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}


def make_engine(url: URL) -> Engine:
    # Parameters hold seeds and hashes, and errors go to the log.
    if sqlite_file(url):
        engine = create_engine(url, hide_parameters=True)
        event.listen(engine, "connect", _set_up_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
        return engine
    engine = create_engine(
        # Whatever PGCLIENTENCODING says. With SQL_ASCII the driver would give bytes for text.
        url.set(query={**_PATIENCE, **url.query, "client_encoding": "utf8"}),
        hide_parameters=True,
        # A reader sees one moment, as in SQLite.
        isolation_level="REPEATABLE READ",
        pool_pre_ping=True,
    )
    event.listen(engine, "connect", _set_up_postgresql)
    return engine


def for_writing(engine: Engine) -> Engine:
    if is_sqlite(engine):
        return engine.execution_options(writes=True)
    # A writer that has waited its turn must see what the one before it did.
    return engine.execution_options(isolation_level="READ COMMITTED")


def is_sqlite(db: Engine | Connection) -> bool:
    return db.dialect.name == "sqlite"


def lock_writes(db: Connection) -> None:
    """Waits for every other transaction that has called this. SQLite's writers always do."""
    if not is_sqlite(db):
        db.execute(select(func.pg_advisory_xact_lock(LOCKS, _TURNS)))


def keep_plans(db: Connection) -> None:
    """For the writer, which never searches. Planning each write anew nearly doubles its cost."""
    if not is_sqlite(db):
        with db.begin():
            db.execute(text("SET plan_cache_mode = auto"))
            # A plan made while a table is small would go on reading all of it as it grows.
            db.execute(text("SET enable_seqscan = off"))
            db.execute(text("SET jit = off"))  # Or a scan that cannot be avoided is compiled.


def drop(db: Connection) -> None:
    """Closes it for good, so that neither its locks nor its troubles go back into the pool."""
    db.invalidate()
    db.close()


def succeed(db: Connection, writer: int) -> None:
    """Ends that writer's last connection, whose commit may otherwise still be on its way."""
    if not is_sqlite(db):
        with db.begin():
            end_writer(db, writer)
            db.execute(select(func.pg_advisory_lock(_WRITERS, writer)))


def end_writer(db: Connection, writer: int) -> None:
    """Ends its connection to PostgreSQL, locks and all, and waits until that is done."""
    holder = "FROM pg_locks WHERE locktype = 'advisory' AND classid = :kind AND objid = :writer"
    lock = {"kind": _WRITERS, "writer": writer}
    db.execute(text(f"SELECT pg_terminate_backend(pid, 5000) {holder}"), lock)


def _set_up_postgresql(connection: Any, _record: object) -> None:
    check_postgresql_version(connection.info.server_version)
    cursor = connection.cursor()
    cursor.execute("SET TIME ZONE 'UTC'")
    # The driver prepares a query that recurs, and one plan does not suit every player or card.
    cursor.execute("SET plan_cache_mode = force_custom_plan")
    cursor.execute("SET lock_timeout = '30s'")
    if_off = "WHERE current_setting('synchronous_commit') = 'off'"
    cursor.execute(f"SELECT set_config('synchronous_commit', 'on', false) {if_off}")
    connection.commit()


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own BEGIN comes only before a write, so reads and DDL would fall outside it.
    connection.isolation_level = None
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the drive's cache.
    connection.execute("PRAGMA journal_size_limit = 67108864")  # Or a long read grows it for good.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA wal_autocheckpoint = 0")  # `checkpoints` says why.


def _begin_sqlite(connection: Connection) -> None:
    # A reader that later writes fails at once if another process wrote in between; this waits.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
