"""The package installs outside the checkout and runs there, with no extras ."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.commands import Commands
from tests.support.wire import Site, house_has_played

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
UV = os.environ.get("UV") or shutil.which("uv")


def uv(*arguments, **env):
    env["CFLAGS"] = "-O0"  # Optimising is most of a build's time, and every other test has had it.
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True, env=os.environ | env)


@pytest.fixture(autouse=True)
def shared_caches(monkeypatch, tmp_path_factory):
    """Let the builds share Cython's output, and the processes share their bytecode."""
    translated = os.environ.get("CYTHON_CACHE_DIR") or tmp_path_factory.getbasetemp() / "cython"
    monkeypatch.setenv("CYTHON_CACHE_DIR", str(translated))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def install(folder, way):
    """Install Duelhall without extras in a new environment, and return its command."""
    source = f"duelhall @ git+{ROOT.as_uri()}"
    # CI names the newest Python here, so that one compiled build is for that.
    newest = os.environ.get("NEWEST_PYTHON")
    python = ["--python", newest] if newest and way == "git" else []
    uv("venv", folder / "venv", *python)
    if way != "git":
        # The wheel is built from the source distribution, so that is checked too.
        compiler = {"CC": "false"} if way == "no compiler" else {}
        uv("build", "--python", folder / "venv", "--out-dir", folder / "dist", ROOT, **compiler)
        (source,) = (folder / "dist").glob("*.whl")
    pins = ("--constraints", ROOT / ".ci/requirements.txt")
    # Most of the libraries' files are never imported.
    uv("pip", "install", "--python", folder / "venv", "--no-compile-bytecode", *pins, source)
    return folder / "venv" / "bin" / "duelhall"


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
            ("dask", f"duel checkers random random --games 2 --scheduler tcp://{address}"),
        ]:
            assert f"pip install 'duelhall[{extra}]'" in await commands.fails(*line.split()), line
    with Commands(folder, [folder / "venv/bin/python", "-c"]) as python:
        done = python.run("from duelhall_lab import zoo; zoo.env('checkers')")
    assert "duelhall[pettingzoo]" in done.stderr.splitlines()[-1]


@pytest.mark.long
@pytest.mark.parametrize("way", ["wheel", "git", "no compiler"])
async def test_an_installed_duelhall_runs_up(tmp_path, way):
    program = [install(tmp_path, way)]
    with Commands(tmp_path, program) as commands:
        up = commands.start("up", "--port", 0)
        async with Site(await up.url()) as site:
            assert await house_has_played(site)
            async with httpx.AsyncClient(base_url=site.url, trust_env=False) as browser:
                for path in ("/", "/static/js/pages/match.js", "/boards/arcomage/board.css"):
                    assert (await browser.get(path)).status_code == 200
            await check_that_an_author_gets_on_the_ladder(commands, site)
        assert up.output.count("running uncompiled") == (way == "no compiler")
    if way == "wheel":
        with Commands(tmp_path, program) as commands:
            await check_that_each_missing_extra_is_named(commands, tmp_path)
    # Once the bots have stopped, which would starve it. The three ways install the same Python
    # files, and tests/ops audits the compiled games.
    if way == "no compiler":
        audit = Commands(tmp_path, program).run("audit")
        assert audit.returncode == 0, audit.stdout
