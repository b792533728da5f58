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

_BATCH_SIZE = 5000
_BATCH_SIZE_OF_LARGE_ROWS = 50
_TABLES_WITH_LARGE_ROWS = ("bot_versions", "match_logs", "package_chunks", "reviews")


def reflect_tables(db: Connection) -> MetaData:
    """Return the tables as the database itself describes them, whatever its revision."""
    found = MetaData()
    found.reflect(db)
    return found


def copy_rows(db: Connection, source: Engine) -> dict[str, int]:
    """Give an empty database the source's revision and rows. Return each table's row count."""
    with source.connect() as source_db:
        with explain_errors(source):
            revision, tables = migrations.current(source_db), reflect_tables(source_db)
        assert revision
        migrations.upgrade_within(db, revision)
        return {
            target.name: _write(db, target, _read(source_db, tables.tables[target.name]))
            for target in reflect_tables(db).sorted_tables
            if target.name != "alembic_version"
        }


def _read(source_db: Connection, source: Table) -> Iterator[Sequence[Any]]:
    # JSON travels as its text, which keeps SQL's null apart from JSON's.
    columns = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in source.c]
    # In key order, an owner's row comes before those of the bots that refer to it.
    query = select(*columns).order_by(*source.primary_key)
    size = _BATCH_SIZE_OF_LARGE_ROWS if source.name in _TABLES_WITH_LARGE_ROWS else _BATCH_SIZE
    with explain_errors(source_db.engine):
        yield from (
            source_db.execute(query.execution_options(yield_per=size)).mappings().partitions()
        )


def _write(db: Connection, target: Table, batches: Iterator[Sequence[Any]]) -> int:
    if is_sqlite(db):
        columns = [column(c.name, Text() if isinstance(c.type, JSON) else c.type) for c in target.c]
        for batch in batches:
            db.execute(insert(table(target.name, *columns)), batch)
    else:
        names = target.c.keys()
        listed = ", ".join(f'"{name}"' for name in names)
        cursor: Any = db.connection.cursor()
        with (
            _without_indexes(db, target),
            cursor.copy(f'COPY "{target.name}" ({listed}) FROM STDIN') as stream,
        ):
            for row in (row for batch in batches for row in batch):
                stream.write_row([row[name] for name in names])
        if "id" in target.c and isinstance(target.c.id.type, Integer):
            sequence = func.pg_get_serial_sequence(target.name, "id")
            db.execute(select(func.setval(sequence, func.max(target.c.id))))
    return db.scalars(select(func.count()).select_from(target)).one()


@contextmanager
def _without_indexes(db: Connection, target: Table) -> Iterator[None]:
    """Drop a table's indexes and foreign keys during the block, and rebuild them afterwards.

    PostgreSQL builds an index, and checks a key, far faster all at once than row by row.
    """
    for key in target.foreign_key_constraints:
        db.execute(DropConstraint(key))
    for index in target.indexes:
        index.drop(db)
    yield
    for index in target.indexes:
        index.create(db)
    for key in target.foreign_key_constraints:
        db.execute(AddConstraint(key))
