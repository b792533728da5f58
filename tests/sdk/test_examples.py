"""The examples of docs/bot-authors/ and bots/examples/, as they are written there."""

import asyncio
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from duelhall import jobs, saved_tokens
from duelhall.loader import load_bot
from duelhall_bots.new_bots import write_bot
from duelhall_games import game_ids, load_game
from tests.support.commands import Commands
from tests.support.docs import code_block, code_blocks
from tests.support.playing import playthrough, turn_at

ROOT = Path(__file__).parents[2]
PYTHON = code_blocks("bot-authors", "python")
PROGRAMS = [code for code in PYTHON if "DUELHALL_URL" in code]
# An `OnnxBot` needs a model, and `Features` are no bot. Each has a test of its own.
CLASSES = [code for code in PYTHON if code not in PROGRAMS and "class " in code]
BOTS = [code for code in CLASSES if "OnnxBot" not in code and "(Features)" not in code]

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def plays_legally(path):
    bot = load_bot(str(path))
    (game,) = map(load_game, bot.games)
    states = [state for state, *_ in playthrough(game, 0) if not state.result][::4]
    for state in states:
        assert jobs.decide(bot, turn_at(game, state.position())).move in state.legal()
    return game.id


async def meet_on_ladder(server, ladder):
    """The first state of a match against whoever else joins."""
    rival = await server.bot("rival")
    await rival.must("join_ladder", ladder=ladder)
    state = await rival.expect("state")
    await rival.must("leave_ladder", ladder=ladder)
    return rival, state


async def finish(rival, state):
    last = (await rival.play_out(state))[-1]
    assert last["result"]["reason"] not in ("resignation", "timeout", "aborted")
    return last


@pytest.mark.parametrize("code", [*BOTS, (ROOT / "bots/examples/cautious.py").read_text()])
def test_an_example_bot_plays(code, tmp_path):
    (tmp_path / "bot.py").write_text(code)
    assert plays_legally(tmp_path / "bot.py")


@pytest.mark.parametrize("game", game_ids())
@pytest.mark.parametrize("name", ["mine", "new folder/mine.rules"])
def test_a_new_bot_plays_its_game(tmp_path, game, name):
    assert plays_legally(write_bot(tmp_path / name, game)) == game


async def test_a_new_bot_replaces_no_file_and_a_mistake_leaves_none(commands, tmp_path):
    (tmp_path / "mine.py").write_text("my work")
    assert "mine.py exists already" in await commands.fails("bot", "new", "mine")
    assert "no starter for .rb files" in await commands.fails("bot", "new", "mine.rb")
    assert "no game 'chess'" in await commands.fails("bot", "new", "other", "--game", "chess")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my work"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".py", ".rules"])
async def test_the_tutorial_puts_a_bot_on_the_ladder(server, commands, suffix):
    block = code_block("bot new my-bot.py", "bot-authors").replace(".py", suffix)
    *steps, last = (shlex.split(line, comments=True)[1:] for line in block.splitlines())
    env = {"DUELHALL_URL": server.url}
    for step in steps:
        step += ["--games", "4", "--jobs", "1"] if step[0] == "duel" else []
        done = await asyncio.to_thread(commands.run, *step, stdin="a long password\r\n", env=env)
        assert done.returncode == 0, done
    running = commands.start(*last, env=env)
    await finish(*await meet_on_ladder(server, "arcomage"))
    await running.wait_for_output("(beat|lost to|drew with) rival")
    assert "my-bot" in [row["name"] for row in (await server.get("/ladders/arcomage"))["standings"]]
    credentials = {"name": "my-name", "password": "a long password"}
    assert (await server.http("POST", "/login", credentials)).is_success

    await asyncio.to_thread(commands.run, "logout", "--bots", env=env)
    assert await running.wait_for_exit() == 1
    assert "duelhall login" in await commands.fails(*last, env=env)


@pytest.mark.parametrize("code", PROGRAMS, ids=["run", "client"])
async def test_an_example_program_plays_on_the_ladder(server, tmp_path, monkeypatch, code):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    token = await server.bot_account("robot")
    with saved_tokens.edit_tokens(server.url) as tokens:
        tokens.bots["robot"] = token
    (tmp_path / "program.py").write_text(code)
    with Commands(tmp_path, [sys.executable]) as python:
        running = python.start(
            "program.py", env={"DUELHALL_URL": server.url, "DUELHALL_TOKEN": token}
        )
        assert "robot" in (await finish(*await meet_on_ladder(server, "tic-tac-toe")))["players"]
        running.terminate()
        await running.wait_for_exit()


@needs_node
async def test_the_javascript_bot_plays_through_a_restart_until_its_token_is_revoked(
    server, tmp_path
):
    env = {"DUELHALL_TOKEN": await server.bot_account("robot")}
    with Commands(tmp_path, ["node", "--experimental-websocket"]) as node:
        running = node.start(ROOT / "bots/examples/plain.mjs", "token-battle", server.url, env=env)
        _, state = await meet_on_ladder(server, "token-battle")
        await server.restart()
        rival = await server.bot("rival")
        await finish(rival, await rival.expect("state", match=state["match"]))
        await running.wait_for_output(f"(won|lost|drew) {state['match']}")

        offer = await rival.must("challenge", opponent="robot", game="arcomage")
        await finish(rival, await rival.expect("state", challenge=offer["challenge"]))
        await server.http("DELETE", "/bots/robot/tokens", by="robot-owner")
        assert await running.wait_for_exit() == 1 and "for good" in running.output
