"""Tells a database from a copy of it, which is out of date if the original stayed in use.

A database records where it is served. One that is opened anywhere else is a copy.
"""

import secrets
from enum import Enum

from sqlalchemy import Connection, Engine, delete, func, insert, inspect, select

from duelhall_server.db.schema import policies
from duelhall_server.db.sqlite.checkpoints import OriginNote, read_note, write_note
from duelhall_server.db.urls import sqlite_file

_POLICY_NAME = "origin"


class Origin(Enum):
    """Where a database came from, which decides how far its contents can be trusted."""

    ORIGINAL = "original"
    """It is where it was last served, and is as it was left."""

    UNRECORDED = "unrecorded"
    """It is new, or of release 0.1.0, and counts as an original."""

    BACKUP = "backup"
    """`db backup` made it, or it is an older file that was put in its original's place."""

    COPY = "copy"
    """It was copied or moved by hand, or loaded from a PostgreSQL dump."""

    SUPERSEDED = "superseded"
    """`db copy` has handed its running matches to another database."""

    @property
    def is_current(self) -> bool:
        """Whether no other database can hold a later state of this data."""
        return self in (Origin.ORIGINAL, Origin.UNRECORDED)


def origin_of(db: Connection) -> Origin:
    """Return the origin of a database, whatever its revision."""
    recorded = _recorded(db)
    if recorded in (Origin.BACKUP.value, Origin.SUPERSEDED.value):
        return Origin(recorded)
    if file := sqlite_file(db.engine.url):
        note = read_note(file)
        location = str(note.database_id) if note.database_id else None
        checkpoint = db.exec_driver_sql("PRAGMA user_version").scalar_one()
        if recorded and recorded == location and checkpoint < note.checkpoint:
            return Origin.BACKUP
    else:
        location = recorded and _postgresql_location(db)
    if recorded != location:
        return Origin.COPY
    return Origin.ORIGINAL if recorded else Origin.UNRECORDED


def mark(db: Connection, origin: Origin) -> None:
    """Mark a database as a backup, or as superseded."""
    _record(db, origin.value)


def mark_original(db: Connection) -> None:
    """Record that the database is served here. After the commit, call `write_origin_file`."""
    random_id = str(1 + secrets.randbelow(2**31 - 1))
    _record(db, random_id if sqlite_file(db.engine.url) else _postgresql_location(db))


def write_origin_file(engine: Engine) -> None:
    """Write a SQLite database's id to its origin file, which a copy of it leaves behind."""
    if file := sqlite_file(engine.url):
        with engine.connect() as db:
            note = OriginNote(int(_recorded(db) or 0), checkpoint=0)  # No older file has this id.
        write_note(file, note)


def _recorded(db: Connection) -> str | None:
    if not inspect(db).has_table(policies.name):
        return None
    value: str | None = db.scalar(select(policies.c.value).filter_by(name=_POLICY_NAME))
    return value


def _record(db: Connection, value: str) -> None:
    if inspect(db).has_table(policies.name):
        db.execute(delete(policies).filter_by(name=_POLICY_NAME))
        db.execute(insert(policies).values(name=_POLICY_NAME, value=value))


def _postgresql_location(db: Connection) -> str:
    """Return ids that change when a dump is loaded anywhere, even into its own database."""
    own = "FROM pg_database WHERE datname = current_database()"
    ids = [*db.exec_driver_sql(f"SELECT oid, 'policies'::regclass::oid {own}").one()]
    # A hosted PostgreSQL may keep this from its users.
    if db.scalar(select(func.has_function_privilege("pg_control_system()", "execute"))):
        ids += db.exec_driver_sql("SELECT system_identifier FROM pg_control_system()").one()
    return "/".join(map(str, ids))
