"""The Alembic revisions of the database's schema, and the functions that apply them.

Never edit a revision that has been released: add another to `versions/`. This package imports no
other part of Duelhall, so that a revision keeps working as the server changes.
"""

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
    """Return Alembic's configuration for running commands on that connection."""
    settings = Config(attributes={"connection": db})
    settings.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return settings


def head() -> str | None:
    """Return the newest revision."""
    return _scripts().get_current_head()


def knows(revision: str) -> bool:
    """Whether this version of Duelhall has that revision."""
    return any(script.revision == revision for script in _scripts().walk_revisions())


def current(db: Connection) -> str | None:
    """Return the database's revision, or None if it has none."""
    return MigrationContext.configure(db).get_current_revision()


def upgrade(engine: Engine, revision: str = "head") -> None:
    """Upgrade the database, all or nothing. Raises if a row would be left referring to nothing."""
    with rebuilding(engine) as db:
        upgrade_within(db, revision)
        is_unchecked = db.dialect.name == "sqlite"
        if is_unchecked and (orphan := db.exec_driver_sql("PRAGMA foreign_key_check").first()):
            raise InvalidRequestError(f"a row of {orphan[0]} would refer to nothing in {orphan[2]}")


def upgrade_within(db: Connection, revision: str = "head") -> None:
    """Upgrade the database inside a transaction that `rebuilding` has begun."""
    command.upgrade(config(db), revision)


@contextmanager
def rebuilding(engine: Engine) -> Iterator[Connection]:
    """Begin a transaction in which tables can be rebuilt. A failure undoes all of it."""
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
