"""The tutorial's own code goes from a dataset to a match against a bot in the sandbox."""

import asyncio
import json
import runpy
import shlex
from importlib.util import find_spec

import pytest

from duelhall_cli.commands import app
from tests.support.docs import DOCS, blocks_of

PAGE = DOCS / "bot-authors/policy-tutorial.md"


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("onnxruntime"), reason="it has no wheel for this Python")
async def test_a_trained_policy_beats_random_and_plays_as_a_hosted_bot(
    server, commands, sandbox, tmp_path, monkeypatch, capsys
):
    lines = [shlex.split(line)[1:] for line in "".join(blocks_of(PAGE, "sh")).splitlines()]
    record, (script,), duel, login, upload, play = lines
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DUELHALL_URL", server.url)
    monkeypatch.setenv("DUELHALL_CACHE_DIR", str(tmp_path / "cache"))
    for name, code in zip((script, "imitator.py"), blocks_of(PAGE, "python"), strict=True):
        (tmp_path / name).write_text(code, "utf-8")

    app([*record, "--jobs", "1"], standalone_mode=False)
    runpy.run_path(script)
    capsys.readouterr()
    app([*duel, "--jobs", "1", "--json"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["score"] > 0.75

    await server.operator(name := login[-1])
    token = (await server.admin("POST", "/runner-tokens", {"name": "test"}))["token"]
    runner = commands.start("runner", env={"DUELHALL_RUNNER_TOKEN": token})
    await runner.wait_for_output("online at .* in a sandbox")
    await asyncio.to_thread(commands.run, *login, stdin="long enough\n")
    done = await asyncio.to_thread(commands.run, *upload)
    assert "imitator is online" in done.stdout, done
    assert "policy.onnx" in done.stderr and "games.parquet" not in done.stderr

    # A socket stands in for the terminal client, and challenges as that does.
    terms = dict(zip(play[1::2], play[2::2], strict=True))
    player = await server.connect(name)
    await player.must("challenge", opponent=terms["--against"], game=terms["--game"])
    last = (await player.play_out(await player.expect("state")))[-1]
    assert last["result"]["reason"] not in ("resignation", "timeout", "aborted")
    runner.terminate()
    await runner.wait_for_exit()
