"""Hosted bots from the command line, with a real `up` and real runners in the sandbox."""

import asyncio
import shutil
import signal
import zipfile

import psutil
import pytest

from duelhall_cli.printing import plain_text
from tests.support.commands import free_ports, wait_until_ended
from tests.support.hosted_bots import (
    after_the_bot_has_moved,
    bot_files,
    challenge,
    upload,
    wait_until_online,
)
from tests.support.house import prepare_small_house
from tests.support.wire import Site, eventually

PASSWORD = "long enough\n"
CPP_BOT = r"""
#include <iostream>
#include <string>
int main() {
    for (std::string line; std::getline(std::cin, line);) {
        auto start = line.find("\"legal\":[\"");
        if (start == std::string::npos) continue;
        start += 10;
        std::cerr << "\033]0;title\007\033[31mthinking\033[0m" << std::endl;
        std::cout << line.substr(start, line.find('"', start) - start) << std::endl;
    }
}
"""


def test_a_bot_s_text_cannot_control_a_terminal():
    text = "\x1b[1;31mred\x1b[0m\r\x1b]0;title\x07\x9b2J\u202e é\tkept\n"
    assert plain_text(text) == "red]0;title2J é\tkept\n"


@pytest.fixture
def command(commands):
    """Return a coroutine function that runs a line which must succeed, and returns its output."""

    async def run(line, url, stdin=""):
        env = {"DUELHALL_URL": url}
        done = await asyncio.to_thread(commands.run, *line.split(), stdin=stdin, env=env)
        assert done.returncode == 0, done
        return done.stdout

    return run


def runner_of(up):
    """Return the child of `up` that has a sandbox under it, or None."""
    for child in psutil.Process(up.pid).children():
        if any("fork_server" in " ".join(each.cmdline()) for each in child.children()):
            return child
    return None


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
async def test_a_cpp_bot_is_uploaded_and_then_rated_with_no_client(
    commands, command, sandbox, tmp_path, exits
):
    prepare_small_house(tmp_path)
    up = commands.start("up", "--port", 0)
    site = await exits.enter_async_context(Site(url := await up.url()))
    await command("db operator teacher", url, PASSWORD)
    await command("login teacher", url, PASSWORD)

    (tmp_path / "mine.cpp").write_text(CPP_BOT)
    output = await command("bot upload mine.cpp --as robot --ladder tic-tac-toe", url)
    assert "robot is online with version 1" in output

    async def is_rated():
        standings = (await site.get("/ladders/tic-tac-toe"))["standings"]
        return any(row["name"] == "robot" and row["games"] > 1 for row in standings)

    await eventually(is_rated)
    assert "robot is paused" in await command("bot pause robot", url)
    logs = await command("bot logs robot", url)
    assert "thinking" in logs and "house-" in logs and "\x1b" not in logs

    (tmp_path / "mine.cpp").write_text(CPP_BOT.replace("start += 10", "strat += 10"))
    arguments = ("bot", "upload", "mine.cpp", "--as", "robot", "--url", url)
    failed = await asyncio.to_thread(commands.run, *arguments)
    assert failed.returncode == 1
    assert "strat" in failed.stderr and "version 2 of robot is rejected" in failed.stderr

    await command("bot download robot", url)
    await command("admin ladder download tic-tac-toe all.zip", url)
    for file in ("robot-1.zip", "all.zip"):
        with zipfile.ZipFile(tmp_path / file) as archive:
            (source,) = (name for name in archive.namelist() if name.endswith("mine.cpp"))
            assert archive.read(source).decode() == CPP_BOT

    # `up` replaces a runner that dies.
    first = runner_of(up)
    first.kill()
    await command("bot resume robot", url)
    player = await site.connect("player")

    async def is_back():
        offer = await player.ask("challenge", opponent="robot", game="tic-tac-toe")
        return offer["type"] == "ok"

    await eventually(is_back)
    await player.play_out(await player.expect("state"))
    assert runner_of(up).pid != first.pid
    descendants = psutil.Process(up.pid).children(recursive=True)
    up.send_signal(signal.SIGINT)
    assert await up.wait_for_exit() == 0 and "Traceback" not in up.output
    await wait_until_ended(descendants)


@pytest.mark.slow
async def test_a_second_runner_resumes_the_match_of_one_that_is_killed(
    start_server, commands, sandbox, tmp_path
):
    server = await start_server(uploads="all", runner_lease_ms=3000)
    token = (await server.admin("POST", "/runner-tokens", {"name": "both"}))["token"]
    (tmp_path / "token").write_text(token + "\r\n", "utf-16")
    first = commands.start("runner", "--url", server.url, env={"DUELHALL_RUNNER_TOKEN": token})
    await upload(server, "robot", ladder=None)
    await wait_until_online(server, "robot")
    second = commands.start("runner", "--url", server.url, "--token-file", "token")
    await second.wait_for_output("online at .* in a sandbox")

    player = await server.connect("player")
    state = await after_the_bot_has_moved(player, await challenge(player, "robot", rated=True))
    descendants = psutil.Process(first.pid).children(recursive=True)
    assert any("bot.py" in each.cmdline() for each in descendants)
    first.kill()
    await wait_until_ended(descendants)
    last = (await player.play_out(state))[-1]
    assert last["rated"] and last["result"]["reason"] not in ("resignation", "timeout", "aborted")
    second.send_signal(signal.SIGINT)
    assert await second.wait_for_exit() == 0 and "Traceback" not in second.output


@pytest.mark.slow
async def test_a_refused_upload_says_why_and_makes_no_account(server, commands, command, tmp_path):
    (tmp_path / "robot").mkdir()
    for name, content in bot_files().items():
        (tmp_path / "robot" / name).write_bytes(content)
    uploading = ("bot", "upload", "robot", "--url", server.url)
    await command("login student --register", server.url, PASSWORD)
    assert "roster" in await commands.fails(*uploading)
    token = (await command("bot create other", server.url)).strip()
    (tmp_path / "robot" / "token.txt").write_text(token)
    assert "'token.txt' holds one of your tokens" in await commands.fails(*uploading)
    assert server.sql("SELECT name FROM accounts WHERE kind = 'bot'") == [("other",)]
    wrong_kind = {"DUELHALL_RUNNER_TOKEN": token}
    assert "no runner token" in await commands.fails("runner", "--url", server.url, env=wrong_kind)


@pytest.mark.slow
async def test_without_a_sandbox_a_runner_refuses_and_up_goes_on(commands, sandbox, tmp_path):
    no_landlock = "import landlockpy\nlandlockpy.supported = lambda: False\n"
    (tmp_path / "sitecustomize.py").write_text(no_landlock)
    env = {"PYTHONPATH": str(tmp_path), "PATH": str(tmp_path), "DUELHALL_RUNNER_TOKEN": "dhr_x"}
    refusal = await commands.fails(
        "runner", "--url", f"http://127.0.0.1:{free_ports(1)[0]}", env=env
    )
    assert "no sandbox" in refusal and "--trusted" in refusal
    prepare_small_house(tmp_path)
    up = commands.start("up", "--port", 0, env=env)
    assert "duelhall runner" in await up.wait_for_output("hosting is off.*\n")
    async with Site(await up.url()) as site:
        assert (await site.get("/games"))["games"]
