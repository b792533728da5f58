"""Parses database URLs as people type them, and names a database without its password."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, Engine, make_url
from sqlalchemy.exc import ArgumentError

from duelhall_protocol.extras import require_extra
from duelhall_server.db.errors import CannotOpenError

_POSTGRESQL = ("postgresql", "postgres", "postgresql+psycopg")
_SQLITE = ("sqlite", "sqlite+pysqlite")


def parse_url(text: str) -> URL:
    """Parse a database URL, or raise `CannotOpenError`.

    The error quotes nothing but the scheme, because the rest may be a password.
    """
    scheme, _, rest = text.partition("://")
    try:
        url = _parse_postgresql(rest) if scheme in _POSTGRESQL else make_url(text)
    except (ArgumentError, ValueError):
        forms = "sqlite:///duelhall.db or postgresql://user:password@host:5432/name"
        raise CannotOpenError(f"--db needs a database URL, such as {forms}") from None
    if url.drivername not in (*_SQLITE, "postgresql"):
        raise CannotOpenError(
            f"a database URL begins sqlite:/// or postgresql://, not {url.drivername}"
        )
    return url


def sqlite_file(url: URL) -> Path | None:
    """Return the file that a URL names, or None for PostgreSQL."""
    if url.get_backend_name() != "sqlite":
        return None
    if url.database in (None, "", ":memory:"):
        raise CannotOpenError("a database in memory would lose every match; name a file")
    return Path(str(url.database)).resolve()


def name_of(engine: Engine) -> str:
    """Return a name for messages, without the password or the query, which could hold one."""
    return str(sqlite_file(engine.url) or engine.url.set(query={}).render_as_string())


def _parse_postgresql(rest: str) -> URL:
    """Parse the part of a PostgreSQL URL that follows the scheme.

    The password is taken out first, because SQLAlchemy would end it at an `@`.
    """
    require_extra("postgres", "psycopg")
    option = rf"[?&](?:{_option_names()})="
    # The login ends at the last @ before the options, whose values may have an @ of their own.
    login = re.match(r"([^:/]*)(?::(.*))?@", re.split(option, rest)[0], re.DOTALL)
    user, password = login.groups() if login else (None, None)
    rest = rest[login.end() :] if login else rest
    if as_option := re.search(rf"(?<=[?&])password=(.*?)(?={option}|\Z)", rest, re.DOTALL):
        password, rest = as_option[1], rest[: as_option.start()] + rest[as_option.end() :]
    url = make_url(f"postgresql://:@{rest}")  # The empty login stops it looking for one.
    user, password = user and unquote(user), password and _decode_password(password)
    return URL.create("postgresql", user, password, url.host, url.port, url.database, url.query)


@cache
def _option_names() -> str:
    """Return a regular expression that matches the name of any of libpq's options."""
    from psycopg.pq import Conninfo  # Slow to load, and SQLite has no need of it.

    return "|".join(option.keyword.decode() for option in Conninfo.get_defaults())


def _decode_password(password: str) -> str:
    """Undo percent-encoding. A password that is not validly encoded is taken as typed."""
    if re.search("%(?![0-9A-Fa-f]{2})", password):
        return password
    try:
        return unquote(password, errors="strict")
    except UnicodeDecodeError:
        return password
