"""The commands that find matches, read the log, reschedule, and rename or delete a bot."""

import asyncio
import re
import shlex

import pytest
from typer.testing import CliRunner

from duelhall import saved_tokens
from duelhall_cli.commands import app
from duelhall_protocol import DuelhallError
from tests.support.scenarios import enrol, play_row_strike
from tests.support.wire import concede, from_now


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    """Runs a command in this process, signed in as `by`, and returns all that it prints."""
    monkeypatch.setattr(saved_tokens, "path", lambda: tmp_path / "tokens.json")
    env = {"DUELHALL_URL": server.url, "DUELHALL_DB": server.db}

    async def run(line, by="boss"):
        with saved_tokens.edit_tokens(server.url) as tokens:
            tokens.person = saved_tokens.Person(name=by, token=await server.account(by))
        done = await asyncio.to_thread(
            CliRunner().invoke, app, shlex.split(line), env=env, catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return done.output

    return run


async def test_an_operator_finds_a_student_reschedules_and_reads_the_log(server, run):
    match = await concede(*await enrol(server))
    await run(f"admin match void {match} --reason 'the power failed'")
    assert re.search(r"zap +Émilie du Châtelet +bot", await run("admin account list emilie"))
    _, row = (await run("admin match list emilie")).splitlines()
    assert "zap (Émilie du Châtelet)" in row and "(void)" in row
    await run(f"admin tournament create cup --game checkers --starts {from_now(600)}")
    await run("admin tournament reschedule cup --starts 2999-01-01T12:00Z")
    moved, _, voided, _ = (line.split("  ")[1] for line in (await run("admin log")).splitlines())
    assert moved == "boss moved the start of the tournament cup to 2999-01-01 12:00:00 UTC."
    assert voided == f"boss voided the match {match}. Reason: the power failed."


async def test_history_says_what_a_search_by_card_leaves_out(server, run):
    await play_row_strike(server)
    server.sql("DELETE FROM cards_played")
    server.sql("INSERT INTO policies VALUES ('cards_unindexed_through', '1')")
    match = await play_row_strike(server)
    for form in ("table", "csv"):
        printed = await run(f"history --card 'Row Strike' --format {form}")
        assert match in printed and "could not be searched by card: 1." in printed
    with pytest.raises(DuelhallError, match="--season must be at least 1"):
        await run("history --season 0")


async def test_history_lists_and_saves_a_match_of_three(server, run, tmp_path):
    await concede(*await server.pair())
    sockets = [await server.connect(name) for name in ("ann", "bob", "cat")]
    for socket in sockets:
        await socket.must("queue", game="goofspiel", seats=3)
    state, *_ = [await socket.expect("state") for socket in sockets]
    for socket in sockets[:2]:
        await socket.must("resign", match=state["match"])
    ranks = ", ".join({"ann": "3", "bob": "2", "cat": "1"}[name] for name in state["players"])
    _, row = (await run("history --seats 3")).splitlines()
    assert re.search(f"{', '.join(state['players'])} +{ranks} +cat +resignation", row)
    assert "Wrote 2 replays" in await run(f"history --replays '{tmp_path / 'replays'}'")


async def test_a_bot_s_saved_token_follows_a_rename_and_goes_with_the_bot(server, run):
    await run("bot create tpyo", by="maker")
    token = saved_tokens.load_tokens(server.url).bot("tpyo")
    assert await run("bot rename TPYO typo", by="maker") == "TPYO is renamed to typo.\n"
    assert saved_tokens.load_tokens(server.url).bots == {"typo": token}
    with pytest.raises(DuelhallError, match="give --yes"):
        await run("bot delete typo", by="maker")
    await run("bot delete typo --yes", by="maker")
    assert saved_tokens.load_tokens(server.url).bots == {}
    assert (await server.get("/bots", by="maker"))["bots"] == []
