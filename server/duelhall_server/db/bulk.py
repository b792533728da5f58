"""Many rows as one parameter of one statement.

Each row of an `executemany` gives up the GIL, and waits for the event loop to give it back.
"""

from collections.abc import Sequence

from pydantic_core import to_json
from sqlalchemy import Connection

from duelhall_server.db.engine import is_sqlite


class Bulk:
    def __init__(self, statement: str, **types: str) -> None:
        """`{rows}` in it is the rows, and `{name}` a field. `types` has those in order.

        `{for_share}` locks the rows that it reads. SQLite has one writer, and no need.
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
        """How many rows it changed."""
        statement = self._sqlite if is_sqlite(db) else self._postgresql
        return db.exec_driver_sql(statement, (to_json(rows).decode(),)).rowcount
