"""A runner in the test's own process plays uploaded bots on a real server."""

import asyncio
from contextlib import asynccontextmanager

import psutil
import pytest

from duelhall.folders import remove_tree
from duelhall.launcher import LaunchError
from duelhall_ops.runner.api import RunnerApi
from duelhall_ops.runner.config import RunnerConfig
from duelhall_ops.runner.host import HostError, open_host
from duelhall_ops.runner.service import RunnerService, TokenRefusedError
from duelhall_protocol import CloseCode
from tests.support.bot_folders import python_bot
from tests.support.hosted_bots import (
    after_the_bot_has_moved,
    bot_files,
    challenge,
    hosting_once,
    match_log,
    upload,
    wait_until_online,
)
from tests.support.wire import eventually, from_now, until, won_by


@pytest.fixture
async def server(start_server):
    return await start_server(uploads="all", pairing_ms=1)


@pytest.fixture
def start_runner(server, exits, tmp_path, monkeypatch):
    """Return a function that starts a runner. The runner has its `task`, `host` and `token`."""
    monkeypatch.setenv("DUELHALL_CACHE_DIR", str(tmp_path / "cache"))

    @asynccontextmanager
    async def running(name="test", **settings):
        token = await server.admin("POST", "/runner-tokens", {"name": name})
        config = RunnerConfig(server.url, token["token"], trusted=True, **settings)
        with open_host(config) as host:
            runner = RunnerService(config, host)
            runner.task, runner.host, runner.token = asyncio.create_task(runner.run()), host, token
            yield runner
            runner.task.cancel()
            await asyncio.gather(runner.task, return_exceptions=True)

    return lambda *name, **settings: exits.enter_async_context(running(*name, **settings))


async def host_bot(server, name, files=None, ladder=None):
    version = await upload(server, name, files, ladder)
    assert version["status"] == "passed", version
    await wait_until_online(server, name)


def bot_processes():
    children = psutil.Process().children(recursive=True)
    return [each for each in children if "bot.py" in each.as_dict(["cmdline"], [])["cmdline"]]


async def test_a_match_ends_on_its_own_version_and_an_idle_bot_has_no_process(server, start_runner):
    await start_runner()
    await host_bot(server, "robot")
    player = await server.connect("player")
    first = await after_the_bot_has_moved(player, await challenge(player, "robot"))
    assert bot_processes()
    await host_bot(server, "robot", bot_files("v2"))
    second = await challenge(player, "robot")
    for state, label in [(first, "v1"), (second, "v2")]:
        assert (await player.play_out(state))[-1]["result"]["reason"] != "resignation"
        log = await match_log(server, "robot", state["match"])
        assert set(log.splitlines()) == {f"{label} moves"}
    assert not bot_processes()

    blitz = {"initial_ms": 5000, "increment_ms": 0}
    assert "too short" in (await challenge(player, "robot", clock=blitz))["message"]


async def test_a_bot_that_fails_its_trial_is_rejected_with_the_cause(server, start_runner):
    await start_runner()
    crashes = await upload(server, "robot", bot_files(before_move="1 / 0"))
    assert crashes["status"] == "rejected" and "trial at tic-tac-toe" in crashes["problem"]
    assert "ZeroDivisionError" in crashes["trial_log"]
    lacks_tool = await upload(server, "robot", {"bot.toml": b'run = "no-such-language bot"'})
    assert lacks_tool["status"] == "rejected" and "no-such-language" in lacks_tool["problem"]


@pytest.mark.slow
async def test_more_bots_than_seats_all_play_although_one_crashes_and_one_is_refused(
    server, start_runner
):
    await start_runner(seats=2)
    blitz = {"name": "blitz", "game": "tic-tac-toe", "clock": {"initial_ms": 5000}}
    await server.admin("POST", "/ladders", blitz)
    await host_bot(server, "refused", ladder="blitz")
    hosting = await hosting_once(server, "refused", lambda hosting: hosting["problem"])
    assert "ladder blitz" in hosting["problem"] and "too short" in hosting["problem"]

    crashes = bot_files(before_move="assert not state['rated']")
    bots = {"crashes": crashes, "refused": None, "aaa": None, "bbb": None}
    for name, files in bots.items():
        await host_bot(server, name, files, "tic-tac-toe")

    async def all_are_rated():
        assert len(list(server.application.scheduler.starter.directory.newest_first())) <= 1
        standings = (await server.get("/ladders/tic-tac-toe"))["standings"]
        return {row["name"] for row in standings if row["games"] > 1} == set(bots)

    await eventually(all_are_rated)
    lost = (await server.get("/matches?player=crashes"))["matches"][0]
    assert lost["result"]["reason"] == "resignation"
    assert "AssertionError" in await match_log(server, "crashes", lost["id"])


@pytest.mark.slow
async def test_hosted_bots_check_in_and_play_a_tournament_with_their_decks(server, start_runner):
    await start_runner()
    cup = {"name": "cup", "game": "token-battle", "starts_at": from_now(3000), "games": 1}
    await server.admin("POST", "/tournaments", cup)
    for name, bot in [
        ("program", bot_files(manifest='games = ["token-battle"]\ndeck = "random"')),
        ("python", {"bot.toml": b'entry = "random"\ngames = ["token-battle"]'}),
    ]:
        await host_bot(server, name, bot)
        entering = {"tournaments": ["cup"]}
        await server.http("PATCH", f"/bots/{name}/hosting", entering, by=f"{name}-owner")
    await until(lambda: len(server.sql("SELECT * FROM check_ins")) == 2)
    await server.admin("POST", "/tournaments/cup/start", {})

    async def played():
        return (await server.get("/matches?tournament=cup"))["matches"]

    (match,) = await eventually(played)
    assert match["result"]["reason"] not in ("resignation", "aborted", "timeout")


@pytest.mark.slow
async def test_a_match_outlasts_a_restart_of_the_server_a_pause_and_ctrl_c(server, start_runner):
    runner = await start_runner()
    await host_bot(server, "robot")
    player = await server.connect("player")
    await after_the_bot_has_moved(player, await challenge(player, "robot"))
    await server.restart()
    player = await server.connect("player")
    await wait_until_online(server, "robot")
    await server.http("PATCH", "/bots/robot/hosting", {"paused": True}, by="robot-owner")
    runner.interrupt()
    last = (await player.play_out(await player.expect("state")))[-1]
    assert last["result"]["reason"] not in ("resignation", "aborted", "timeout")
    await runner.task
    assert "v1 moves" in await match_log(server, "robot", last["match"])
    assert (await server.admin("GET", "/runners"))["runners"] == []


@pytest.mark.slow
async def test_a_failure_of_the_machine_resigns_nothing(server, start_runner, monkeypatch):
    broken = await start_runner("broken")
    await host_bot(server, "robot")
    player = await server.connect("player")

    # Its builds are deleted, and it makes them again.
    remove_tree(broken.host.cache)
    last = (await player.play_out(await challenge(player, "robot")))[-1]
    assert last["result"]["reason"] != "resignation"

    def refuse(launch):
        raise LaunchError("no space left on device")

    monkeypatch.setattr(broken.host.launcher, "start", refuse)
    playing = asyncio.create_task(player.play_out(await challenge(player, "robot", rated=True)))
    with pytest.raises(HostError, match="no space left"):
        await broken.task
    await start_runner("healthy")
    assert (await playing)[-1]["result"]["reason"] not in ("resignation", "aborted", "timeout")


@pytest.mark.slow
async def test_a_bot_that_cannot_start_in_mid_match_loses_no_rating(server, start_runner):
    first = await start_runner("first")
    needs_the_start = "assert state['turn'] < 2 or 'began' in dir(); began = 1"
    await host_bot(server, "robot", bot_files(before_move=needs_the_start))
    player = await server.connect("player")
    clock = {"initial_ms": 600_000, "increment_ms": 0}
    state = await challenge(player, "robot", rated=True, clock=clock)
    state = await after_the_bot_has_moved(player, state)
    first.interrupt()
    first.interrupt()
    await first.task
    await start_runner("second")
    await player.move(state)

    async def has_failed():
        return "will not count" in await match_log(server, "robot", state["match"])

    await eventually(has_failed)
    assert not [message for message in await player.rest() if message.get("result")]


@pytest.mark.slow
async def test_an_idle_untimed_match_gives_up_its_seat(server, start_runner, monkeypatch):
    await start_runner(seats=2)
    await host_bot(server, "robot")
    player = await server.connect("player")
    idle = await after_the_bot_has_moved(player, await challenge(player, "robot", clock=None))
    assert "your share" in (await challenge(player, "robot"))["message"]
    monkeypatch.setattr("duelhall_ops.runner.capacity.IDLE_S", 0)
    assert (await challenge(player, "robot"))["type"] == "state"
    result = (await player.ending(idle["match"]))["result"]
    assert result == won_by(idle["seat"], "resignation")
    assert "the opponent was idle" in await match_log(server, "robot", idle["match"])


async def test_a_revoked_token_ends_the_runner(server, start_runner):
    runner = await start_runner()

    async def is_online():
        return (await server.admin("GET", "/runners"))["runners"]

    await eventually(is_online)
    await server.admin("DELETE", f"/runner-tokens/{runner.token['id']}")
    with pytest.raises(TokenRefusedError, match="wrong or revoked"):
        await runner.task


@pytest.mark.slow
async def test_bots_move_at_once_and_one_that_is_out_frees_its_process_and_seat(
    server, start_runner
):
    await start_runner(seats=2)
    for name, before_move in [
        ("robot", "pass"),
        ("quitter", "assert (state['turn'], len(state['players'])) != (2, 3)"),
    ]:
        await host_bot(server, name, bot_files("v1", before_move, manifest=""))
    player = await server.connect("player")
    await player.must("challenge", opponents=["robot", "quitter"], game="goofspiel")
    for turn in range(3):
        await player.move(state := await player.expect("state", turn=turn), state["legal"][0])
    state = await player.expect("state", turn=3)
    assert [state["players"][each["seat"]] for each in state["out"]] == ["quitter"]
    assert (await match_log(server, "quitter", state["match"])).count("v1 moves") == 2
    assert (await challenge(await server.connect("other"), "quitter"))["type"] == "state"


@pytest.mark.slow
async def test_a_socket_that_the_server_closes_ends_no_program(server, start_runner, monkeypatch):
    monkeypatch.setattr("duelhall_ops.runner.hosted_bot._RESTART_DELAY_S", 0)
    await start_runner()
    await host_bot(server, "robot")
    player = await server.connect("player")
    state = await after_the_bot_has_moved(player, await challenge(player, "robot"))
    processes = bot_processes()
    connection = server.application.scheduler.starter.connections.newest_of(
        server.sql("SELECT id FROM accounts WHERE name = 'robot'")[0][0]
    )
    connection.close(CloseCode.REFUSED, "too many requests past the rate limit")
    await player.move(state)
    await player.expect("state", turn=state["turn"] + 2)
    assert processes and bot_processes() == processes


@pytest.mark.slow
async def test_a_build_whose_verdict_is_lost_is_judged_again(server, start_runner, monkeypatch):
    monkeypatch.setattr("duelhall_server.hosting.dispatcher._MAX_POLL_WAIT_S", 0.1)
    verdicts, report = [], RunnerApi.report_verdict

    async def lose_the_first(api, upload, verdict):
        verdicts.append(verdict)
        if len(verdicts) > 1:
            await report(api, upload, verdict)

    monkeypatch.setattr(RunnerApi, "report_verdict", lose_the_first)
    await start_runner()
    assert (await upload(server, "robot"))["status"] == "passed"
    assert len(verdicts) == 2


@pytest.mark.slow
async def test_a_frozen_version_checks_in_for_its_own_games_with_its_own_deck(server, start_runner):
    await start_runner()
    frozen = bot_files(manifest='games = ["token-battle"]\ndeck = "random"')
    await host_bot(server, "robot", frozen, "token-battle")
    await server.admin("POST", "/ladders/token-battle/close")
    await host_bot(server, "robot", bot_files("v2"))
    final = {"game": "token-battle", "starts_at": from_now(3000), "seeding": "token-battle"}
    await server.admin("POST", "/tournaments", {"name": "final", **final})
    await server.http("PATCH", "/bots/robot/hosting", {"tournaments": ["final"]}, by="robot-owner")
    await until(lambda: server.sql("SELECT * FROM check_ins"))
    assert "random" in server.sql("SELECT deck FROM check_ins")[0][0]


DECLINES = b"""
from duelhall import Bot

class Declines(Bot):
    def declined_games(self):
        return {"checkers": "it is too hard"}

    def choose(self, turn):
        return turn.legal[0]
"""


@pytest.mark.slow
async def test_a_bot_declines_a_challenge_at_a_game_that_it_declines(server, start_runner):
    await start_runner()
    await host_bot(server, "robot", {"bot.py": DECLINES}, "tic-tac-toe")
    player = await server.connect("player")
    await player.must("challenge", opponent="robot", game="checkers")
    assert (await player.expect("challenge_closed"))["message"] == "it does not play checkers"
    assert (await challenge(player, "robot"))["type"] == "state"


@pytest.mark.slow
async def test_a_hosted_python_bot_accepts_a_draw(server, start_runner):
    await start_runner()
    source = python_bot("return turn.legal[0]") + " games = ['tic-tac-toe']\n"
    source += " def accepts_draw(self, turn): return True\n"
    await host_bot(server, "robot", {"bot.py": source.encode()})
    player = await server.connect("player")
    state = await after_the_bot_has_moved(player, await challenge(player, "robot"))
    await player.must("offer_draw", match=state["match"])
    assert (await player.ending(state["match"]))["result"]["reason"] == "agreement"
