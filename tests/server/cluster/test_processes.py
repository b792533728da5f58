"""Nodes as an operator runs them."""

import signal

import psutil
import psycopg
import pytest
from sqlalchemy import text

from benchmarks import outages
from benchmarks.move_log import rating_faults
from duelhall_server.db.opening import open_existing
from tests.support.wire import Site, eventually, play_match, start_match

pytestmark = pytest.mark.slow

COUNT_CREATIONS = """
CREATE SCHEMA aside;
CREATE SEQUENCE aside.creations;
CREATE FUNCTION aside.note() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
    IF current_query() LIKE '%CREATE TABLE alembic_version%' THEN
        PERFORM nextval('aside.creations'), pg_sleep(2);
    END IF;
END $$;
CREATE EVENT TRIGGER note ON ddl_command_start EXECUTE FUNCTION aside.note();
"""


@pytest.mark.long
def test_nothing_is_lost_through_a_kill_a_freeze_a_restart_of_nats_and_new_nodes(db_url):
    log = outages.main(db_url, rounds=1, matches=8, lease=3)
    assert len(log.entries) >= 8 and log.acknowledged > 200
    with open_existing(db_url) as engine, engine.begin() as db:
        assert db.scalar(text("SELECT max(epoch) FROM matches")) > 0
        db.execute(text("UPDATE ratings SET games = games + 1"))
    assert "does not follow from history" in rating_faults(db_url)[0]


async def test_nodes_that_start_together_migrate_once_and_drain_with_1012(commands, db_url, nats):
    with psycopg.connect(db_url) as db:
        db.execute(COUNT_CREATIONS)  # A sequence also counts a try that is rolled back.
    nodes = [commands.start("serve", "--port", 0, "--db", db_url, "--nats", nats.url) for _ in "ab"]
    async with Site(await nodes[0].url()) as first, Site(await nodes[1].url()) as second:
        with psycopg.connect(db_url) as db:
            assert db.execute("SELECT nextval('aside.creations')").fetchone() == (2,)
        one, two = await first.connect("one"), await second.connect("two")
        _, (state, _) = await start_match(one, two)
        nodes[0].terminate()
        assert await one.close_code() == 1012 and await nodes[0].wait_for_exit() == 0
        with psycopg.connect(db_url) as db:
            assert db.execute("SELECT count(*) FROM nodes").fetchone() == (1,)
        await two.must("resign", match=state["match"])
    assert "Traceback" not in nodes[0].output + nodes[1].output


async def test_workers_share_a_port_are_replaced_and_end_with_their_parent(commands, db_url, nats):
    flags = ("--port", 0, "--db", db_url, "--nats", nats.url, "--workers", 2)
    parent = commands.start("serve", *flags, env={"DUELHALL_LEASE_MS": "2500"})

    def workers():
        children = psutil.Process(parent.pid).children()
        return [each for each in children if "spawn_main" in " ".join(each.cmdline())]

    async with Site(await parent.url()) as site:
        killed, _ = workers()
        killed.kill()
        await parent.wait_for_output("another takes its place")
        await parent.wait_for_output(
            r"(?s)has gone.*is there|is there.*is there.*is there.*has gone"
        )
        await play_match(*await site.pair(), "tic-tac-toe")
    left = workers()
    assert len(left) == 2 and killed not in left
    parent.send_signal(signal.SIGKILL)

    async def all_have_ended():
        return not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in left)

    await eventually(all_have_ended)


async def test_what_is_wrong_with_the_flags_is_named(commands, nats):
    for cause, flags in {
        "need PostgreSQL": ["--nats", nats.url, "--workers", 2],
        "need --nats": ["--workers", 2],
        "give one or more URLs": ["--nats", "127.0.0.1:4222"],
    }.items():
        assert cause in await commands.fails("serve", "--port", 0, *flags)
