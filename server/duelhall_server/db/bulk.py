"""Passes many rows to one SQL statement as a single JSON parameter.

`executemany` is slower: for each row it releases the GIL, and waits to get it back from the event
loop.
"""

from collections.abc import Sequence

from pydantic_core import to_json
from sqlalchemy import Connection

from duelhall_server.db.engine import is_sqlite


class BulkStatement:
    """A statement over many rows, for both SQLite and PostgreSQL."""

    def __init__(self, statement: str, **types: str) -> None:
        """Prepare `statement`. `types` gives the SQL type of each of a row's fields, in order.

        In the statement, `{rows}` is the table of rows and `{name}` one of their fields.
        `{for_share}` locks the rows that are read, which SQLite's single writer does not need.
        """
        self._sqlite = statement.format(
            rows="json_each(?) AS new",
            for_share="",
            **{name: f"json_extract(new.value, '$[{at}]')" for at, name in enumerate(types)},
        )
        self._postgresql = statement.format(
            rows="jsonb_array_elements(%s::jsonb) AS new",
            for_share="FOR SHARE",
            **{name: f"(new.value ->> {at})::{types[name]}" for at, name in enumerate(types)},
        )

    def run(self, db: Connection, rows: Sequence[tuple[str | int | None, ...]]) -> int:
        """Run the statement, and return how many rows it changed."""
        statement = self._sqlite if is_sqlite(db) else self._postgresql
        return db.exec_driver_sql(statement, (to_json(rows).decode(),)).rowcount
