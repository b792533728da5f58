"""The database's revisions. Never edit one that has been released: add another."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import InvalidRequestError

_FOLDER = Path(__file__).parent


def config(db: Connection) -> Config:
    settings = Config(attributes={"connection": db})
    settings.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return settings


def head() -> str | None:
    return _scripts().get_current_head()


def knows(revision: str) -> bool:
    return any(script.revision == revision for script in _scripts().walk_revisions())


def current(db: Connection) -> str | None:
    return MigrationContext.configure(db).get_current_revision()


def upgrade(engine: Engine, revision: str = "head") -> None:
    with rebuilding(engine) as db:
        upgrade_within(db, revision)
        is_unchecked = db.dialect.name == "sqlite"
        if is_unchecked and (orphan := db.exec_driver_sql("PRAGMA foreign_key_check").first()):
            raise InvalidRequestError(f"a row of {orphan[0]} would refer to nothing in {orphan[2]}")


def upgrade_within(db: Connection, revision: str = "head") -> None:
    """`db` comes from `rebuilding`."""
    command.upgrade(config(db), revision)


@contextmanager
def rebuilding(engine: Engine) -> Iterator[Connection]:
    """One transaction, so a failure leaves the database as it was."""
    with engine.connect() as db:
        if db.dialect.name == "sqlite":
            # SQLite alters a table by dropping and rebuilding it, which with foreign keys on
            # takes its children along. The switch only works outside a transaction.
            db.connection.cursor().execute("PRAGMA foreign_keys = OFF")
        try:
            with db.begin():
                yield db
        finally:
            db.invalidate()  # So that no one else is handed this connection.


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory(_FOLDER)
