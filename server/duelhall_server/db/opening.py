"""Opens a database, or says in one line why not and leaves it as it was."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Engine, inspect
from sqlalchemy.exc import SQLAlchemyError

import duelhall_migrations as migrations
from duelhall_server.core.private_files import create_private
from duelhall_server.db import checkpoints, origins, restoring
from duelhall_server.db.engine import for_writing, is_sqlite, make_engine
from duelhall_server.db.errors import CannotOpenError, InUseError, cause_of
from duelhall_server.db.locks import lock_alone, lock_database, one_at_a_time
from duelhall_server.db.origins import Origin
from duelhall_server.db.requirements import check_postgresql_encoding, check_sqlite_library
from duelhall_server.db.urls import name_of, read_url, sqlite_file

log = logging.getLogger(__name__)

_ORIGINS_IN_WORDS = {
    Origin.BACKUP: "is a backup",
    Origin.COPY: "was last served somewhere else",
    Origin.SUPERSEDED: "has been copied into another database",
}


@contextmanager
def open_to_serve(text: str) -> Iterator[Engine]:
    """For a lone server. Creates or upgrades the database, and keeps other servers off it."""
    with open_alone(text) as engine, ExitStack() as stack:
        with explain_errors(engine):
            _prepare(engine)
            file = sqlite_file(engine.url)
            if file and sys.platform == "win32":
                # There the log takes its folder's readers, unless it exists before SQLite opens it.
                engine.dispose()
                create_private(file.with_name(f"{file.name}-wal"))
            _try_writing(engine)
        if file:
            stack.enter_context(checkpoints.checkpointing(file, numbered=True))
        yield engine


@contextmanager
def open_to_share(text: str) -> Iterator[Engine]:
    """For a node. Of several that start together one migrates, and the others wait for it."""
    with engine_for(text) as engine, ExitStack() as stack:
        if is_sqlite(engine):
            raise CannotOpenError(
                "servers that share --nats need PostgreSQL; give --db postgresql://..."
            )
        with explain_errors(engine), one_at_a_time(engine):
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
            _try_writing(engine)
        yield engine


@contextmanager
def open_alone(text: str) -> Iterator[Engine]:
    """Opens an empty database or one of ours as it is, and keeps every server off it."""
    with engine_for(text) as engine, ExitStack() as stack:
        with explain_errors(engine):
            if is_sqlite(engine):
                check_sqlite_library()
            else:
                check_postgresql_encoding(engine)
            stack.enter_context(lock_alone(engine))
            if (file := sqlite_file(engine.url)) and checkpoints.is_older_than_its_log(file):
                raise CannotOpenError(
                    f"{file} is older than the log {file.name}-wal, which would damage it; "
                    "move that log away to use this file, or put the newer file back"
                )
            revision_of(engine)
            if is_sqlite(engine):
                run_outside_transaction(engine, "PRAGMA journal_mode = WAL")
        yield engine


@contextmanager
def open_existing(text: str, *, any_revision: bool = False) -> Iterator[Engine]:
    """For commands that work beside a server. It creates nothing and upgrades nothing.

    With `any_revision` it is for copying, which any SQLite can do.
    """
    with engine_for(text) as engine, explain_errors(engine):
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
def engine_for(text: str) -> Iterator[Engine]:
    """An engine that has not connected yet, and is disposed of after the block."""
    engine = make_engine(read_url(text))
    try:
        yield engine
    finally:
        engine.dispose()


@contextmanager
def explain_errors(engine: Engine) -> Iterator[None]:
    """Turns the database's errors into one line that names it."""
    try:
        yield
    except (SQLAlchemyError, PermissionError, engine.dialect.loaded_dbapi.Error) as problem:
        cause = cause_of(problem)
        if "password authentication failed" in cause:
            cause += " (in a URL, write a password's % as %25)"
        raise CannotOpenError(f"cannot use the database {name_of(engine)}: {cause}") from None


def revision_of(engine: Engine) -> str | None:
    """None for an empty database. Refuses another program's, and a newer Duelhall's."""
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
    """Creates or upgrades the tables, if they are not up to date."""
    if revision_of(engine) != migrations.head():
        migrations.upgrade(for_writing(engine))


def check_intact(engine: Engine) -> None:
    """Refuses a damaged SQLite file, such as one that was copied while it was being written."""
    if is_sqlite(engine):
        with engine.connect() as db:
            verdict = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if verdict != "ok":
            raise CannotOpenError(
                f"{name_of(engine)} is damaged, perhaps by being copied while it was written "
                f"({verdict.splitlines()[-1]}); `duelhall db backup` makes a copy that is whole"
            )


def run_outside_transaction(engine: Engine, statement: str, *parameters: str) -> None:
    """Runs one of SQLite's statements that no transaction allows."""
    with engine.connect() as db:
        db.connection.cursor().execute(statement, parameters).fetchall()


def _prepare(engine: Engine) -> None:
    """Upgrades a database that no server is using and, if it is a copy, makes it safe to serve."""
    with engine.connect() as db:
        origin = origins.origin_of(db)
    if not origin.is_current:
        check_intact(engine)
    upgrade(engine)
    if origin is Origin.ORIGINAL:
        return
    with for_writing(engine).begin() as db:
        changes = restoring.make_safe(db, origin, restoring.Latest())
        origins.mark_original(db)
    origins.note_original(engine)
    if changes:
        said = (name_of(engine), _ORIGINS_IN_WORDS[origin], " ".join(changes))
        log.warning("%s %s. %s", *said, extra={"event": "copy_opened"})


def _try_writing(engine: Engine) -> None:
    with for_writing(engine).begin() as db:  # Fail now, not at the first move.
        db.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
