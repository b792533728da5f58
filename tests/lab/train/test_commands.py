"""`lab train`, in real processes."""

import asyncio
import json

import pytest

from tests.support.wire import eventually


@pytest.mark.slow
async def test_the_commands_write_files_that_duel_and_bot_run_take(commands, server, tmp_path):
    small = ("--test-games", 4, "--json")
    pbil = ("pbil", "token-battle", "--equal", "--generations", 1, "--population", 3)
    clones = ("clone-fight", "arcomage", "rulebase", "--rounds", 1, "--lock", "low-tower")
    found = {}
    for out, how in {
        "one": (*pbil, "--games", 4, "--jobs", 1),
        "two": (*pbil, "--games", 4, "--jobs", 2),
        "clones": (*clones, "--games", 2, "--jobs", 1),
        "rules": ("dynamic", "arcomage", "--tests", 1, "--games", 10, "--jobs", 1),
    }.items():
        done = await asyncio.to_thread(commands.run, "lab", "train", *how, *small, "--out", out)
        found[out] = json.loads(done.stdout)
        assert "<svg" in (tmp_path / out / "curve.svg").read_text()
        if out != "two":
            duel = ("duel", how[1], found[out]["file"], "random", "--games", 2, "--nodes", 50)
            assert (await asyncio.to_thread(commands.run, *duel, "--jobs", 1)).returncode == 0
    assert found["one"]["values"] == found["two"]["values"]
    assert found["one"]["tests"] == found["two"]["tests"]
    assert len(found["rules"]["turning_points"]) == 8
    assert "try king" in await commands.fails(
        "lab", "train", "clone-fight", "checkers", "--lock", "kng"
    )
    again = "lab", "train", "pbil", "checkers", "training/trained.toml"
    assert "would overwrite" in await commands.fails(*again)
    assert "no numbers" in await commands.fails("lab", "train", "pbil", "checkers", "random")

    env = {"DUELHALL_URL": server.url, "DUELHALL_TOKEN": await server.bot_account("robot")}
    await commands.start(
        "bot", "run", "rules/rulebases.rules", "--learn", "online.rules", env=env
    ).wait_for_output("is online")
    before, opponent = (tmp_path / "online.rules").read_text(), await server.connect("rival")
    offer = await opponent.must("challenge", opponent="robot", game="arcomage")
    await opponent.play_out(await opponent.expect("state", challenge=offer["challenge"]))

    async def has_changed():
        return (tmp_path / "online.rules").read_text() != before

    await eventually(has_changed)
