"""Backs up, restores and moves a database. A backup of either kind is a SQLite file."""

import sqlite3
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection, Engine, MetaData, select

import duelhall_migrations as migrations
from duelhall_server.core.private_files import create_private
from duelhall_server.db import checkpoints, origins, restoring
from duelhall_server.db.engine import for_writing, is_sqlite
from duelhall_server.db.errors import CannotOpenError, InUseError
from duelhall_server.db.locks import is_same_database, lock_alone
from duelhall_server.db.opening import (
    check_intact,
    engine_for,
    explain_errors,
    open_alone,
    run_outside_transaction,
)
from duelhall_server.db.origins import Origin
from duelhall_server.db.row_copying import fill, tables_of
from duelhall_server.db.urls import name_of


class Copied(NamedTuple):
    rows: dict[str, int]
    """How many of each table were copied."""

    changes: list[str]
    """Sentences on what was then changed, to make the copy safe to serve."""


def sqlite_url(file: Path) -> str:
    """The URL of a SQLite file."""
    return URL.create("sqlite", database=str(file)).render_as_string()


def back_up(source: Engine, file: Path) -> None:
    """Saves the database as it is at one moment. A server can go on using it."""
    if file.exists():
        raise CannotOpenError(f"{file} exists, and a backup replaces nothing; give another name")
    draft = file.with_name(f"{file.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        create_private(draft)
    except OSError as problem:
        raise CannotOpenError(f"cannot write {file}: {problem.strerror}") from None
    try:
        with engine_for(sqlite_url(draft)) as target, explain_errors(target):
            if is_sqlite(source):
                with checkpoints.long_read(source):
                    run_outside_transaction(source, "VACUUM INTO ?", str(draft))
            with migrations.rebuilding(for_writing(target)) as db:
                if not is_sqlite(source):
                    fill(db, source)
                origins.mark(db, Origin.BACKUP)
        draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)


def restore(backup: Engine, url: str, *, replace: bool, keep_access: bool = False) -> Copied:
    """Fills a database from a backup, all or nothing, and upgrades it on the way."""
    _check_distinct(backup, url)
    return _transfer(backup, Origin.BACKUP, url, replace=replace, keep_access=keep_access)


def copy(source: Engine, url: str, *, replace: bool) -> Copied:
    """Moves a stopped server's data, all or nothing. Its running matches belong to the target."""
    _check_distinct(source, url)
    with ExitStack() as stack:
        with explain_errors(source):
            with source.connect() as db:
                origin = origins.origin_of(db)
            try:
                if origin is not Origin.BACKUP:  # Which may be on a disk that cannot be written.
                    stack.enter_context(lock_alone(source))
            except InUseError:
                raise InUseError(
                    f"a server is using {name_of(source)}, and its later moves would stay behind; "
                    "stop it first, or use `duelhall db backup`"
                ) from None
        return _transfer(source, origin, url, replace=replace)


def _check_distinct(source: Engine, url: str) -> None:
    with engine_for(url) as target, explain_errors(target):
        if is_same_database(source, target):
            raise CannotOpenError(f"{name_of(source)} cannot be copied onto itself")


def _transfer(
    source: Engine, origin: Origin, url: str, *, replace: bool, keep_access: bool = False
) -> Copied:
    with open_alone(url) as target, explain_errors(target):
        with migrations.rebuilding(for_writing(target)) as db:
            old = tables_of(db)
            if not replace and _has_accounts(db, old):
                remedy = "give another, or --replace to lose all that it holds"
                raise CannotOpenError(f"{name_of(target)} is in use already; {remedy}")
            latest = restoring.Latest()
            if not origin.is_current:
                with explain_errors(source):
                    check_intact(source)
                if "roster" in old.tables and origins.origin_of(db).is_current:
                    latest = restoring.read_latest(db)
            old.drop_all(db)
            rows = fill(db, source)
            migrations.upgrade_within(db)
            changes = restoring.make_safe(db, origin, latest, keep_access=keep_access)
            origins.mark_original(db)
            if not is_sqlite(db):
                db.exec_driver_sql("ANALYZE")
        origins.note_original(target)
        # After the target's commit, or a copy that fails would cost the source its matches.
        if origin.is_current:
            with explain_errors(source), for_writing(source).begin() as left_behind:
                origins.mark(left_behind, Origin.SUPERSEDED)
            with target.connect() as db:
                changes += restoring.describe_handover(db)
        if is_sqlite(target) and old.tables:
            changes += _shrink(target)
    return Copied(rows, changes)


def _has_accounts(db: Connection, found: MetaData) -> bool:
    accounts = found.tables.get("accounts")
    return accounts is not None and db.scalar(select(accounts.c.id).limit(1)) is not None


def _shrink(engine: Engine) -> list[str]:
    """Gives back the space of what was replaced. The data is whole even if this fails."""
    try:
        run_outside_transaction(engine, "VACUUM")
    except sqlite3.Error as problem:
        return [f"The file could not be shrunk: {problem}."]
    return []
