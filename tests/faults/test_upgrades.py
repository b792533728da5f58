"""No migration loses a row, whichever revision a database has stopped at."""

import pytest
from sqlalchemy import MetaData, insert, literal_column, select

import duelhall_migrations as migrations
from duelhall_ops.audit.replays import check_replays
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_exclusively, open_to_serve
from tests.promises.keeping.comparing import KEPT, MIGRATIONS
from tests.promises.keeping.database import copy_of

*EARLIER, _ = sorted(file.name[:4] for file in MIGRATIONS.glob("[0-9]*.py"))


# Where the newest revision keeps what these columns held.
MOVED = {
    ("moves", "turn"): "number",
    ("fixtures", "first_id"): "json_extract(players, '$[0]')",
    ("fixtures", "second_id"): "json_extract(players, '$[1]')",
    ("fixtures", "absent"): """CASE absent
        WHEN json_array(json_extract(players, '$[0]')) THEN 'first'
        WHEN json_array(json_extract(players, '$[1]')) THEN 'second'
        WHEN players THEN 'both' END""",
}


def rows(engine, tables, moved=None):
    with engine.connect() as db:
        return {t.name: sorted(map(repr, db.execute(_users_rows(t, moved or {})))) for t in tables}


def _users_rows(table, moved):
    """Without the notes that the server keeps on the database itself."""
    notes = ["origin", "cards_unindexed_through"]
    columns = [
        literal_column(now) if (now := moved.get((table.name, column.name))) else column
        for column in table.c
    ]
    return select(*columns).where(table.name != "policies" or table.c.name.not_in(notes))


@pytest.mark.parametrize("revision", EARLIER)
def test_a_filled_database_of_each_earlier_revision_keeps_its_rows(revision, db_url, tmp_path):
    """Its rows are those of the oldest kept database, less what came later."""
    oldest = min(folder for folder in KEPT.iterdir() if folder.is_dir())
    with open_exclusively(copy_of(oldest, tmp_path)) as kept, open_exclusively(db_url) as old:
        with kept.connect() as db:
            if migrations.current(db) < revision:
                migrations.upgrade(for_writing(kept), revision)
        migrations.upgrade(for_writing(old), revision)
        (filled := MetaData()).reflect(kept)
        (then := MetaData()).reflect(old)
        tables = [
            t for t in then.sorted_tables if t.name in filled.tables.keys() - {"alembic_version"}
        ]
        with for_writing(old).begin() as db, kept.connect() as source:
            for table in tables:
                columns = (filled.tables[table.name].c[column.name] for column in table.c)
                for row in source.execute(select(*columns)).mappings():
                    db.execute(
                        insert(table).values({k: v for k, v in row.items() if v is not None})
                    )
        before = rows(old, tables)
    with open_to_serve(db_url) as upgraded, upgraded.connect() as db:
        assert rows(upgraded, tables, MOVED) == before and before["moves"]
        assert db.exec_driver_sql("PRAGMA foreign_key_check").all() == []
        if "pruned" in then.tables["matches"].c:  # Or else the pruned match looks damaged.
            assert "replay to their results" in check_replays(db)
