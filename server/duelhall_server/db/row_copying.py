"""Copies every table's rows from one database to another, of either kind."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import (
    JSON,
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
from duelhall_server.db.engine import is_sqlite
from duelhall_server.db.opening import explain_errors

_ROWS_AT_ONCE = 5000


def tables_of(db: Connection) -> MetaData:
    """The tables as the database itself has them, since it may be of any revision."""
    found = MetaData()
    found.reflect(db)
    return found


def fill(db: Connection, source: Engine) -> dict[str, int]:
    """Gives an empty database the source's revision and rows. Returns each table's count."""
    with source.connect() as origin:
        with explain_errors(source):
            revision, tables = migrations.current(origin), tables_of(origin)
        assert revision
        migrations.upgrade_within(db, revision)
        return {
            each.name: _write(db, each, _read(origin, tables.tables[each.name]))
            for each in tables_of(db).sorted_tables
            if each.name != "alembic_version"
        }


def _read(origin: Connection, rows: Table) -> Iterator[Sequence[Any]]:
    # JSON travels as its text, which keeps SQL's null apart from JSON's.
    columns = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in rows.c]
    # An owner comes before their bots.
    query = select(*columns).order_by(*rows.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    with explain_errors(origin.engine):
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
