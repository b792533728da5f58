"""Runs one SQL statement for many rows, with little work in Python.

`executemany` is slower: for each row it releases the GIL, and waits to get it back from the event
loop. SQLite is given the rows as a list of `VALUES`, and PostgreSQL as one JSON parameter.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Any, TypeAlias

from pydantic_core import to_json
from sqlalchemy import Connection, CursorResult

from duelhall_server.db.engine import is_sqlite
from duelhall_server.db.sqlite.driver import MAX_PARAMETERS, execute

BulkRow: TypeAlias = tuple[str | float | None, ...]
"""The fields of a row. JSON goes through `json_field`, and a time through `time_field`."""

# The filter passes every row, but makes the planner expect just one. It then looks up what each
# row refers to, where it would otherwise read all of a table that was small when it made the plan.
_POSTGRESQL_ROWS = """(
    SELECT value FROM jsonb_array_elements(%s::jsonb) WHERE jsonb_typeof(value) = 'array' OFFSET 0
) AS new"""


class BulkStatement:
    """A statement over many rows, for both SQLite and PostgreSQL. It needs an open transaction."""

    def __init__(self, statement: str, **types: str) -> None:
        """Prepare `statement`. `types` gives the SQL type of each of a row's fields, in order.

        In the statement, `{rows}` is the table of rows and `{name}` one of their fields.
        `{for_share}` locks the rows that are read, which SQLite's single writer does not need.
        Write `+` before a column whose index must not be used to find the rows.
        """
        self._postgresql = statement.format(
            rows=_POSTGRESQL_ROWS,
            for_share="FOR SHARE",
            **{name: f"(new.value ->> {at})::{types[name]}" for at, name in enumerate(types)},
        )
        self._sqlite = statement.format(
            rows="(SELECT * FROM (VALUES {values}) LIMIT ?) AS new",
            for_share="",
            **{name: f"new.column{at}" for at, name in enumerate(types, 1)},
        )
        self._sqlite_by_size: dict[int, str] = {}
        self._width = len(types)
        rows_that_fit = (MAX_PARAMETERS - 1) // self._width
        self._max_rows = 1 << (rows_that_fit.bit_length() - 1)  # So that padded rows fit too.

    def run(self, db: Connection, rows: Sequence[BulkRow]) -> int:
        """Run the statement, and return how many rows it changed."""
        if is_sqlite(db):
            return sum([execute(db, *call)[0] for call in self._sqlite_calls(rows)])
        return self._run_on_postgresql(db, rows).rowcount if rows else 0

    def fetch(self, db: Connection, rows: Sequence[BulkRow]) -> Sequence[Sequence[Any]]:
        """Run a query, and return what it selects. Cast JSON and times to text in it."""
        if is_sqlite(db):
            return [found for call in self._sqlite_calls(rows) for found in execute(db, *call)[1]]
        return self._run_on_postgresql(db, rows).all()

    def _run_on_postgresql(self, db: Connection, rows: Sequence[BulkRow]) -> CursorResult[Any]:
        return db.exec_driver_sql(self._postgresql, (to_json(rows).decode(),))

    def _sqlite_calls(self, rows: Sequence[BulkRow]) -> Iterator[tuple[str, list[object]]]:
        """Yield the statement and its parameters: once, unless there are too many for that."""
        for start in range(0, len(rows), self._max_rows):
            part = rows[start : start + self._max_rows]
            # Pad to a power of two, so that a few prepared statements serve any number of rows.
            size = 1 << (len(part) - 1).bit_length()
            padding = [0] * ((size - len(part)) * self._width)
            if size not in self._sqlite_by_size:
                values = ", ".join([f"({', '.join('?' * self._width)})"] * size)
                self._sqlite_by_size[size] = self._sqlite.format(values=values)
            yield self._sqlite_by_size[size], [*chain.from_iterable(part), *padding, len(part)]


def json_field(value: object) -> str | None:
    """Return a value as a field for a JSON column. None stays null."""
    return None if value is None else to_json(value).decode()


def time_field(moment: datetime) -> str:
    """Return a time as a field for a `UtcTime` column, in the form in which SQLite keeps those."""
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")


def parse_time_field(text: str) -> datetime:
    """Return the time in a `UtcTime` column that a query has cast to text."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)
