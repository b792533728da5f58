"""The package installs outside the checkout and runs there, with or without a compiler."""

import json
import os
import shutil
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
def shared_work(monkeypatch, tmp_path_factory):
    """The builds share what Cython makes of the same source, and the processes their bytecode."""
    translated = os.environ.get("CYTHON_CACHE_DIR") or tmp_path_factory.getbasetemp() / "cython"
    monkeypatch.setenv("CYTHON_CACHE_DIR", str(translated))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def install(folder, way):
    source = f"duelhall @ git+{ROOT.as_uri()}"
    # CI names the newest Python here, so that one compiled build is for that.
    newest = os.environ.get("NEWEST_PYTHON")
    python = ["--python", newest] if newest and way == "git" else []
    if way != "git":
        # By way of the source distribution, which then has to be whole too.
        compiler = {"CC": "false"} if way == "no compiler" else {}
        uv("build", "--out-dir", folder / "dist", ROOT, **compiler)
        (source,) = (folder / "dist").glob("*.whl")
    uv("venv", folder / "venv", *python)
    pins = ("--constraints", ROOT / ".ci/requirements.txt")
    # Most of the libraries' files are never imported.
    uv("pip", "install", "--python", folder / "venv", "--no-compile-bytecode", *pins, source)
    return folder / "venv" / "bin" / "duelhall"


async def an_author_gets_on_the_ladder(commands, site):
    for step in ("new mine.py", "new mine.rules"):
        assert commands.run("bot", *step.split()).returncode == 0
    duel = commands.run("duel", "arcomage", "mine.py", "mine.rules", "--games", 2, "--json")
    assert json.loads(duel.stdout)["games"] == 2 and "resigning" not in duel.stderr
    env = {"DUELHALL_URL": site.url, "DUELHALL_TOKEN": await site.bot_account("robot")}
    running = commands.start("bot", "run", "mine.py", "--ladder", "arcomage", env=env)
    assert "resignation" not in await running.says(r"(beat|lost to|drew with) house-.*")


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
            await an_author_gets_on_the_ladder(commands, site)
        assert up.output.count("running uncompiled") == (way == "no compiler")
    # Once the bots have stopped, which would starve it. The three ways install the same Python
    # files, and tests/ops audits the compiled games.
    if way == "no compiler":
        audit = Commands(tmp_path, program).run("audit")
        assert audit.returncode == 0, audit.stdout
