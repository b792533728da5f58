"""Versions and logs follow their account through exports, bans, deletion, pruning and copies."""

import base64
import json
import random
from datetime import UTC, datetime

import pytest

from duelhall_server.db.copies import backups
from duelhall_server.db.opening import open_existing
from duelhall_server.history.pruning import prune
from tests.support.hosting import FakeRunner, files_in, play_a_hosted_match, upload
from tests.support.server import Server

CODE = random.Random(0).randbytes(300_000)
TABLES = ("packages", "package_chunks", "bot_versions", "hosted_bots", "match_logs")


@pytest.fixture
async def match(server, runner):
    """A finished match of the hosted bot `ant`, with its log."""
    await play_a_hosted_match(server, runner, await server.connect("eve"), content=CODE)


async def test_an_export_has_the_code_and_the_logs_and_deletion_removes_them(server, runner, match):
    lines = [json.loads(x) for x in (await server.http("GET", "/me/export", by="ada")).iter_lines()]
    (version,) = (line for line in lines if "package" in line)
    assert files_in(base64.b64decode(version["package"])) == {"bot.c": CODE}
    assert [line["match_log"]["log"] for line in lines if "match_log" in line] == ["thinking"]

    await server.admin("PUT", "/accounts/ada/ban", {"reason": "a test"})
    await runner.wait_for(lambda orders: not orders["bots"])
    await server.admin("DELETE", "/accounts/ada/ban")
    await runner.assignment("ant")

    await server.http("POST", "/me/deletion", {"password": "long enough"}, by="ada")
    assert [server.sql(f"SELECT count(*) FROM {table}") for table in TABLES] == [[(0,)]] * 5
    assert await runner.bots() == {}


@pytest.mark.slow
async def test_a_copy_has_the_versions_but_honours_no_lease(server, runner, match, tmp_path, exits):
    await upload(server, "ant", b"being built")
    play_token = (await runner.assignment("ant"))["token"]
    backups.back_up(server.engine, file := tmp_path / "backup.db")
    with open_existing(backups.sqlite_url(file), any_revision=True) as source:
        changes = backups.restore(
            source, url := f"sqlite:///{tmp_path}/new.db", replace=False
        ).changes
    assert "Runners' tokens revoked: 1." in changes

    copy = await exits.enter_async_context(Server(url, uploads="all"))
    assert await (await copy.socket()).refused("hello", token=play_token) == "unauthorized"
    runner.server = copy
    assert (await runner.http("DELETE", "")).status_code == 401
    await copy.operator("new-boss")
    copy.tokens["boss"] = copy.tokens["new-boss"]
    new = await FakeRunner.start(copy)
    assert len((await new.poll())["builds"]) == 1
    (version,) = (await new.assignment("ant"))["versions"]
    assert files_in((await new.must("GET", f"/packages/{version['id']}")).content) == {
        "bot.c": CODE
    }

    assert prune(copy.engine, datetime.now(UTC)) == 1
    assert copy.sql("SELECT count(*) FROM match_logs") == [(0,)]
