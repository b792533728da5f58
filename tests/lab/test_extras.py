"""What works without matplotlib and SciPy, and how the rest says that it needs the extra."""

import json
import sys

import pytest

from duelhall import DuelhallError
from duelhall_cli.commands import app
from tests.support.commands import Commands

WITHOUT_EXTRAS = """
import runpy, sys
sys.modules["matplotlib"] = sys.modules["scipy"] = None
runpy.run_module("duelhall_cli", run_name="__main__")
"""


def test_a_duel_and_a_replay_need_no_extra(tmp_path):
    commands = Commands(tmp_path, program=(sys.executable, "-c", WITHOUT_EXTRAS))
    flags = ["--games", 4, "--jobs", 1, "--save", "games", "--json"]
    done = commands.run("duel", "tic-tac-toe", "greedy", "random", *flags)
    low, high = json.loads(done.stdout)["score_interval"]
    assert 0 < low < high <= 1
    assert commands.run("replay", "games").stdout.count("verified") == 4


@pytest.mark.parametrize(
    "command",
    [
        "balance arcomage",
        "propose run",
        "tune arcomage",
        "train pbil arcomage",
        "train clone-fight arcomage",
        "train dynamic arcomage",
    ],
)
def test_a_command_that_draws_a_chart_fails_before_it_plays(command, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(DuelhallError, match=r"pip install 'duelhall\[lab\]'"):
        app(["lab", *command.split(), "--out", str(tmp_path / "out")], standalone_mode=False)
    assert not (tmp_path / "out").exists()
