"""A silent runner costs a bot nothing, and an owner cannot use that to escape a match."""

import pytest

from tests.support.hosting import FakeRunner, change, hosting_of
from tests.support.wire import eventually, from_now, lose_next, start_match, until, won_by

ABORTED = {"winner": None, "reason": "aborted", "ranks": [1, 1]}
SHORT_CLOCK = {"initial_ms": 1000, "increment_ms": 0}


async def own_hello(server, name="ant"):
    return await (await server.socket()).ask("hello", token=server.tokens[name])


@pytest.mark.slow
async def test_hosted_seats_that_run_out_of_time_abort_and_slow_nothing(start_server):
    server = await start_server(bench_timeouts=1)
    runner, ladder = await FakeRunner.start(server), "quick"
    await server.admin(
        "POST", "/ladders", {"name": ladder, "game": "checkers", "clock": SHORT_CLOCK}
    )
    for name in ("ant", "bee"):
        await runner.host(name, owner=f"{name}-owner", ladder=ladder)
    ant, _ = [await runner.connect(name) for name in ("ant", "bee")]
    for _ in range(3):
        assert not (await ant.expect("state", result=ABORTED))["rated"]
    listed = await server.get(f"/ladders/{ladder}/entries")
    assert listed["trouble"] is None
    assert [(each["hosted"], each["benched"]) for each in listed["entries"]] == [(True, None)] * 2
    assert (await server.get(f"/ladders/{ladder}/analysis"))["standings"] == []
    assert server.sql("SELECT count(*) FROM ratings") == [(0,)]


@pytest.mark.slow
@pytest.mark.on_nodes
async def test_a_runner_that_never_returns_aborts_a_match_even_after_a_restart(server, runner):
    for name in ("ant", "bee"):
        await runner.host(name, owner=f"{name}-owner", ladder="checkers")
    ant, _ = [await runner.connect(name) for name in ("ant", "bee")]
    match = (await ant.expect("state"))["match"]
    server.sql("""UPDATE matches SET clock = '{"initial_ms": 1, "increment_ms": 0}'""")
    await server.restart(runner_lease_ms=200, restart_pause_ms=1)

    async def has_ended_without_a_runner():
        is_gone = not (await server.admin("GET", "/runners"))["runners"]
        return is_gone and (await server.get(f"/matches/{match}"))["result"]

    assert await eventually(has_ended_without_a_runner) == ABORTED
    assert server.sql("SELECT count(*) FROM ratings") == [(0,)]


async def test_a_hosted_seats_clock_waits_while_its_runner_is_away(server, runner):
    await runner.host("ant")
    eve, ant = await server.connect("eve"), await runner.connect("ant")
    (first, _), (state, _) = await start_match(eve, ant, "checkers")
    if first is eve:
        await eve.move(state)
    handler = server.application.matches.running(state["match"])

    def is_waiting():
        since = handler.match.clocks.running_since[int(first is eve)]
        return since > server.application.matches.deps.now()

    await ant.socket.close()
    await until(is_waiting)
    await runner.connect("ant")
    assert not is_waiting()


@pytest.mark.on_nodes
async def test_nothing_that_an_owner_does_takes_a_running_match_from_the_runner(server, runner):
    await server.bot_account("ant", owner="ada")
    await runner.host("ant", b"1", label="v")
    eve, ant = await server.connect("eve"), await runner.connect("ant")
    _, (state, _) = await start_match(eve, ant, "checkers", rated=True)
    refusal = await own_hello(server)
    assert refusal["code"] == "forbidden" and "duelhall bot pause ant" in refusal["message"]

    await runner.host("ant", b"2", label="v")
    assert "playing" in (await server.http("DELETE", "/bots/ant/versions/1", by="ada")).text
    assert (await change(server, "ant", paused=True, ladders=[]))["status"] == "pausing"
    assert "finishing its matches" in (await own_hello(server))["message"]
    assert await eve.refused("challenge", opponent="ant", game="checkers") == "forbidden"
    await server.http("DELETE", "/bots/ant/tokens", by="ada")
    await server.admin("DELETE", "/accounts/ant/tokens")
    await ant.must("unwatch", match="none")
    await server.http("PATCH", "/bots/ant", {"name": "ANT"}, by="ada")
    assert await ant.close_code() == 1012

    ant = await runner.connect("ANT")
    assert (await ant.expect("state", match=state["match"]))["version"] == "v"
    await ant.must("resign", match=state["match"])
    assert (await eve.ending(state["match"]))["rated"]
    assert await ant.close_code() == 1008
    assert (await hosting_of(server, "ant"))["status"] == "paused"
    server.tokens["ant"] = (await server.http("POST", "/bots/ant/tokens", by="ada")).json()["token"]
    assert (await own_hello(server))["type"] == "ok"


async def test_deleting_a_hosted_bot_resigns_its_match(server, runner):
    await runner.host("ant")
    eve, ant = await server.connect("eve"), await runner.connect("ant")
    _, (state, _) = await start_match(eve, ant, "checkers", rated=True)
    assert (await server.http("DELETE", "/bots/ant", by="ada")).is_success
    ending = await eve.ending(state["match"])
    assert ending["result"] == won_by(ending["seat"], "resignation")
    assert await runner.bots() == {}


@pytest.mark.on_nodes
@pytest.mark.slow
async def test_each_match_is_recorded_under_the_version_that_played_it(server, runner):
    laptop, rival = await server.bot("ant", owner="ada", version="v"), await server.bot("rival")
    for socket in (laptop, rival):
        await socket.must("join_ladder", ladder="checkers")
    await laptop.expect("state")  # The runner must leave this match to the laptop.
    await runner.host("ant", b"1", label="v")
    await laptop.expect("notice", code="hosted")
    assert await runner.bots() == {}
    await laptop.must("resign", match=(await rival.expect("state"))["match"])
    rival.unread.clear()

    labels = []
    for content in (b"2", b"1", None):
        socket = await runner.connect("ant")
        state = await socket.expect("state", result=None, turn=0)
        await socket.must("leave_ladder", ladder="checkers")
        if content:
            await runner.host("ant", content, label="v")
        await socket.must("resign", match=state["match"])
        labels.append(state["version"])
    assert await laptop.close_code() == 4001
    assert labels[0] == labels[2] and len({"v", *labels}) == 3
    played = server.sql(
        "SELECT version FROM seats JOIN accounts ON id = account_id WHERE name = 'ant' "
        "ORDER BY finish"
    )
    assert [label for (label,) in played] == ["v", *labels]


@pytest.mark.slow
async def test_a_tournament_waits_for_a_hosted_bot_and_a_runner_cannot_enter_a_ladder(
    server, runner
):
    terms = {"game": "checkers", "starts_at": from_now(3000), "games": 1, "absence_ms": 1000}
    await server.admin("POST", "/tournaments", {"name": "cup", **terms})
    await runner.host("ant")
    assert (await change(server, "ant", tournaments=["CUP"]))["tournaments"] == ["cup"]
    ant, rival = await runner.connect("ant"), await server.bot("rival")
    assert await ant.refused("join_ladder", ladder="checkers") == "forbidden"
    await rival.must("check_in", tournament="cup")
    await ant.socket.close()
    await until(lambda: not any(c.is_runner for c in server.application.presence.all()))
    await server.admin("POST", "/tournaments/cup/start", {})

    director = server.application.director
    await director.directing.run_now()
    now = director.now
    director.now = lambda: now() + 60_000
    await director.directing.run_now()
    assert server.sql("SELECT count(*) FROM fixtures") == [(0,)]
    assert (await lose_next(await runner.connect("ant"), rival))["tournament"] == "cup"
