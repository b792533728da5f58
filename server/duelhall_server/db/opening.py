"""Opens a database for a server or a command.

If it cannot be opened, `CannotOpenError` says why in one line, and the database is left as it was.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Engine, inspect
from sqlalchemy.exc import SQLAlchemyError

import duelhall_migrations as migrations
from duelhall_server.core.private_files import create_private
from duelhall_server.db.copies import origins, reconciliation
from duelhall_server.db.copies.origins import Origin
from duelhall_server.db.engine import engine_for, for_writing, is_sqlite, lock_exclusively
from duelhall_server.db.errors import CannotOpenError, InUseError, cause_of
from duelhall_server.db.postgresql.connections import check_postgresql_encoding
from duelhall_server.db.postgresql.locks import lock_database, lock_opening
from duelhall_server.db.sqlite import checkpoints
from duelhall_server.db.sqlite.files import (
    check_intact,
    check_sqlite_library,
    run_outside_transaction,
)
from duelhall_server.db.urls import name_of, sqlite_file

log = logging.getLogger(__name__)

_ORIGIN_DESCRIPTIONS = {
    Origin.BACKUP: "is a backup",
    Origin.COPY: "was last served somewhere else",
    Origin.SUPERSEDED: "has been copied into another database",
}


@contextmanager
def open_to_serve(url: str) -> Iterator[Engine]:
    """Open a database for a lone server: create or upgrade it, and keep other servers off it."""
    with open_exclusively(url) as engine, ExitStack() as stack:
        with explain_errors(engine):
            _prepare(engine)
            file = sqlite_file(engine.url)
            if file and sys.platform == "win32":
                # Windows gives the log its folder's permissions, unless the log exists already.
                engine.dispose()
                create_private(file.with_name(f"{file.name}-wal"))
            _check_writable(engine)
        if file:
            stack.enter_context(checkpoints.checkpointing(file, numbered=True))
        yield engine


@contextmanager
def open_as_node(url: str) -> Iterator[Engine]:
    """Open a database for one node of a cluster.

    Of several nodes that start together, one migrates it and the others wait.
    """
    with engine_for(url) as engine, ExitStack() as stack:
        if is_sqlite(engine):
            raise CannotOpenError(
                "servers that share --nats need PostgreSQL; give --db postgresql://..."
            )
        with explain_errors(engine), lock_opening(engine):
            check_postgresql_encoding(engine)
            try:
                with lock_database(engine):
                    _prepare(engine)
            except InUseError:
                if revision_of(engine) != migrations.head():
                    remedy = "stop the servers that are using it"
                    message = f"this version must upgrade {name_of(engine)}; {remedy}"
                    raise CannotOpenError(message) from None
            stack.enter_context(lock_database(engine, shared=True))
            _check_writable(engine)
        yield engine


@contextmanager
def open_exclusively(url: str) -> Iterator[Engine]:
    """Open an empty database or one of ours without upgrading it, and keep every server off it."""
    with engine_for(url) as engine, ExitStack() as stack:
        with explain_errors(engine):
            if file := sqlite_file(engine.url):
                check_sqlite_library()
            else:
                check_postgresql_encoding(engine)
            stack.enter_context(lock_exclusively(engine))
            if file and checkpoints.is_older_than_its_log(file):
                raise CannotOpenError(
                    f"{file} is older than the log {file.name}-wal, which would damage it; "
                    "move that log away to use this file, or put the newer file back"
                )
            revision_of(engine)
            if file:
                run_outside_transaction(engine, "PRAGMA journal_mode = WAL")
        yield engine


@contextmanager
def open_existing(url: str, *, any_revision: bool = False) -> Iterator[Engine]:
    """Open a database for a command that may run beside a server. Create and upgrade nothing.

    `any_revision` is for copying, which works on an old revision and with an old SQLite.
    """
    with engine_for(url) as engine, explain_errors(engine):
        if file := sqlite_file(engine.url):
            if not file.exists():
                remedy = "give the --db that the server has"
                raise CannotOpenError(f"there is no database at {file}; {remedy}")
            if not any_revision:
                check_sqlite_library()
            checkpoints.treat_all_reads_as_long(engine)
        revision = revision_of(engine)
        if revision is None:
            raise CannotOpenError(f"{name_of(engine)} is empty; give the --db that the server has")
        if revision != migrations.head() and not any_revision:
            raise CannotOpenError(f"{name_of(engine)} is not up to date; run `duelhall db upgrade`")
        yield engine


@contextmanager
def explain_errors(engine: Engine) -> Iterator[None]:
    """Turn the database's errors into a `CannotOpenError` of one line that names it."""
    try:
        yield
    except (SQLAlchemyError, PermissionError, engine.dialect.loaded_dbapi.Error) as error:
        cause = cause_of(error)
        if "password authentication failed" in cause:
            cause += " (in a URL, write a password's % as %25)"
        raise CannotOpenError(f"cannot use the database {name_of(engine)}: {cause}") from None


def revision_of(engine: Engine) -> str | None:
    """Return the schema's revision, or None for an empty database.

    Raises `CannotOpenError` for a database of another program or of a newer Duelhall.
    """
    with engine.connect() as db:
        revision = migrations.current(db)
        if revision is None and set(inspect(db).get_table_names()) - {"alembic_version"}:
            raise CannotOpenError(
                f"{name_of(engine)} holds another program's tables; give another --db"
            )
    if revision is not None and not migrations.knows(revision):
        raise CannotOpenError(
            f"{name_of(engine)} was written by a newer Duelhall (revision {revision}); "
            "upgrade Duelhall to open it"
        )
    return revision


def upgrade(engine: Engine) -> None:
    """Create or upgrade the tables, if they are not up to date."""
    if revision_of(engine) != migrations.head():
        migrations.upgrade(for_writing(engine))


def _prepare(engine: Engine) -> None:
    """Upgrade a database that no server is using and, if it is a copy, make it safe to serve."""
    with engine.connect() as db:
        origin = origins.origin_of(db)
    if not origin.is_current:
        check_intact(engine)
    upgrade(engine)
    if origin is Origin.ORIGINAL:
        return
    with for_writing(engine).begin() as db:
        changes = reconciliation.reconcile(db, origin, reconciliation.LatestState())
        origins.mark_original(db)
    origins.write_origin_file(engine)
    if changes:
        parts = (name_of(engine), _ORIGIN_DESCRIPTIONS[origin], " ".join(changes))
        log.warning("%s %s. %s", *parts, extra={"event": "copy_opened"})


def _check_writable(engine: Engine) -> None:
    """Write to the database, so that a read-only one fails here and not at the first move."""
    with for_writing(engine).begin() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
