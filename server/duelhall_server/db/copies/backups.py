"""Backs up, restores and moves a database. A backup is a SQLite file, even of PostgreSQL."""

import sqlite3
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection, Engine, MetaData, select

import duelhall_migrations as migrations
from duelhall_server.core.private_files import create_private
from duelhall_server.db.copies import origins, reconciliation
from duelhall_server.db.copies.origins import Origin
from duelhall_server.db.copies.rows import copy_rows, reflect_tables
from duelhall_server.db.engine import engine_for, for_writing, is_sqlite, lock_exclusively
from duelhall_server.db.errors import CannotOpenError, InUseError
from duelhall_server.db.opening import explain_errors, open_exclusively
from duelhall_server.db.postgresql.locks import share_locks
from duelhall_server.db.sqlite import checkpoints
from duelhall_server.db.sqlite.files import check_intact, run_outside_transaction
from duelhall_server.db.urls import name_of, sqlite_file


class CopyReport(NamedTuple):
    """What a restore or a copy did."""

    rows: dict[str, int]
    """How many rows of each table were copied."""

    changes: list[str]
    """Sentences on what was then changed, to make the copy safe to serve."""


def sqlite_url(file: Path) -> str:
    """Return the URL of a SQLite file."""
    return URL.create("sqlite", database=str(file)).render_as_string()


def back_up(source: Engine, file: Path) -> None:
    """Save the database to a new file, as it is at one moment. A server can go on using it."""
    if file.exists():
        raise CannotOpenError(f"{file} exists, and a backup replaces nothing; give another name")
    draft = file.with_name(f"{file.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        create_private(draft)
    except OSError as error:
        raise CannotOpenError(f"cannot write {file}: {error.strerror}") from None
    try:
        with engine_for(sqlite_url(draft)) as target, explain_errors(target):
            if is_sqlite(source):
                with checkpoints.long_read(source):
                    run_outside_transaction(source, "VACUUM INTO ?", str(draft))
            with migrations.rebuilding(for_writing(target)) as db:
                if not is_sqlite(source):
                    copy_rows(db, source)
                origins.mark(db, Origin.BACKUP)
        draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)


def restore(backup: Engine, url: str, *, replace: bool, keep_access: bool = False) -> CopyReport:
    """Fill the database at `url` from a backup, all or nothing, and upgrade it."""
    _check_distinct(backup, url)
    return _transfer(backup, Origin.BACKUP, url, replace=replace, keep_access=keep_access)


def copy(source: Engine, url: str, *, replace: bool) -> CopyReport:
    """Move a stopped server's data to `url`, all or nothing. Running matches move with it."""
    _check_distinct(source, url)
    with ExitStack() as stack:
        with explain_errors(source):
            with source.connect() as db:
                origin = origins.origin_of(db)
            try:
                if origin is not Origin.BACKUP:  # A backup may be on a read-only disk.
                    stack.enter_context(lock_exclusively(source))
            except InUseError:
                raise InUseError(
                    f"a server is using {name_of(source)}, and its later moves would stay behind; "
                    "stop it first, or use `duelhall db backup`"
                ) from None
        return _transfer(source, origin, url, replace=replace)


def _check_distinct(source: Engine, url: str) -> None:
    """Refuse a target that is the source itself, however the two URLs are spelt."""
    with engine_for(url) as target, explain_errors(target):
        file, target_file = sqlite_file(source.url), sqlite_file(target.url)
        if file and target_file:
            is_same = target_file.exists() and target_file.samefile(file)
        else:
            is_same = not (file or target_file) and share_locks(source, target)
        if is_same:
            raise CannotOpenError(f"{name_of(source)} cannot be copied onto itself")


def _transfer(
    source: Engine, origin: Origin, url: str, *, replace: bool, keep_access: bool = False
) -> CopyReport:
    """Replace the contents of the database at `url` with the source's, in one transaction."""
    with open_exclusively(url) as target, explain_errors(target):
        with migrations.rebuilding(for_writing(target)) as db:
            old_tables = reflect_tables(db)
            if not replace and _has_accounts(db, old_tables):
                remedy = "give another, or --replace to lose all that it holds"
                raise CannotOpenError(f"{name_of(target)} is in use already; {remedy}")
            latest = reconciliation.LatestState()
            if not origin.is_current:
                with explain_errors(source):
                    check_intact(source)
                if "roster" in old_tables.tables and origins.origin_of(db).is_current:
                    latest = reconciliation.read_latest(db)
            old_tables.drop_all(db)
            rows = copy_rows(db, source)
            migrations.upgrade_within(db)
            changes = reconciliation.reconcile(db, origin, latest, keep_access=keep_access)
            origins.mark_original(db)
            if not is_sqlite(db):
                db.exec_driver_sql("ANALYZE")
        origins.write_origin_file(target)
        # After the target's commit, or a copy that fails would cost the source its matches.
        if origin.is_current:
            with explain_errors(source), for_writing(source).begin() as source_db:
                origins.mark(source_db, Origin.SUPERSEDED)
            with target.connect() as db:
                changes += reconciliation.describe_handover(db)
        if is_sqlite(target) and old_tables.tables:
            try:  # Give back the space of what was replaced. The data is whole even if this fails.
                run_outside_transaction(target, "VACUUM")
            except sqlite3.Error as error:
                changes.append(f"The file could not be shrunk: {error}.")
    return CopyReport(rows, changes)


def _has_accounts(db: Connection, found: MetaData) -> bool:
    accounts = found.tables.get("accounts")
    return accounts is not None and db.scalar(select(accounts.c.id).limit(1)) is not None
