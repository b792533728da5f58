"""The example of docs/game-designers/adding-a-game.md, installed as a package of its own."""

import shutil
import sys

import pytest

from tests.install.test_install import ROOT, uv
from tests.support.commands import Commands
from tests.support.house import prepare_small_house
from tests.support.wire import Site, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def with_pig(tmp_path_factory):
    """The environment of a process in which it is installed."""
    folder = tmp_path_factory.mktemp("pig")
    source = shutil.copytree(ROOT / "games/examples/pig", folder / "source")
    target = ("--python", sys.executable, "--target", folder / "installed")
    uv("pip", "install", *target, "--no-deps", source)
    return {"PYTHONPATH": str(folder / "installed")}


async def test_the_house_and_a_person_play_it_on_a_server(commands, with_pig, tmp_path):
    assert "no game 'pig'" in await commands.fails("rules", "pig")
    prepare_small_house(tmp_path, except_for=("rulebase", "minimax"))
    up = commands.start("up", "--port", 0, env=with_pig)
    async with Site(await up.url()) as site:

        async def the_house_is_rated():
            rated = {row["name"] for row in (await site.get("/ladders/pig"))["standings"]}
            return {"house-rulebase", "house-minimax"} <= rated

        await eventually(the_house_is_rated)
        person = await site.connect("person")
        terms = {"opponent": "house-minimax", "game": "pig", "options": {"goal": 100}}
        offer = await person.must("challenge", **terms)
        states = await person.play_out(await person.expect("state", challenge=offer["challenge"]))
        assert states[-1]["result"]["reason"] == "goal"
        assert max(states[-1]["view"]["scores"]) + states[-1]["view"]["pot"] >= 100
        replay = await site.get(f"/matches/{states[0]['match']}/states")
        assert replay["states"][-1]["view"] == states[-1]["view"]
    assert "resigning" not in up.output


def test_it_passes_the_conformance_suite(with_pig):
    with Commands(ROOT, [sys.executable, "-m", "pytest", "-n0"]) as suite:
        done = suite.run("tests/games/test_conformance.py", "-k", "pig", env=with_pig)
    assert done.returncode == 0, done.stdout
