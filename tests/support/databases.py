"""Reads whole databases, so that tests can compare them."""

from sqlalchemy import select

from duelhall_server.db.opening import open_existing
from duelhall_server.db.schema import metadata


def all_rows(url):
    """Return the rows of each table, without the leases or the record of the database's origin."""
    with open_existing(url) as engine, engine.connect() as db:
        tables = [t for t in metadata.sorted_tables if t.name not in ("nodes", "runners")]
        rows = {t.name: sorted(map(repr, db.execute(select(t)))) for t in tables}
    return rows | {"policies": [row for row in rows["policies"] if "'origin'" not in row]}
