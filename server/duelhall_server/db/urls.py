"""Reads database URLs as people write them, and names a database without its password."""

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


def read_url(written: str) -> URL:
    """Parses a URL. Its errors quote nothing but the scheme, as the rest may be a password."""
    scheme, _, rest = written.partition("://")
    try:
        url = _read_postgresql(rest) if scheme in _POSTGRESQL else make_url(written)
    except (ArgumentError, ValueError):
        forms = "sqlite:///duelhall.db or postgresql://user:password@host:5432/name"
        raise CannotOpenError(f"--db needs a database URL, such as {forms}") from None
    if url.drivername not in (*_SQLITE, "postgresql"):
        raise CannotOpenError(
            f"a database URL begins sqlite:/// or postgresql://, not {url.drivername}"
        )
    return url


def sqlite_file(url: URL) -> Path | None:
    """The file that a URL names, or None for PostgreSQL."""
    if url.get_backend_name() != "sqlite":
        return None
    if url.database in (None, "", ":memory:"):
        raise CannotOpenError("a database in memory would lose every match; name a file")
    return Path(str(url.database)).resolve()


def name_of(engine: Engine) -> str:
    """What to call a database in a message. It has no password, nor a query that could hold one."""
    return str(sqlite_file(engine.url) or engine.url.set(query={}).render_as_string())


def _read_postgresql(rest: str) -> URL:
    """Takes the password out before SQLAlchemy parses the URL, as it would end one at an `@`."""
    require_extra("postgres", "psycopg")
    option = rf"[?&](?:{_option_names()})="
    # The login ends at the last @ before the options, whose values may have an @ of their own.
    login = re.match(r"([^:/]*)(?::(.*))?@", re.split(option, rest)[0], re.DOTALL)
    user, password = login.groups() if login else (None, None)
    rest = rest[login.end() :] if login else rest
    if as_option := re.search(rf"(?<=[?&])password=(.*?)(?={option}|\Z)", rest, re.DOTALL):
        password, rest = as_option[1], rest[: as_option.start()] + rest[as_option.end() :]
    url = make_url(f"postgresql://:@{rest}")  # An empty login, or it would look for another.
    user, password = user and unquote(user), password and _decode(password)
    return URL.create("postgresql", user, password, url.host, url.port, url.database, url.query)


@cache
def _option_names() -> str:
    from psycopg.pq import Conninfo  # Slow to load, and SQLite has no need of it.

    return "|".join(option.keyword.decode() for option in Conninfo.get_defaults())


def _decode(password: str) -> str:
    """Undoes percent-encoding. A password that is not valid percent-encoding is meant as typed."""
    if re.search("%(?![0-9A-Fa-f]{2})", password):
        return password
    try:
        return unquote(password, errors="strict")
    except UnicodeDecodeError:
        return password
