"""Reads and writes through `Database`: shared commits, failed writes and the write probe."""

import asyncio
import threading

import pytest
from sqlalchemy import event, text

from duelhall_server.db.database import Database
from duelhall_server.db.errors import UnavailableError
from duelhall_server.db.opening import open_to_serve
from tests.support.wire import start_match


async def test_refused_writes_make_no_other_run_more_than_twice(engine):
    database, runs = Database(engine), []
    writes = [database.write(lambda _, n: runs.append(1 / (n % 2)), n) for n in range(40)]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert outcomes[1::2] == [None] * 20 and len(runs) <= 40
    await database.close()


@pytest.mark.slow
async def test_postgresql_keeps_the_writer_s_plans_on_indexes_and_none_of_a_reader_s(postgres):
    def look_up(db):
        for number in range(20):
            db.execute(text("SELECT * FROM accounts WHERE id = :id"), {"id": number})
        kept = "SELECT generic_plans FROM pg_prepared_statements WHERE statement LIKE '%accounts%'"
        scans = "SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'accounts'"
        return db.scalar(text(kept)) > 0, db.scalar(text(scans))

    with postgres.database() as url, open_to_serve(url) as engine:
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.execute(text("VACUUM ANALYZE"))  # Now it knows that the table is small.
        engine.dispose()  # A connection's counts take in its earlier work.
        database = Database(engine)
        assert await database.write(look_up) == (True, 0)
        assert await database.read(look_up) == (False, 20)
        await database.close()


async def test_waiting_writes_share_a_commit_and_one_failure_spoils_no_other(engine):
    commits, entered, release = [], threading.Event(), threading.Event()
    event.listen(engine, "commit", commits.append)
    database = Database(engine)
    await database.write(lambda _: None)
    commits.clear()  # Connecting takes one of its own.

    def hold(db):
        entered.set()
        release.wait()
        db.exec_driver_sql("CREATE TABLE numbers (n INTEGER PRIMARY KEY)")

    def add(db, *numbers):
        for number in numbers:
            db.exec_driver_sql(f"INSERT INTO numbers VALUES ({number})")

    held = asyncio.ensure_future(database.write(hold))
    await asyncio.to_thread(entered.wait)
    writes = [database.write(add, 1), database.write(add, 2, 1), database.write(add, 3)]
    outcomes = asyncio.gather(*writes, return_exceptions=True)
    await asyncio.sleep(0)  # One turn of the loop, in which the three writes join the queue.
    release.set()
    await held
    assert [type(outcome) for outcome in await outcomes] == [
        type(None),
        UnavailableError,
        type(None),
    ]
    stored = await database.read(lambda db: db.scalars(text("SELECT n FROM numbers")).all())
    assert (stored, len(commits)) == ([1, 3], 2)
    await database.close()


async def test_a_match_that_was_taken_over_fails_no_other_ending_in_its_commit(server):
    begun = []
    for _ in range(3):
        begun.append(await start_match(*await server.pair(), rated=True))
    ids = [states[0]["match"] for _, states in begun]
    server.sql("UPDATE matches SET epoch = 9 WHERE id = :id", id=ids[1])
    handlers = [server.application.matches.running(match) for match in ids]
    resigning = [
        each.command(each.match.setup.players[0].account_id, "resign") for each in handlers
    ]
    outcomes = await asyncio.gather(*resigning, return_exceptions=True)
    assert [outcome and outcome.code for outcome in outcomes] == [None, "unavailable", None]
    finished = server.sql("SELECT finish, id FROM matches WHERE finish > 0 ORDER BY finish")
    assert finished == [(1, ids[0]), (2, ids[2])]
    assert server.sql("SELECT games FROM ratings") == [(2,), (2,)]


async def test_the_write_probe_leaves_no_row_and_fails_while_writes_do(engine, monkeypatch):
    monkeypatch.setattr("duelhall_server.db.database._PROBE_INTERVAL_S", 0)
    database, everything = Database(engine), text("SELECT * FROM policies")
    before = await database.read(lambda db: db.execute(everything).all())
    assert await asyncio.gather(database.is_writable(), database.is_writable()) == [True, True]
    assert await database.read(lambda db: db.execute(everything).all()) == before
    await database.write(lambda db: db.exec_driver_sql("DROP TABLE policies"))
    assert not await database.is_writable()
    await database.close()
