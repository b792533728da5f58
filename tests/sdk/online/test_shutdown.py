"""`bot run` in a real process, which gets signals as a terminal or a service manager sends them."""

import signal
import sys

import psutil
import pytest

from tests.support.wire import eventually, from_now, won_by

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")

FIRST = "def choose(self, turn):\n    return turn.legal[0]"


@pytest.fixture
def run_bot(server, commands, write_bot):
    async def run(*flags, body=FIRST):
        env = {"DUELHALL_URL": server.url, "DUELHALL_TOKEN": await server.bot_account("robot")}
        running = commands.start("bot", "run", write_bot(body), *flags, env=env)
        await running.wait_for_output("is online")
        return running

    return run


def signal_all(running, kind):
    parent = psutil.Process(running.pid)
    for process in [*parent.children(recursive=True), parent]:
        process.send_signal(kind)


async def rival_on_ladder(server):
    rival = await server.bot("rival")
    await rival.must("join_ladder", ladder="tic-tac-toe")
    return rival, await rival.expect("state")


@pytest.mark.parametrize(
    "kind", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
async def test_it_takes_no_new_match_and_finishes_the_one_that_runs(server, run_bot, kind):
    running = await run_bot("--ladder", "tic-tac-toe")
    rival, state = await rival_on_ladder(server)
    signal_all(running, kind)
    await running.wait_for_output(
        "taking no new match, and finishing 1 match; Ctrl-C again resigns"
    )
    await rival.must("challenge", opponent="robot", game="tic-tac-toe")
    assert (await rival.expect("challenge_closed"))["message"] == "it is about to go offline"
    last = (await rival.play_out(state))[-1]
    assert last["result"]["reason"] not in ("resignation", "timeout")
    assert await running.wait_for_exit() == 0 and "Traceback" not in running.output
    assert len(server.sql("SELECT id FROM matches")) == 1


async def test_a_second_signal_resigns_also_an_untimed_match_in_which_the_bot_hangs(
    server, run_bot
):
    running = await run_bot(body="def choose(self, turn):\n    time.sleep(600)")
    person = await server.connect("person")
    await person.must("challenge", opponent="robot", game="tic-tac-toe", clock=None)
    if (state := await person.expect("state"))["legal"]:
        await person.move(state)
    await running.wait_for_output("a slow move")
    signal_all(running, signal.SIGINT)
    await running.wait_for_output("finishing 1 match")

    while running.poll() is None and "resigning 1 match" not in running.output:
        running.send_signal(signal.SIGINT)  # Two that come at once count as one.
        await server.get("/games")
    result = (await person.ending(state["match"]))["result"]
    assert result == won_by(state["seat"], "resignation")
    assert await running.wait_for_exit() == 0


@pytest.mark.slow
async def test_it_finishes_a_tournament_s_game_and_begins_no_other(server, run_bot):
    cup = {"name": "cup", "game": "tic-tac-toe", "starts_at": from_now(3000), "games": 2}
    await server.admin("POST", "/tournaments", cup)
    running = await run_bot("--tournament", "cup")
    await (rival := await server.bot("rival")).must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    state = await rival.expect("state")
    running.send_signal(signal.SIGINT)

    async def takes_no_games():
        connections = server.application.connections
        return (robot := connections.find_online("robot")) and connections.newest_of(
            robot.id
        ).games == []

    await eventually(takes_no_games)
    assert (await rival.play_out(state))[-1]["result"]["reason"] not in ("resignation", "timeout")
    assert await running.wait_for_exit() == 0 and "disconnected" not in running.output
    assert len(server.sql("SELECT id FROM matches")) == 1


@pytest.mark.slow
async def test_with_no_match_it_stops_though_the_server_is_gone(server, run_bot):
    running = await run_bot("--ladder", "tic-tac-toe")
    await server.stop()
    await running.wait_for_output("reconnecting")
    running.send_signal(signal.SIGINT)
    assert await running.wait_for_exit() == 0
