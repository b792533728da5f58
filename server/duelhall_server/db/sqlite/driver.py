"""Runs a statement on SQLite's driver directly, for the few that every commit needs.

SQLAlchemy's work around such a statement costs more than the statement does.
"""

import sqlite3
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

MAX_PARAMETERS = 32_766


def execute(
    db: Connection, statement: str, parameters: Sequence[object] = ()
) -> tuple[int, list[Any]]:
    """Return how many rows a statement changed, and the rows that it selected.

    A failure raises `DBAPIError`, as it would through SQLAlchemy.
    """
    driver: Any = db.connection.dbapi_connection
    try:
        cursor = driver.execute(statement, parameters)
        return cursor.rowcount, cursor.fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(statement, None, error, sqlite3.Error) from error
