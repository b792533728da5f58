"""Checkpoints keep the SQLite file up to date and whole, and never run beside a commit."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from duelhall_server.db.database import Database
from duelhall_server.db.engine import for_writing
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_exclusively, open_existing, open_to_serve
from duelhall_server.db.sqlite import checkpoints
from duelhall_server.db.sqlite.checkpoints import Checkpointer
from tests.support.wire import Site, concede, eventually, start_match

COUNTS = "SELECT (SELECT count(*) FROM first), (SELECT count(*) FROM second)"


def query_without_log(file, query):
    """Run the query on a copy of the file that lacks its write-ahead log."""
    with closing(sqlite3.connect(shutil.copy(file, file.with_name("alone.db")))) as db:
        return db.execute(query).fetchone()


def insert_row(engine, *tables):
    with for_writing(engine).begin() as db:
        for table in tables:
            db.exec_driver_sql(f"INSERT INTO {table} VALUES (1)")


@pytest.fixture
def file(tmp_path, migrated_file):
    return shutil.copy(migrated_file, tmp_path / "test.db")


@pytest.fixture
def engine(file):
    """An engine that makes no checkpoints, on a database with two empty tables."""
    with open_exclusively(f"sqlite:///{file}") as engine:
        with for_writing(engine).begin() as db:
            db.exec_driver_sql("CREATE TABLE first (n)")
            db.exec_driver_sql("CREATE TABLE second (n)")
        yield engine


@pytest.fixture
def checkpointer(engine, file, monkeypatch):
    monkeypatch.setattr(checkpoints, "_LONG_READ_WAIT_S", 0.01)
    monkeypatch.setattr(checkpoints, "INTERVAL_S", 0.01)
    with closing(Checkpointer(file, numbered=True)) as checkpointer:
        checkpointer.run()
        yield checkpointer


@pytest.mark.slow
async def test_the_file_alone_catches_up_with_an_idle_server_and_survives_its_kill(commands, file):
    server = commands.start("serve", "--port", 0, "--db", f"sqlite:///{file}")
    async with Site(await server.url()) as site:
        players = await site.pair()
        await start_match(*players, "tic-tac-toe", rated=True)
        await concede(*players, rated=True)
        stored = "SELECT (SELECT count(*) FROM accounts), (SELECT count(finish) FROM matches)"

        async def has_caught_up():
            try:
                return query_without_log(file, stored) == (2, 1)
            except sqlite3.DatabaseError:  # Copied in the midst of a checkpoint.
                return False

        await eventually(has_caught_up)
        server.kill()
        await server.wait_for_exit()
    assert query_without_log(file, stored) == (2, 1)
    with open_to_serve(f"sqlite:///{file}") as engine, engine.connect() as db:  # It is no copy.
        assert db.exec_driver_sql("SELECT rated FROM matches WHERE finish IS NULL").all() == [(1,)]


def test_an_idle_database_is_not_written(checkpointer, engine, file):
    before = checkpoints.read_note(file)
    checkpointer.run()
    assert checkpoints.read_note(file) == before
    insert_row(engine, "first")
    checkpointer.run()
    assert checkpoints.read_note(file).checkpoint == before.checkpoint + 1


def test_no_connection_makes_a_checkpoint_by_itself(engine, file):
    size = file.stat().st_size
    with open_existing(f"sqlite:///{file}") as command:
        for each in (engine, command):
            with for_writing(each).begin() as db:  # Twice what would set off SQLite's own.
                db.exec_driver_sql("INSERT INTO first VALUES (zeroblob(8000000))")
    assert file.stat().st_size == size


def test_no_checkpoint_is_made_while_another_connection_writes(checkpointer, engine, file):
    insert_row(engine, "first")
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with closing(Checkpointer(file, numbered=False)) as command_checkpointer:
            command_checkpointer.run()
        checkpointer.run()
        assert query_without_log(file, COUNTS) == (0, 0)
    checkpointer.run()
    assert query_without_log(file, COUNTS) == (1, 0)


def test_no_connection_can_commit_during_a_checkpoint(checkpointer, engine, file, monkeypatch):
    copy_log = checkpointer._copy_log

    def copy_log_beside_a_writer():
        with (
            closing(sqlite3.connect(file, timeout=0)) as other,
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            other.execute("BEGIN IMMEDIATE")
        return copy_log()

    monkeypatch.setattr(checkpointer, "_copy_log", copy_log_beside_a_writer)
    insert_row(engine, "first")
    checkpointer.run()
    assert query_without_log(file, COUNTS) == (1, 0)


@pytest.mark.parametrize("reader", ["server", "command"])
async def test_a_long_read_never_leaves_half_a_commit_in_the_file(
    checkpointer, engine, file, reader
):
    reading, done = threading.Event(), threading.Event()

    def read(db):
        db.exec_driver_sql(COUNTS).all()
        reading.set()
        done.wait()

    def read_as_a_command():
        with open_existing(f"sqlite:///{file}") as command, command.connect() as db:
            read(db)

    insert_row(engine, "first", "second")
    database = Database(engine)
    long = database.read_slow(read) if reader == "server" else asyncio.to_thread(read_as_a_command)
    long = asyncio.ensure_future(long)
    await asyncio.to_thread(reading.wait)
    insert_row(engine, "second")  # A checkpoint up to the reader would now skip this table's page.
    checkpointer.run()
    during = query_without_log(file, COUNTS)
    done.set()
    await long
    checkpointer.run()
    assert (during, query_without_log(file, COUNTS)) == ((0, 0), (1, 2))
    await database.close()


async def test_checkpoints_are_made_between_the_pages_of_an_export(engine, file, monkeypatch):
    def page(db):
        db.exec_driver_sql(COUNTS).all()
        insert_row(engine, "first", "second")  # So every page is behind the last commit.

    async def export():
        while True:
            await database.read_slow(page)

    async def has_caught_up():
        return checkpoints.read_note(file).checkpoint >= 3

    monkeypatch.setattr(checkpoints, "INTERVAL_S", 0.05)
    database = Database(engine)
    with checkpoints.checkpointing(file, numbered=True):
        exports = [asyncio.create_task(export()) for _ in range(2)]
        await eventually(has_caught_up)
        for each in exports:
            each.cancel()
        await database.close()
    first, second = query_without_log(file, COUNTS)
    assert first == second > 0


def test_a_copy_with_pages_of_two_moments_is_refused(file, tmp_path):
    with open_to_serve(f"sqlite:///{file}"):
        pass
    before = file.read_bytes()
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("INSERT INTO policies VALUES ('registration', 'closed')")
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name='policies'").fetchone()
    (torn := tmp_path / "torn.db").write_bytes(
        before[: page * 4096] + file.read_bytes()[page * 4096 :]
    )
    with pytest.raises(CannotOpenError, match="is damaged"), open_to_serve(f"sqlite:///{torn}"):
        pass
