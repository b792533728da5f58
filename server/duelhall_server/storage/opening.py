"""Opens a database, or says in one line why not and leaves it as it was."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, func, inspect, select
from sqlalchemy.exc import SQLAlchemyError

import duelhall_migrations as migrations
from duelhall_server.storage.engine import (
    IN_USE,
    LOCKS,
    OPENING,
    drop,
    for_writing,
    make_engine,
    read_url,
    sqlite_file,
)
from duelhall_server.storage.errors import CannotOpen, cause_of

log = logging.getLogger(__name__)

_RELOCK_SECONDS = 2


@contextmanager
def open_to_serve(text: str) -> Iterator[Engine]:
    """Creates or upgrades the database, and keeps other servers off it."""
    with open_alone(text) as engine:
        with explained(engine):
            if revision_of(engine) != migrations.head():
                migrations.upgrade(for_writing(engine))
            _try_writing(engine)
        yield engine


@contextmanager
def open_to_share(text: str) -> Iterator[Engine]:
    """For a node. Of several that start together one migrates, and the others wait for it."""
    url = read_url(text)
    if sqlite_file(url):
        raise CannotOpen("servers that share --nats need PostgreSQL; give --db postgresql://...")
    with ExitStack() as stack:
        engine = make_engine(url)
        stack.callback(engine.dispose)
        with explained(engine), _one_at_a_time(engine):
            if revision_of(engine) != migrations.head():
                with _lock_database(engine, _needs_upgrade):
                    migrations.upgrade(for_writing(engine))
            stack.enter_context(_lock_database(engine, _in_use, shared=True))
            _try_writing(engine)
        yield engine


def _try_writing(engine: Engine) -> None:
    with for_writing(engine).begin() as db:  # Fail now, not at the first move.
        db.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")


@contextmanager
def _one_at_a_time(engine: Engine) -> Iterator[None]:
    db = engine.execution_options(isolation_level="AUTOCOMMIT").connect()
    try:
        db.exec_driver_sql("SET lock_timeout = 0")  # A migration may take long.
        db.execute(select(func.pg_advisory_lock(LOCKS, OPENING)))
        yield
    finally:
        drop(db)


@contextmanager
def open_alone(text: str) -> Iterator[Engine]:
    """An empty database or one of ours, as it is, which no server can open meanwhile."""
    url = read_url(text)
    file = sqlite_file(url)
    with ExitStack() as stack:
        engine = make_engine(url)
        stack.callback(engine.dispose)
        with explained(engine):
            stack.enter_context(_lock_file(file) if file else _lock_database(engine, _in_use))
            revision_of(engine)
            if file:
                _use_write_ahead_log(engine)
        yield engine


@contextmanager
def open_existing(text: str, *, any_revision: bool = False) -> Iterator[Engine]:
    """For tools that work beside a server. It creates nothing and upgrades nothing."""
    url = read_url(text)
    if (file := sqlite_file(url)) and not file.exists():
        raise CannotOpen(f"there is no database at {file}; give the --db that the server has")
    engine = make_engine(url)
    try:
        with explained(engine):
            revision = revision_of(engine)
            if revision is None:
                raise CannotOpen(f"{name_of(engine)} is empty; give the --db that the server has")
            if revision != migrations.head() and not any_revision:
                raise CannotOpen(f"{name_of(engine)} is not up to date; run `duelhall db upgrade`")
            yield engine
    finally:
        engine.dispose()


def name_of(engine: Engine) -> str:
    # A password can be in the query too.
    return str(sqlite_file(engine.url) or engine.url.set(query={}).render_as_string())


@contextmanager
def explained(engine: Engine) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, PermissionError, engine.dialect.loaded_dbapi.Error) as problem:
        raise CannotOpen(
            f"cannot use the database {name_of(engine)}: {cause_of(problem)}"
        ) from None


@contextmanager
def _lock_database(
    engine: Engine, refusal: Callable[[str], CannotOpen], *, shared: bool = False
) -> Iterator[None]:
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
        raise refusal(name_of(engine))
    keeper = Thread(target=keep, args=[db], name="lock", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        released.set()
        keeper.join(_RELOCK_SECONDS)


def _in_use(name: object) -> CannotOpen:
    sharing = "" if isinstance(name, Path) else " (servers can share it if all have one --nats)"
    return CannotOpen(f"another server is using {name}; stop it, or give another --db{sharing}")


def _needs_upgrade(name: str) -> CannotOpen:
    return CannotOpen(f"this version must upgrade {name}; stop the servers that are using it")


@contextmanager
def _lock_file(file: Path) -> Iterator[None]:
    if not file.parent.is_dir():
        raise CannotOpen(f"cannot use the database {file}: there is no folder {file.parent}")
    if file.is_dir():
        raise CannotOpen(f"cannot use the database {file}: it is a folder")
    for path in (file.parent, file):
        if path.exists() and not os.access(path, os.W_OK):
            raise CannotOpen(f"cannot use the database {file}: no permission to write to {path}")
    # The system releases this lock however the process ends, kill -9 included.
    lock = FileLock(f"{file}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise _in_use(file) from None
    except OSError as problem:
        raise CannotOpen(f"cannot use the database {file}: {problem.strerror}") from None
    try:
        if not file.exists():
            # Running matches' seeds are in here, and whoever reads one sees every card.
            file.touch(mode=0o600)
        yield
    finally:
        lock.release()


def revision_of(engine: Engine) -> str | None:
    with engine.connect() as db:
        revision = migrations.current(db)
        if revision is None and set(inspect(db).get_table_names()) - {"alembic_version"}:
            raise CannotOpen(f"{name_of(engine)} holds another program's tables; give another --db")
    if revision is not None and not migrations.knows(revision):
        raise CannotOpen(
            f"{name_of(engine)} was written by a newer Duelhall (revision {revision}); "
            "upgrade Duelhall to open it"
        )
    return revision


def _use_write_ahead_log(engine: Engine) -> None:
    # Through the driver, as the mode cannot change inside a transaction.
    with engine.connect() as db:
        db.connection.cursor().execute("PRAGMA journal_mode = WAL").fetchall()
