"""Backs up, restores and moves a database. A backup of either kind is a SQLite file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    URL,
    Connection,
    Engine,
    Integer,
    MetaData,
    Table,
    Text,
    cast,
    column,
    func,
    insert,
    select,
    table,
)
from sqlalchemy.schema import AddConstraint, DropConstraint

import duelhall_migrations as migrations
from duelhall_server.storage.engine import (
    for_writing,
    is_sqlite,
    make_engine,
    read_url,
    sqlite_file,
)
from duelhall_server.storage.errors import CannotOpen
from duelhall_server.storage.opening import explained, name_of, open_alone

_ROWS_AT_ONCE = 5000


def url_of(file: Path) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()


def back_up(source: Engine, file: Path) -> None:
    """The database as it was at one moment. A server can go on using it."""
    if file.exists():
        raise CannotOpen(f"{file} exists, and a backup replaces nothing; give another name")
    draft = file.with_name(f"{file.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
    except OSError as problem:
        raise CannotOpen(f"cannot write {file}: {problem.strerror}") from None
    target = make_engine(read_url(url_of(draft)))
    try:
        with explained(target):
            if is_sqlite(source):
                with source.connect() as db:  # Through the driver, as it allows no transaction.
                    db.connection.cursor().execute("VACUUM INTO ?", (str(draft),))
            else:
                with migrations.rebuilding(for_writing(target)) as db:
                    _fill(db, source)
        draft.rename(file)
    finally:
        target.dispose()
        draft.unlink(missing_ok=True)


def copy(source: Engine, url: str, *, replace: bool) -> dict[str, int]:
    """All or nothing, and upgraded on the way. Returns each table's number of rows."""
    file = sqlite_file(read_url(url))
    if read_url(url) == source.url or (file and file == sqlite_file(source.url)):
        raise CannotOpen(f"{name_of(source)} cannot be copied onto itself")
    with (
        open_alone(url) as target,
        explained(target),
        migrations.rebuilding(for_writing(target)) as db,
    ):
        old = _tables(db)
        if (
            not replace
            and "accounts" in old.tables
            and db.scalar(select(old.tables["accounts"].c.id).limit(1))
        ):
            remedy = "give another, or --replace to lose all that it holds"
            raise CannotOpen(f"{name_of(target)} is in use already; {remedy}")
        old.drop_all(db)
        counts = _fill(db, source)
        migrations.upgrade_within(db)
        if not is_sqlite(db):
            db.exec_driver_sql("ANALYZE")
        return counts


def _tables(db: Connection) -> MetaData:
    """Read from the database itself, which may be of any revision."""
    found = MetaData()
    found.reflect(db)
    return found


def _fill(db: Connection, source: Engine) -> dict[str, int]:
    with source.connect() as origin:
        with explained(source):
            revision, tables = migrations.current(origin), _tables(origin)
        assert revision
        migrations.upgrade_within(db, revision)
        return {
            each.name: _write(db, each, _read(origin, tables.tables[each.name]))
            for each in _tables(db).sorted_tables
            if each.name != "alembic_version"
        }


def _read(origin: Connection, rows: Table) -> Iterator[Sequence[Any]]:
    # JSON travels as its text, which keeps SQL's null apart from JSON's.
    columns = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in rows.c]
    # An owner comes before their bots.
    query = select(*columns).order_by(*rows.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    with explained(origin.engine):
        yield from origin.execute(query).mappings().partitions()


def _write(db: Connection, into: Table, lots: Iterator[Sequence[Any]]) -> int:
    if is_sqlite(db):
        columns = [column(c.name, Text() if isinstance(c.type, JSON) else c.type) for c in into.c]
        for lot in lots:
            db.execute(insert(table(into.name, *columns)), lot)
    else:
        names = into.c.keys()
        listed = ", ".join(f'"{name}"' for name in names)
        cursor: Any = db.connection.cursor()
        with (
            _unindexed(db, into),
            cursor.copy(f'COPY "{into.name}" ({listed}) FROM STDIN') as stream,
        ):
            for row in (row for lot in lots for row in lot):
                stream.write_row([row[name] for name in names])
        if "id" in into.c and isinstance(into.c.id.type, Integer):
            counter = func.pg_get_serial_sequence(into.name, "id")
            db.execute(select(func.setval(counter, func.max(into.c.id))))
    return db.scalars(select(func.count()).select_from(into)).one()


@contextmanager
def _unindexed(db: Connection, rows: Table) -> Iterator[None]:
    """PostgreSQL builds an index, and checks a key, far faster at once than row by row."""
    for key in rows.foreign_key_constraints:
        db.execute(DropConstraint(key))
    for index in rows.indexes:
        index.drop(db)
    yield
    for index in rows.indexes:
        index.create(db)
    for key in rows.foreign_key_constraints:
        db.execute(AddConstraint(key))
