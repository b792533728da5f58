"""Refuses a database whose version or encoding would fail later, and names the cause."""

import sqlite3
from contextlib import closing

from sqlalchemy import Engine

from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.urls import name_of

OLDEST_SQLITE = (3, 35)  # For RETURNING.
OLDEST_POSTGRESQL = 14  # For pg_terminate_backend's timeout.


def check_sqlite_library() -> None:
    """Checks the SQLite that this Python was built with."""
    remedy = "use a newer Python (`uv python install` has one), or PostgreSQL"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise CannotOpenError(
            f"this Python has SQLite {sqlite3.sqlite_version}, "
            f"and Duelhall needs {needed} or later; {remedy}"
        )
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT * FROM json_each('[]')")
        except sqlite3.OperationalError:
            raise CannotOpenError(
                f"this Python's SQLite {sqlite3.sqlite_version} lacks the JSON functions; {remedy}"
            ) from None


def check_postgresql_version(number: int) -> None:
    """`number` is as libpq gives it, such as 150004 for 15.4."""
    if (major := number // 10_000) < OLDEST_POSTGRESQL:
        raise CannotOpenError(
            f"the database server is PostgreSQL {major}, "
            f"and Duelhall needs {OLDEST_POSTGRESQL} or later; upgrade it"
        )


def check_postgresql_encoding(engine: Engine) -> None:
    """Only UTF-8 can hold every name, note and roster."""
    with engine.connect() as db:
        encoding = db.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise CannotOpenError(
            f"{name_of(engine)} has the encoding {encoding}, and Duelhall needs UTF8; make a "
            "database with `createdb --encoding UTF8 --template template0 --locale C`, "
            "and move any data there with `duelhall db copy`"
        )
