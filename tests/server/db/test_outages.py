"""A server survives a database that is full, locked or gone for a while."""

import asyncio
import sqlite3
import sys
import time
from contextlib import closing, contextmanager

import psutil
import psycopg
import pytest

from tests.support.postgres import running_postgres
from tests.support.wire import Site, Socket, eventually, start_match

OUTAGE_S = 1.5


@contextmanager
def sqlite_full(server, file):
    process = psutil.Process(server.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


@contextmanager
def sqlite_locked(server, file):
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def postgresql_full(server, postgres):
    postgres.limit_files(4096)
    yield
    postgres.stop()  # It gives up when it cannot write its log, and an operator starts it again.
    postgres.start()


@contextmanager
def postgresql_locked(server, postgres):
    with psycopg.connect(postgres.url("postgres")) as other:
        other.execute("LOCK TABLE moves")
        yield


@contextmanager
def postgresql_gone(server, postgres):
    postgres.stop()
    yield
    postgres.start()


@pytest.fixture
def storage(outage, tmp_path):
    """The database's URL, and the file or PostgreSQL server that the outage acts on."""
    if outage.__name__.startswith("sqlite"):
        yield f"sqlite:///{tmp_path}/test.db", tmp_path / "test.db"
    else:
        with running_postgres() as postgres:
            yield postgres.url("postgres"), postgres


async def retry_until_accepted(socket, kind, **fields):
    async def accepted():
        answer = await socket.ask(kind, **fields)
        assert answer.get("code") in (None, "unavailable"), answer
        return answer["type"] == "ok"

    await eventually(accepted)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of a running process")
@pytest.mark.parametrize(
    "outage", [sqlite_full, sqlite_locked, postgresql_full, postgresql_locked, postgresql_gone]
)
async def test_a_move_is_refused_costs_no_clock_and_can_be_retried(commands, storage, outage):
    url, handle = storage
    settings = {"DUELHALL_STORAGE_MS": "2000", "DUELHALL_LOG_LEVEL": "debug"}
    server = commands.start("serve", "--port", 0, "--db", url, "--no-rate-limits", env=settings)
    async with Site(await server.url()) as site:
        players, began = await site.pair(), time.monotonic()
        clock = {"initial_ms": 600_000, "increment_ms": 0}
        (mover, other), (state, _) = await start_match(*players, rated=True, clock=clock)
        move = {"match": state["match"], "turn": 0, "move": state["legal"][0]}
        with outage(server, handle):
            assert await mover.refused("move", **move) == "unavailable"
            until_refused_ms = (time.monotonic() - began) * 1000
            await asyncio.sleep(OUTAGE_S)  # This time must not come off the clock.
            assert await mover.refused("move", **move) == "unavailable"
            sign_up = await site.http("POST", "/guests")
            assert sign_up.status_code == 503 or outage is postgresql_locked
            assert await other.rest() == []
        await retry_until_accepted(mover, "move", **move)
        states = [await socket.expect("state") for socket in (mover, other)]
        assert states[0]["turn"] == 1 and states[0]["clocks"][0] >= 600_000 - until_refused_ms - 1
        seen, _ = await asyncio.gather(*map(Socket.play_out, (mover, other), states))
        stored = await site.get(f"/matches/{state['match']}")
        assert stored["moves"] == [each["last"]["move"] for each in seen] and stored["rated"]
    assert "the database failed" in server.output and "Traceback" not in server.output
    assert not any(secret in server.output for secret in (seen[-1]["seed"], *site.tokens.values()))


@pytest.mark.slow
async def test_a_restart_of_postgresql_goes_unnoticed_and_lets_no_second_server_in(commands):
    with running_postgres() as postgres:
        serve = ("serve", "--port", 0, "--db", postgres.url("postgres"))
        async with Site(await commands.start(*serve).url()) as site:
            (mover, _), (state, _) = await start_match(*await site.pair())
            postgres.stop()
            postgres.start()
            await mover.move(state)

            async def locked_again():
                with psycopg.connect(postgres.url("postgres")) as db:
                    held = "SELECT 1 FROM pg_locks WHERE classid = x'6475656C'::int AND objid = 1"
                    return db.execute(held).fetchone()

            await eventually(locked_again)
            assert "another server" in await commands.fails(*serve)
