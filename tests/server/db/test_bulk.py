"""A bulk statement stores what SQLAlchemy would, for any number of rows."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import JSON, Column, Double, Integer, MetaData, Table, Text, select
from sqlalchemy.exc import IntegrityError

from duelhall_server.db.bulk import BulkStatement, json_field, parse_time_field, time_field
from duelhall_server.db.engine import engine_for, for_writing
from duelhall_server.db.schema import UtcTime

things = Table(
    "things",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("words", Text),
    Column("figure", Double),
    Column("document", JSON),
    Column("moment", UtcTime),
)
ADD = BulkStatement(
    "INSERT INTO things SELECT {id}, {words}, {figure}, {document}, {moment} FROM {rows}",
    id="int",
    words="text",
    figure="float",
    document="json",
    moment="timestamptz",
)
FIND = BulkStatement(
    "SELECT id, CAST(moment AS text) FROM {rows} CROSS JOIN things WHERE id = {id}", id="int"
)


@pytest.fixture
def db(db_url):
    with engine_for(db_url) as engine, for_writing(engine).begin() as connection:
        things.create(connection)
        yield connection


def test_every_row_is_stored_once_however_many_there_are(db):
    stored = 0
    for count in (0, 1, 3, 4, 7000):
        rows = [(stored + at, None, None, None, None) for at in range(count)]
        assert ADD.run(db, rows) == count
        stored += count
    found = FIND.fetch(db, [(at,) for at in range(stored + 1)])
    assert sorted(row[0] for row in found) == list(range(stored))
    with pytest.raises(IntegrityError):
        ADD.run(db, [(0, None, None, None, None)])


def test_values_come_back_exactly(db):
    rows = [
        (1, "'); -- {rows} %s ? é😀", 0.1 + 0.2, {"é": [1 / 3]}, datetime(2027, 3, 1, tzinfo=UTC)),
        (2, "007", 1500 / 7, [], datetime(2027, 3, 1, 1, 2, 3, 40, timezone(timedelta(hours=5)))),
    ]
    ADD.run(db, [(*plain, json_field(document), time_field(at)) for *plain, document, at in rows])
    for row in rows:
        assert db.execute(select(things).where(things.c.moment == row[-1])).all() == [row]
        ((_, text),) = FIND.fetch(db, [row[:1]])
        assert parse_time_field(text) == row[-1]
