"""A database is opened safely, or refused with a message that names the cause."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from duelhall_server.db.copies import backups
from duelhall_server.db.engine import for_writing
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_as_node, open_exclusively, open_existing, open_to_serve
from duelhall_server.db.postgresql import connections
from duelhall_server.db.sqlite.checkpoints import Checkpointer


def test_sqlite_is_durable_checked_and_private(sqlite_engine, tmp_path):
    with sqlite_engine.connect() as db:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [db.exec_driver_sql(f"PRAGMA {p}").scalar() for p in pragmas] == ["wal", 2, 1]
    assert (tmp_path / "test.db").stat().st_mode & 0o077 == 0


async def test_a_second_server_is_kept_off(server):
    with pytest.raises(CannotOpenError, match="another server is using"), open_to_serve(server.db):
        pass


def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with (
        pytest.raises(CannotOpenError, match=r"SQLite 3\.34\.1, and Duelhall needs 3\.35"),
        open_to_serve(f"sqlite:///{tmp_path}/test.db"),
    ):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("opening", [open_to_serve, open_as_node, open_existing])
def test_an_old_postgresql_is_named(postgres, opening, monkeypatch):
    monkeypatch.setattr(connections, "MIN_VERSION", 99)
    with (
        pytest.raises(CannotOpenError, match=r"is PostgreSQL \d\d, and Duelhall needs 99"),
        opening(postgres.url("postgres")),
    ):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_another_encoding_is_named_and_its_data_can_be_moved_out(
    postgres, encoding, tmp_path, monkeypatch
):
    with postgres.database("template0", f"ENCODING {encoding} LOCALE 'C'") as url:
        for opening in (open_to_serve, open_as_node):
            with pytest.raises(CannotOpenError, match=f"encoding {encoding}.*UTF8"), opening(url):
                pass
        with monkeypatch.context() as patch:
            patch.setattr("duelhall_server.db.opening.check_postgresql_encoding", id)
            with open_to_serve(url) as engine, engine.begin() as db:
                db.exec_driver_sql("INSERT INTO policies VALUES ('word', 'élève')")
        with open_existing(url) as source:
            backups.copy(source, target := f"sqlite:///{tmp_path}/moved.db", replace=False)
    with open_existing(target) as engine, engine.connect() as db:
        assert (
            db.exec_driver_sql("SELECT value FROM policies WHERE name='word'").scalar() == "élève"
        )


@pytest.mark.slow
def test_the_client_s_encoding_does_not_matter(postgres, monkeypatch):
    with postgres.database() as url, monkeypatch.context() as patch:
        patch.setenv("PGCLIENTENCODING", "SQL_ASCII")
        with open_to_serve(url) as engine, engine.connect() as db:
            assert db.exec_driver_sql("SELECT '水'").scalar() == "水"


def test_an_older_file_is_not_mixed_with_the_log_that_a_crash_has_left(migrated_file, tmp_path):
    file, wal = tmp_path / "hall.db", tmp_path / "hall.db-wal"
    url = backups.sqlite_url(shutil.copy(migrated_file, file))

    def names():
        with open_to_serve(url) as engine, engine.connect() as db:
            return db.exec_driver_sql("SELECT name FROM policies ORDER BY name").scalars().all()

    assert names() == ["origin"]
    older = file.read_bytes()
    with (
        open_exclusively(url) as engine,
        closing(Checkpointer(file, numbered=True)) as checkpointer,
    ):
        with for_writing(engine).begin() as db:
            db.exec_driver_sql("INSERT INTO policies VALUES ('late', '')")
        checkpointer.run()
        left = wal.read_bytes()
    wal.write_bytes(left)
    assert names() == ["late", "origin"]

    file.write_bytes(older)
    wal.write_bytes(left)
    with pytest.raises(CannotOpenError, match="older than the log"):
        names()
    wal.unlink()
    assert names() == ["origin"]
