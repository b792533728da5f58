"""A ladder's deadline freezes each entry's version, for the operator and for a final."""

import csv
import io

import pytest

from tests.support.hosting import FakeRunner, change, files_in, hosting_of, upload
from tests.support.wire import from_now


async def frozen_numbers(server, query=""):
    listed = await server.admin("GET", f"/ladders/checkers/versions{query}")
    return {entry["bot"]: entry["number"] for entry in listed["entries"]}


@pytest.mark.on_nodes(also_alone=True)
@pytest.mark.slow
async def test_a_freeze_survives_uploads_rollbacks_pruning_and_a_new_season(start_server):
    server = await start_server(versions_per_bot=2)
    runner = await FakeRunner.start(server)
    await (await server.bot("laptop")).must("join_ladder", ladder="checkers")
    await runner.host("ant", b"ant 1", ladder="checkers")
    await runner.host("ant", b"ant 2")
    await change(server, "ant", live=1)
    await runner.host("CON", b"con 1", owner="bob", ladder="checkers")
    await upload(server, "CON", b"con 2", owner="bob")
    assert not (await server.admin("GET", "/ladders/checkers/versions"))["frozen"]

    await server.admin("POST", "/ladders/checkers/close")
    await runner.judge("CON")
    await change(server, "ant", live=2)
    for number in (3, 4):
        await runner.host("ant", b"ant %d" % number)
    assert await frozen_numbers(server) == {"ant": 1, "CON": 2, "laptop": None}
    assert "frozen" in (await server.http("DELETE", "/bots/ant/versions/1", by="ada")).text
    await server.admin("POST", "/ladders/checkers/seasons", {})
    await runner.host("ant", b"ant 5")
    kept = {v["number"]: v["frozen_for"] for v in (await hosting_of(server, "ant"))["versions"]}
    assert kept == {5: [], 4: [], 1: ["checkers"]}
    assert (await frozen_numbers(server))["ant"] == 5

    files = files_in(
        (await server.try_admin("GET", "/ladders/checkers/versions.zip?season=1")).content
    )
    index = csv.DictReader(io.StringIO(files.pop("index.csv").decode("utf-8-sig")))
    assert files == {"ant/bot.c": b"ant 1", "bot.CON/bot.c": b"con 2"}
    assert [(r["folder"], r["owner"], r["roster_name"], r["number"], r["note"]) for r in index] == [
        ("ant", "ada", "Student ada", "1", ""),
        ("bot.CON", "bob", "Student bob", "2", ""),
        ("", "laptop-owner", "", "", "no upload had passed"),
    ]
    latest = (await server.admin("GET", "/actions"))["actions"][0]["sentence"]
    assert latest == "boss downloaded the code of the bots on the ladder checkers. Season: 1."


async def test_a_final_plays_the_frozen_version_and_a_later_deadline_thaws_it(server, runner):
    await runner.host("ant", b"1", label="frozen", ladder="checkers")
    await server.admin("POST", "/ladders/checkers/close")
    await runner.host("ant", b"2", label="late")
    terms = {"game": "checkers", "starts_at": from_now(3000), "seeding": "checkers"}
    await server.admin("POST", "/tournaments", {"name": "final", **terms})
    await change(server, "ant", tournaments=["final"])
    bot = await runner.assignment("ant")
    assert (bot["ladders"], [v["label"] for v in bot["versions"]]) == ([], ["frozen", "late"])

    ant, rival = await runner.connect("ant"), await server.bot("rival")
    await rival.must("check_in", tournament="final")
    await server.admin("POST", "/tournaments/final/start", {})
    assert (await ant.expect("state", tournament="final"))["version"] == "frozen"
    assert "version" not in await rival.expect("state")

    await server.admin("PATCH", "/ladders/checkers", {"ends_at": from_now(3000)})
    assert await frozen_numbers(server) == {"ant": 2}
