"""The advisory locks by which servers and commands share a PostgreSQL database, or keep off it.

PostgreSQL releases a connection's locks when that connection ends, however that happens.
"""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from sqlalchemy import Connection, Engine, func, select, text
from sqlalchemy.exc import SQLAlchemyError

from duelhall_server.db.errors import InUseError
from duelhall_server.db.urls import name_of

log = logging.getLogger(__name__)

# A lock's key is two numbers. The first is "duel" in ASCII, or one of the next two numbers.
_DUEL = 0x6475656C
_IN_USE_LOCK, WRITE_LOCK, _OPENING_LOCK = (_DUEL, 1), (_DUEL, 2), (_DUEL, 3)
WRITER_LOCKS, _PROBE_LOCKS = _DUEL + 1, _DUEL + 2

_RELOCK_INTERVAL_S = 2


@contextmanager
def lock_database(engine: Engine, *, shared: bool = False) -> Iterator[None]:
    """Lock the database against other servers, or raise `InUseError`.

    A lone server holds the lock alone, and the nodes of a cluster hold it `shared`.
    """
    try_lock = func.pg_try_advisory_lock_shared if shared else func.pg_try_advisory_lock
    acquire, released = select(try_lock(*_IN_USE_LOCK)), Event()
    in_use = (
        f"another server is using {name_of(engine)}; stop it, or give another --db "
        "(servers can share it if all have one --nats)"
    )

    def keep_locked(db: Connection) -> None:
        # A restart of the database forgets the lock, so it is taken again at intervals.
        while not released.wait(_RELOCK_INTERVAL_S):
            try:
                db = _connect(engine) if db.closed else db
                if not db.scalar(acquire):
                    log.error("%s", in_use)
            except SQLAlchemyError:
                db.close()
        if not db.closed:
            # A closed connection keeps its locks a moment longer, and the next to ask may be us.
            with suppress(SQLAlchemyError):
                db.execute(select(func.pg_advisory_unlock_all()))
            db.invalidate()

    db = _connect(engine)
    if not db.scalar(acquire):
        db.invalidate()
        raise InUseError(in_use)
    thread = Thread(target=keep_locked, args=[db], name="lock", daemon=True)
    thread.start()
    try:
        yield
    finally:
        released.set()
        thread.join(_RELOCK_INTERVAL_S)


@contextmanager
def lock_opening(engine: Engine) -> Iterator[None]:
    """Wait until no other node is opening the database, and make the others wait meanwhile."""
    db = _connect(engine)
    try:
        db.exec_driver_sql("SET lock_timeout = 0")  # A migration may take long.
        db.execute(select(func.pg_advisory_lock(*_OPENING_LOCK)))
        yield
    finally:
        db.invalidate()


def terminate_writer(db: Connection, writer: int) -> None:
    """End the connection that holds that writer's lock, and wait until it is gone."""
    holder = "FROM pg_locks WHERE locktype = 'advisory' AND classid = :kind AND objid = :writer"
    lock = {"kind": WRITER_LOCKS, "writer": writer}
    db.execute(text(f"SELECT pg_terminate_backend(pid, 5000) {holder}"), lock)


def share_locks(one: Engine, other: Engine) -> bool:
    """Whether a lock taken through one engine blocks the other, as it does in one database."""
    acquire = select(func.pg_try_advisory_xact_lock(_PROBE_LOCKS, secrets.randbits(31)))
    with one.connect() as first, other.connect() as second:
        return bool(first.scalar(acquire) and not second.scalar(acquire))


def _connect(engine: Engine) -> Connection:
    """Return a connection to hold a lock. Invalidate it afterwards, or the pool keeps the lock."""
    return engine.execution_options(isolation_level="AUTOCOMMIT").connect()
