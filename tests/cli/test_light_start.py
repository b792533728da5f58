"""A bot's processes load nothing of the server, the lab or their heavy libraries."""

import re
import subprocess
import sys
from collections import defaultdict

import pytest

HEAVY = {
    *("duelhall_server", "duelhall_migrations", "duelhall_lab", "duelhall_ops"),
    *("sqlalchemy", "fastapi", "uvicorn", "scipy", "matplotlib", "textual"),
}
# Python runs this at the start of every process that has it on its path.
SITECUSTOMIZE = """
import os, sys

class Recorder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if path is None:
            with open(os.path.join(os.path.dirname(__file__), "imports.log"), "a") as log:
                log.write(f"{os.getpid()} {name}\\n")

sys.meta_path.insert(0, Recorder)
"""


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Return a function that gives the top-level packages that each child process has imported."""
    (folder := tmp_path / "recorder").mkdir()
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE)
    monkeypatch.setenv("PYTHONPATH", str(folder))

    def by_process():
        packages = defaultdict(set)
        for line in (folder / "imports.log").read_text().splitlines():
            process, name = line.split()
            packages[process].add(name)
        return list(packages.values())

    return by_process


def test_importing_the_sdk(imported):
    subprocess.run([sys.executable, "-c", "from duelhall import *"], check=True)
    (packages,) = imported()
    assert "duelhall" in packages and not packages & HEAVY


def test_the_rules_command_loads_no_other(commands):
    done = commands.run("rules", "checkers", stdin="", env={"PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"(?m)^import '(duelhall(?:_cli\.\w+)?)'", done.stderr))
    assert loaded == {"duelhall_cli.main", "duelhall_cli.rules"}


@pytest.mark.parametrize("bot", ["minimax", "mine.py", "mine.rules"])
async def test_running_a_bot_through_a_match(server, commands, imported, bot):
    player = await server.connect("player")
    env = {"DUELHALL_URL": server.url, "DUELHALL_TOKEN": await server.bot_account("robot")}
    if "." in bot:
        assert commands.run("bot", "new", bot, "--game", "tic-tac-toe").returncode == 0
    await commands.start("bot", "run", bot, "--move-ms", 20, env=env).wait_for_output(
        "robot is online"
    )
    await player.must("challenge", opponent="robot", game="tic-tac-toe")
    *_, last = await player.play_out(await player.expect("state"))
    assert last["turn"] >= 5, "the bot did not play the match out"
    processes = [packages for packages in imported() if "duelhall" in packages]
    assert len(processes) > 1 + ("." in bot), "no worker process was recorded"
    assert not set().union(*processes) & HEAVY
