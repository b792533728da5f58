"""Connects to PostgreSQL, and refuses a version or an encoding that would fail later."""

from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.urls import name_of

MIN_VERSION = 14  # For the timeout of pg_terminate_backend.

# Without these, libpq waits hours on a database that has dropped off the network.
_NETWORK_TIMEOUTS = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}


def create_postgresql_engine(url: URL) -> Engine:
    """Return an engine whose commits are durable and whose readers each see one moment."""
    engine = create_engine(
        # This overrides PGCLIENTENCODING. With SQL_ASCII the driver would give bytes for text.
        url.set(query={**_NETWORK_TIMEOUTS, **url.query, "client_encoding": "utf8"}),
        hide_parameters=True,  # They hold secrets, and errors are logged.
        isolation_level="REPEATABLE READ",
        pool_pre_ping=True,
    )
    event.listen(engine, "connect", _configure_connection)
    return engine


def check_postgresql_encoding(engine: Engine) -> None:
    """Refuse a database that is not in UTF-8, as it could not hold every name and note."""
    with engine.connect() as db:
        encoding = db.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise CannotOpenError(
            f"{name_of(engine)} has the encoding {encoding}, and Duelhall needs UTF8; make a "
            "database with `createdb --encoding UTF8 --template template0 --locale C`, "
            "and move any data there with `duelhall db copy`"
        )


def _configure_connection(connection: Any, _record: object) -> None:
    if (major := connection.info.server_version // 10_000) < MIN_VERSION:
        raise CannotOpenError(
            f"the database server is PostgreSQL {major}, "
            f"and Duelhall needs {MIN_VERSION} or later; upgrade it"
        )
    cursor = connection.cursor()
    cursor.execute("SET TIME ZONE 'UTC'")
    # The driver prepares a query that recurs, and one plan does not suit every player or card.
    cursor.execute("SET plan_cache_mode = force_custom_plan")
    cursor.execute("SET lock_timeout = '30s'")
    if_off = "WHERE current_setting('synchronous_commit') = 'off'"
    cursor.execute(f"SELECT set_config('synchronous_commit', 'on', false) {if_off}")
    connection.commit()
