"""Commits whose outcome the server cannot know."""

import asyncio
import contextlib
import threading

import pytest
from sqlalchemy import make_url

from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_server.matches import match_store
from duelhall_server.matches.log import LogAppend, Move
from tests.support.server import Server
from tests.support.wire import start_match, until


def lose_next_answer(server, *, committed):
    """Make the writer's next commit raise, after storing it or not."""
    dialect = server.engine.dialect
    real_commit = dialect.do_commit

    def commit(connection):
        if not threading.current_thread().name.startswith("writer"):
            return real_commit(connection)
        del dialect.do_commit
        if committed:
            real_commit(connection)
        raise dialect.loaded_dbapi.OperationalError("the answer was lost")

    dialect.do_commit = commit


def first_move(state):
    return {"match": state["match"], "turn": 0, "move": state["legal"][0]}


async def test_a_move_that_was_stored_after_all_is_announced_unasked(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    lose_next_answer(server, committed=True)
    assert await mover.refused("move", **first_move(state)) == "unavailable"
    reply = await other.expect("state", turn=1)
    await mover.must("move", **first_move(state))
    await other.move(reply)
    assert len(server.sql("SELECT * FROM moves")) == 2


@pytest.mark.parametrize("committed", [True, False])
async def test_another_move_for_that_turn_stands_only_if_the_first_was_lost(server, committed):
    (mover, other), (state, _) = await start_match(*await server.pair())
    lose_next_answer(server, committed=committed)
    await mover.refused("move", **first_move(state))
    answer = await mover.ask("move", **first_move(state) | {"move": state["legal"][1]})
    assert answer.get("code") == ("stale_turn" if committed else None)
    stored_move = state["legal"][0 if committed else 1]
    assert [heard["last"]["move"] for heard in await other.rest()] == [stored_move]
    assert server.sql("SELECT move FROM moves") == [(stored_move,)]


@pytest.mark.parametrize("committed", [True, False])
async def test_an_ending_in_doubt_gives_one_result_and_one_rating(server, committed):
    (first, second), (state, _) = await start_match(*await server.pair(), rated=True)
    lose_next_answer(server, committed=committed)
    assert await first.refused("resign", match=state["match"]) == "unavailable"
    await second.ask("resign", match=state["match"])
    heard = (await first.ending(state["match"]))["result"]
    assert heard == (await server.get(f"/matches/{state['match']}"))["result"]
    assert heard["winner"] == (1 if committed else 0)
    assert server.sql("SELECT games FROM ratings") == [(1,), (1,)]


async def test_a_start_in_doubt_leaves_no_match_that_nobody_knows_of(server):
    one, two = await server.pair()
    offer = await one.must("challenge", opponent="two", game="arcomage")
    lose_next_answer(server, committed=True)
    assert await two.refused("accept", challenge=offer["challenge"]) == "unavailable"
    await two.must("accept", challenge=offer["challenge"])
    assert server.sql("SELECT id FROM matches") == [((await one.expect("state"))["match"],)]


async def test_a_revocation_in_doubt_closes_that_socket_and_no_other(server):
    one, two = await server.pair()
    lose_next_answer(server, committed=True)
    assert (await server.http("POST", "/logout", by="one")).status_code == 503
    assert await one.close_code() == 1008 and await two.rest() == []


class BreakingProxy:
    """Forwards the server's connections to PostgreSQL, and can break one at its COMMIT."""

    def __init__(self, port):
        self.port = port
        self.breaking = False
        self.late_commit = asyncio.Event()
        self.done = asyncio.Event()

    async def forward(self, from_server, to_server):
        from_database, to_database = await asyncio.open_connection("127.0.0.1", self.port)

        async def answers():
            while data := await from_database.read(65536):
                if to_server.is_closing():
                    return
                to_server.write(data)

        answering = asyncio.create_task(answers())
        moved = False
        with contextlib.suppress(OSError):
            while data := await from_server.read(65536):
                moved |= b"INSERT INTO moves" in data
                if self.breaking and moved and b"COMMIT" in data:
                    self.breaking = False
                    to_server.close()
                    await self.late_commit.wait()
                    to_database.write(data)
                    await asyncio.wait([answering])
                    self.done.set()
                    break
                to_database.write(data)
        answering.cancel()
        to_database.close()
        to_server.close()


@pytest.mark.slow
async def test_a_commit_that_is_still_on_its_way_cannot_land_after_the_log_was_read(postgres):
    proxy = BreakingProxy(postgres.port)
    # In a thread of its own, as the server opens its database without yielding to the loop.
    loop = asyncio.new_event_loop()
    listening = await asyncio.to_thread(
        loop.run_until_complete, asyncio.start_server(proxy.forward, "127.0.0.1")
    )
    forwarding = asyncio.get_running_loop().run_in_executor(None, loop.run_forever)
    try:
        with postgres.database() as url:
            url = make_url(url).set(port=listening.sockets[0].getsockname()[1])
            async with Server(str(url)) as server:
                (mover, _), (state, _) = await start_match(*await server.pair())
                proxy.breaking = True
                assert await mover.refused("move", **first_move(state)) == "unavailable"
                await mover.must("resign", match=state["match"])
                loop.call_soon_threadsafe(proxy.late_commit.set)
                await until(proxy.done.is_set)
                assert server.sql("SELECT * FROM moves") == []
    finally:
        loop.call_soon_threadsafe(listening.close)
        loop.call_soon_threadsafe(loop.stop)
        await forwarding


@pytest.mark.slow
async def test_a_new_server_waits_for_a_dead_one_s_last_commit(postgres):
    with postgres.database() as url:
        async with Server(url) as server:
            _, (state, _) = await start_match(*await server.pair(), "tic-tac-toe")
            await server.stop()
            with open_existing(url) as engine, for_writing(engine).connect() as dead:
                match_store.append(
                    dead, [LogAppend(state["match"], 0, 0, [Move(0, 0, "a1", 600_000)])]
                )
                starting = asyncio.create_task(server.start())
                waits = "SELECT 1 FROM pg_locks WHERE NOT granted"
                await until(lambda: starting.done() or dead.exec_driver_sql(waits).first())
                dead.commit()
                await starting
            assert (await (await server.connect("one")).expect("state"))["turn"] == 1
