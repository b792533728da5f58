"""The package installs outside the checkout and runs there, with no extras."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.commands import Commands
from tests.support.house import check_that_the_house_plays, prepare_small_house
from tests.support.wire import Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
UV = os.environ.get("UV") or shutil.which("uv")


# An audit imports all that it needs for any one game, and tests/ops/audit runs it on all of them.
SHORT_AUDIT = """
from duelhall_cli.main import main
from duelhall_ops.audit import secrecy
secrecy.game_ids = lambda: ["tic-tac-toe"]
main()
"""


def uv(*arguments, **env):
    env["CFLAGS"] = "-O0"  # Optimising is most of a build's time, and every other test has had it.
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True, env=os.environ | env)


@pytest.fixture(autouse=True)
def shared_caches(monkeypatch, tmp_path_factory):
    """Let the builds share Cython's output, and the processes share their bytecode."""
    translated = os.environ.get("CYTHON_CACHE_DIR") or tmp_path_factory.getbasetemp() / "cython"
    monkeypatch.setenv("CYTHON_CACHE_DIR", str(translated))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def install(folder, source, **env):
    """Install Duelhall without extras in the folder's environment, and return its command."""
    pins = ("--constraints", ROOT / ".ci/requirements.txt")
    # Most of the libraries' files are never imported.
    uv("pip", "install", "--python", folder / "venv", "--no-compile-bytecode", *pins, source, **env)
    return folder / "venv" / "bin" / "duelhall"


async def check_that_up_works(commands):
    """Return what `up` has printed."""
    up = commands.start("up", "--port", 0)
    async with Site(await up.url()) as site:
        await check_that_the_house_plays(site)
        async with httpx.AsyncClient(base_url=site.url, trust_env=False) as browser:
            for path in ("/", "/static/js/pages/match.js", "/boards/arcomage/board.css"):
                assert (await browser.get(path)).status_code == 200
        await check_that_an_author_gets_on_the_ladder(commands, site)
    up.terminate()
    await up.wait_for_exit()
    return up.output


async def check_that_an_author_gets_on_the_ladder(commands, site):
    for step in ("new mine.py", "new mine.rules"):
        assert commands.run("bot", *step.split()).returncode == 0
    duel = commands.run("duel", "arcomage", "mine.py", "mine.rules", "--games", 2, "--json")
    assert json.loads(duel.stdout)["games"] == 2 and "resigning" not in duel.stderr
    env = {"DUELHALL_URL": site.url, "DUELHALL_TOKEN": await site.bot_account("robot")}
    running = commands.start("bot", "run", "mine.py", "--ladder", "arcomage", env=env)
    assert "resignation" not in await running.wait_for_output(r"(beat|lost to|drew with) house-.*")


async def check_that_each_missing_extra_is_named(commands, folder):
    """Run a command that needs each extra. None should get as far as connecting."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        postgres = f"postgresql://{address}/duelhall"
        for extra, line in [
            ("postgres", f"serve --port 0 --db {postgres}"),
            ("postgres", f"db upgrade --db {postgres}"),
            ("postgres", f"history --db {postgres}"),
            ("cluster", f"serve --port 0 --db {postgres} --nats nats://{address}"),
            ("cluster", f"serve --port 0 --db {postgres} --nats nats://{address} --workers 2"),
            ("lab", "lab balance token-battle --games 200"),
            ("dataset", "lab dataset checkers --out games.parquet"),
            ("dask", f"duel checkers random random --games 2 --scheduler tcp://{address}"),
        ]:
            assert f"pip install 'duelhall[{extra}]'" in await commands.fails(*line.split()), line
    with Commands(folder, [folder / "venv/bin/python", "-c"]) as python:
        done = python.run("from duelhall_lab import zoo; zoo.env('checkers')")
    assert "duelhall[pettingzoo]" in done.stderr.splitlines()[-1]


@pytest.mark.long
async def test_a_wheel_that_is_built_from_the_source_distribution_runs_compiled(tmp_path):
    # CI names the newest Python here, as it compiles for the oldest itself.
    uv("venv", tmp_path / "venv", "--python", os.environ.get("NEWEST_PYTHON", sys.executable))
    uv("build", "--python", tmp_path / "venv", "--out-dir", tmp_path / "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with Commands(tmp_path, [install(tmp_path, wheel)]) as commands:
        assert "running uncompiled" not in await check_that_up_works(commands)
        assert (tmp_path / "duelhall.db").exists()
        await check_that_each_missing_extra_is_named(commands, tmp_path)


@pytest.mark.long
async def test_an_install_from_git_with_no_compiler_runs_uncompiled(tmp_path):
    uv("venv", tmp_path / "venv", "--python", sys.executable)
    program = install(tmp_path, f"duelhall @ git+{ROOT.as_uri()}", CC="false")
    prepare_small_house(tmp_path)
    with Commands(tmp_path, [program]) as commands:
        assert (await check_that_up_works(commands)).count("running uncompiled") == 1
    audit = Commands(tmp_path, [program.with_name("python"), "-c", SHORT_AUDIT]).run("audit")
    assert audit.returncode == 0 and "secrets changed in tic-tac-toe" in audit.stdout, audit
