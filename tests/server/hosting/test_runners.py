"""Runners hold leases, and their work moves when they leave, die or cannot do it."""

import asyncio
from datetime import timedelta

import pytest

from duelhall_server.db.engine import for_writing
from duelhall_server.hosting.runner_tokens import provide_runner_token
from tests.support.hosting import FakeRunner, hosting_of, play_a_hosted_match, upload
from tests.support.wire import concede, start_match


async def kill(server, runner):
    """Make a runner's lease lapse, as if it had not polled for that long."""
    dispatcher = server.application.dispatcher
    dispatcher.leases.by_runner[runner.id].renewed_at -= 700_000
    await dispatcher.refresh()


@pytest.mark.on_nodes
async def test_a_waiting_poll_hears_of_an_upload_and_a_dead_runners_match_goes_on(server, runner):
    waiting = asyncio.create_task(runner.wait_for(lambda orders: orders["builds"]))
    await upload(server, "ant")
    await waiting
    await runner.judge("ant", label="one")
    old, token = await runner.connect("ant"), (await runner.assignment("ant"))["token"]
    _, (state, _) = await start_match(await server.connect("eve"), old, "checkers")
    await runner.host("ant", b"2", label="two")
    other = await FakeRunner.start(server)

    await kill(server, runner)
    assert await old.close_code() == 1008
    assert await (await server.socket()).refused("hello", token=token) == "unauthorized"
    moved = await other.assignment("ant")
    assert (moved["version"], [v["label"] for v in moved["versions"]]) == ("two", ["one", "two"])
    assert (await runner.http("GET", f"/packages/{moved['versions'][0]['id']}")).status_code == 404
    resumed = await (await other.connect("ant")).expect("state", match=state["match"])
    assert (resumed["version"], resumed["result"]) == ("one", None)


async def test_a_build_is_tried_by_three_runners_that_die_and_then_rejected(server, runner):
    await upload(server, "ant")
    await runner.must("DELETE", "")  # A clean stop does not count.
    for _ in range(3):
        assert (await hosting_of(server, "ant"))["versions"][0]["status"] == "queued"
        assert (await runner.poll())["builds"]
        await kill(server, runner)
    (version,) = (await hosting_of(server, "ant"))["versions"]
    assert version["status"] == "rejected" and "3 runners have stopped" in version["problem"]


@pytest.mark.slow
async def test_what_one_runner_cannot_build_goes_to_another(server, runner):
    await upload(server, "ant")
    other = await FakeRunner.start(server)
    await runner.judge("ant", "unable", problem="no rustc")
    await other.judge("ant")
    (version,) = (await other.assignment("ant"))["versions"]
    await other.must("POST", f"/builds/{version['id']}", {"verdict": "unable", "problem": "no cc"})
    assert await other.bots() == await runner.bots() == {}
    assert "no runner can build it" in (await hosting_of(server, "ant"))["problem"]

    await upload(server, "bee")
    await runner.judge("bee", "unable", problem="no javac", build_log="javac: not found")
    await other.judge("bee", "unable", problem="no javac", build_log="javac: not found")
    rejected = await server.get("/bots/bee/versions/1", by="ada")
    assert (rejected["status"], rejected["build_log"]) == ("rejected", "javac: not found")


@pytest.mark.slow
async def test_a_restart_keeps_assignments_and_a_new_runner_takes_its_share(server, runner):
    for name in ("ant", "bee"):
        await runner.host(name)
    before = await runner.bots()
    await server.restart()
    assert await runner.bots() == before
    other = await FakeRunner.start(server)
    assert (len(await runner.bots()), len(await other.bots())) == (1, 1)
    assert [each["bots"] for each in (await server.admin("GET", "/runners"))["runners"]] == [1, 1]
    metrics = (await server.http("GET", "/../../metrics")).text
    assert "duelhall_runners 2.0" in metrics and 'bots{status="waiting"} 2.0' in metrics


@pytest.mark.slow
async def test_revoking_a_token_ends_its_runners_and_is_logged(server, runner):
    await runner.host("ant")
    socket = await runner.connect("ant")
    await server.admin("DELETE", f"/runner-tokens/{runner.token_id}")
    assert await socket.close_code() == 1008
    assert (await runner.http("DELETE", "")).status_code == 401
    assert "no runner is online" in (await hosting_of(server, "ant"))["problem"]

    with for_writing(server.engine).begin() as db:
        first = provide_runner_token(db, "up")
        assert provide_runner_token(db, "up", first) == first
        second = provide_runner_token(db, "up", runner.token)
    assert (await FakeRunner(server, first, None).http("DELETE", "")).status_code == 401
    await FakeRunner(server, second, None).assignment("ant")
    assert [each["sentence"] for each in (await server.admin("GET", "/actions"))["actions"]][
        1:3
    ] == [
        "A command on the database made the runner token up, in place of any of that name.",
        "boss revoked the runner token test.",
    ]


@pytest.mark.on_nodes
@pytest.mark.slow
async def test_neither_limits_on_an_address_nor_a_private_server_shut_a_runner_out(start_server):
    server = await start_server(connections_per_address=2, address_request_rate="6 per hour")
    runner, names = await FakeRunner.start(server), ["ant", "bee", "cat", "dog"]
    for name in names:
        await runner.host(name, ladder="checkers")
    await server.admin("PUT", "/registration", {"registration": "closed"})
    for name in names:
        socket = await runner.connect(name)
        await socket.must("leave_ladder", ladder="checkers")
        await socket.settle()
    lobby = await server.get("/lobby", by="ada")
    assert [each["hosted"] for each in lobby["players"]] == [True] * 4
    assert (await server.get("/players/ant", by="ada"))["hosted"]
    assert (await hosting_of(server, "ant"))["status"] == "online"


@pytest.mark.slow
async def test_an_owner_keeps_only_the_newest_logs_of_hosted_seats(start_server):
    server = await start_server(logs_per_bot=2)
    runner = await FakeRunner.start(server)
    await runner.host("ant", label="one")
    ant, eve, played = await runner.connect("ant"), await server.connect("eve"), []
    for number in range(3):
        played.append(match := await concede(eve, ant, "tic-tac-toe"))
        seat = (await server.get(f"/matches/{match}"))["players"].index("ant")
        await runner.must("PUT", f"/logs/{match}/{seat}", {"log": "replaced"})
        await runner.must("PUT", f"/logs/{match}/{seat}", {"log": f"secret {number}"})
    assert (await runner.http("PUT", f"/logs/{match}/{1 - seat}", {"log": ""})).status_code == 404
    logs = (await server.get("/bots/ant/logs", by="ada"))["logs"]
    assert [each["match"] for each in logs] == [played[2], played[1]]
    log = await server.get(f"/bots/ant/logs/{match}", by="ada")
    assert (log["log"], log["version"], log["result"]["winner"]) == ("secret 2", "one", seat)
    for path in (f"/matches/{match}", "/history/export?moves=true&decks=true", "/me/export"):
        assert "secret" not in (await server.http("GET", path, by="boss")).text


async def test_a_runner_whose_token_is_replaced_before_it_leaves_has_died(server):
    await upload(server, "ant")
    for has_left in (True, False, False, False, None):
        assert (await hosting_of(server, "ant"))["versions"][0]["status"] != "rejected"
        with for_writing(server.engine).begin() as db:
            runner = FakeRunner(server, provide_runner_token(db, "up"), None)
        assert bool((await runner.poll())["builds"]) == (has_left is not None)
        if has_left:
            await runner.must("DELETE", "")
    assert "3 runners have stopped" in (await hosting_of(server, "ant"))["versions"][0]["problem"]


@pytest.mark.on_nodes
async def test_a_log_comes_only_from_the_bots_runner_and_only_soon_after_the_match(
    server, runner, monkeypatch
):
    match, seat = await play_a_hosted_match(server, runner, await server.connect("eve"))
    other = await FakeRunner.start(server, max_bots=0)
    impostor = FakeRunner(server, other.token, None)
    impostor.id = runner.id

    async def status(sender, log="forged"):
        return (await sender.http("PUT", f"/logs/{match}/{seat}", {"log": log})).status_code

    assert [await status(other), await status(impostor)] == [404, 404]
    await runner.must("DELETE", "")
    assert [await status(runner, "late"), await status(impostor)] == [204, 404]
    monkeypatch.setattr("duelhall_server.hosting.log_store.MAX_DELAY", timedelta(0))
    assert await status(runner) == 404
    assert (await server.get(f"/bots/ant/logs/{match}", by="ada"))["log"] == "late"
