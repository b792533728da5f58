"""What `--scheduler` does before it has a cluster: its refusals, and the files that it sends."""

import shutil
import socket
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path

import pytest

from duelhall import BotError, DuelhallError
from duelhall.loader import snapshot_source
from duelhall.packages.dependencies import guess_dependencies, imported_files
from duelhall_cli.commands import app
from duelhall_lab.execution.cluster import builds
from duelhall_lab.execution.cluster.packing import JobPacker
from duelhall_lab.execution.executor import JobExecutor


def run(command):
    return app(command.split(), standalone_mode=False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "command",
    [
        "duel arcomage random random",
        "lab balance arcomage",
        "lab deck token-battle --test 1",
        "lab prices",
        "lab soak arcomage",
        "lab train pbil arcomage",
        "lab train clone-fight arcomage",
        "lab train dynamic arcomage",
        "lab train selfplay tic-tac-toe",
    ],
)
def test_each_command_takes_a_scheduler_and_says_when_dask_is_missing(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(DuelhallError, match=r"pip install 'duelhall\[dask\]'"):
        run(f"{command} --scheduler 127.0.0.1:1")
    with pytest.raises(DuelhallError, match="--jobs or --scheduler, not both"):
        run(f"{command} --scheduler 127.0.0.1:1 --jobs 2")


@pytest.mark.parametrize(
    "address", ["", "127.0.0.1", "127.0.0.1:x", "127.0.0.1:70000", "http://127.0.0.1:1", ":1"]
)
def test_a_malformed_address_is_refused(address):
    with (
        pytest.raises(DuelhallError, match="is like tls://host:8786"),
        JobExecutor(scheduler=address),
    ):
        pass


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_address_without_a_scheduler_is_refused(monkeypatch, listens):
    monkeypatch.setattr("duelhall_lab.execution.cluster.connection._CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        if listens:
            taken.listen()
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(DuelhallError, match=f"^no Dask scheduler answers at {address}$"):
            run(f"lab soak arcomage --scheduler {address}")


def test_other_rules_are_another_build_and_other_line_ends_are_not(tmp_path, monkeypatch):
    ours, copy = builds.this_build(), tmp_path / "games"
    shutil.copytree(files("duelhall_games"), copy, ignore=shutil.ignore_patterns("*.so", "*.pyc"))
    monkeypatch.setattr(builds, "files", lambda p: copy if p == "duelhall_games" else files(p))
    cards = copy / "token_battle" / "cards.csv"
    cards.write_text(cards.read_text(), newline="\r\n")
    assert builds.first_difference(builds.this_build(), ours) is None
    cards.write_text(cards.read_text().replace(",1,", ",2,", 1))
    assert builds.first_difference(builds.this_build(), ours) == "Duelhall's code and rules"


def test_a_bot_takes_along_what_it_imports_or_names_and_nothing_else(tmp_path):
    source = f"""
import plain, package.part
from loose import one
sys.path += [{str(tmp_path / "afar")!r}, str(HERE / "lib")]
import distant, shelved
import_module("late"), open(HERE / "data" / "book.bin"), open("here.txt")
open({str(tmp_path / "afar" / "model.bin")!r}), "{"long" * 999}", "\\0", "..", "/", ""
"""
    imported = {"bot/plain.py": "import deeper", "bot/loose/one.py": "from . import two"}
    modules = "deeper loose/two package/__init__ package/other lib/shelved"
    imported |= {f"bot/{name}.py": "" for name in modules.split()} | {"afar/distant.py": ""}
    named = ["bot/late.py", "bot/data/book.bin", "bot/package/table.csv", "here.txt"]
    others = ["bot/rival.py", "bot/loose/three.py", "bot/data/diary.txt", "afar/model.bin"]
    write({"bot/bot.py": source} | imported | dict.fromkeys(named + others, ""))
    bot = snapshot_source("bot/bot.py")
    assert set(imported_files(bot.path, bot.code)) == {tmp_path / name for name in imported}
    found = guess_dependencies(bot.path, bot.code)
    assert set(found.files) == {tmp_path / name for name in [*imported, *named]}
    assert found.folders == [tmp_path / "afar"]


def test_a_bots_files_are_sent_once_and_within_a_limit(monkeypatch):
    write({"bot.py": "import helper; open('model.bin')", "helper.py": "", "model.bin": "x" * 99})
    sent, job = [], partial(print, snapshot_source("bot.py"))
    packer = JobPacker(lambda bundle: sent.append(bundle) or len(sent))
    assert packer.pack(job) == packer.pack(job)
    assert [sorted(map(len, bundle.values())) for bundle in sent] == [[0, 99]]
    monkeypatch.setattr("duelhall_lab.execution.cluster.packing.MAX_BUNDLE_BYTES", 98)
    with pytest.raises(BotError, match=r"put \S+model.bin on the workers"):
        JobPacker(sent.append).pack(job)
