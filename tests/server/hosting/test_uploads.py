"""Who may upload, what is refused, and which version goes live."""

import asyncio
import hashlib
import random

import pytest

from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES
from tests.support.hosting import (
    FakeRunner,
    change,
    enrol,
    files_in,
    hosting_of,
    try_upload,
    upload,
    zip_of,
)


async def statuses(server, bot="ant"):
    versions = (await hosting_of(server, bot))["versions"]
    return {each["number"]: "live" if each["live"] else each["status"] for each in versions}


@pytest.mark.on_nodes
async def test_a_version_goes_live_only_once_it_has_passed(server, runner):
    files = {"bot.toml": b'run = "./bot"', "data/weights": random.Random(0).randbytes(500_000)}
    wrapped = zip_of({f"ant/{path}": data for path, data in files.items()} | {"__MACOSX/x": b""})
    first = await upload(server, "ant", wrapped, filename="ant.zip", ladder="checkers")
    (build,) = await runner.wait_for(lambda orders: orders["builds"])
    package = (await runner.must("GET", f"/packages/{build['id']}")).content
    assert files_in(package) == files and build["games"] == ["checkers"]
    assert hashlib.sha256(package).hexdigest() == build["digest"] == first["digest"]
    assert await runner.bots() == {}

    await runner.judge("ant", label="one", build_log="g++\0 ok", trial_log="x" * 100_000 + "end")
    await upload(server, "ant", b"int broken")
    assert await statuses(server) == {2: "building", 1: "live"}
    await runner.judge("ant", "rejected", problem="it does\nnot build", build_log="error")
    assert await statuses(server) == {2: "rejected", 1: "live"}
    assert (await runner.assignment("ant"))["version"] == "one"

    one, two = [await server.get(f"/bots/ant/versions/{n}", by="ada") for n in (1, 2)]
    assert len(one["trial_log"]) <= 65_536 and one["trial_log"].endswith("end")
    assert (two["problem"], two["build_log"]) == ("it does not build", "error")
    assert (await server.http("PATCH", "/bots/ant/hosting", {"live": 2}, by="ada")).is_error
    assert (await server.http("GET", "/bots/ant/versions/1/package", by="ada")).content == package


@pytest.mark.slow
async def test_a_slow_build_does_not_replace_a_later_upload_or_rollback(server, runner):
    await runner.host("ant", b"1")
    for content in (b"2", b"3"):
        await upload(server, "ant", content)
    await runner.judge("ant", which=1)
    await runner.judge("ant")
    assert await statuses(server) == {3: "live", 2: "passed", 1: "passed"}
    await upload(server, "ant", b"4")
    await change(server, "ant", live=1)
    await runner.judge("ant")
    assert await statuses(server) == {4: "passed", 3: "passed", 2: "passed", 1: "live"}


@pytest.mark.slow
async def test_only_operators_and_rosters_may_upload_unless_a_setting_opens_it(server):
    await enrol(server, "ada")
    await server.bot_account("own-bot", owner="eve")
    server.tokens["guest"] = (await server.http("POST", "/guests")).json()["token"]

    async def uploaders():
        found = []
        for name in ("boss", "ada", "eve", "guest", "own-bot"):
            answer = await try_upload(server, f"by-{name}", owner=name)
            said = await server.get("/hosting", by=name)
            assert said["may_upload"] == answer.is_success
            assert said["reason"] == answer.json().get("message")
            found += [name] * answer.is_success
        return found

    assert await uploaders() == ["boss", "ada"]
    await server.restart(uploads="all")
    assert await uploaders() == ["boss", "ada", "eve"]
    (waiting,) = (await server.get("/hosting", by="eve"))["bots"]
    assert waiting["status"] == "none" and waiting["versions"][0]["status"] == "queued"
    assert "no runner is online" in waiting["versions"][0]["problem"]


async def test_a_refused_upload_names_its_cause_and_leaves_nothing(server):
    await enrol(server, "ada")
    await server.bot_account("taken")
    await server.admin("POST", "/ladders", {"name": "vip", "game": "checkers", "names": ["boss"]})
    for bot, content, query, status, cause in [
        ("ant", b"not a zip", {"filename": "ant.zip"}, 400, "not a zip"),
        ("ant", zip_of({"../up.c": b"x"}), {"filename": None}, 400, "../up.c"),
        ("ant", b"x", {"filename": "sub/bot.c"}, 400, "without a folder"),
        ("ant", b"x", {"filename": ".env"}, 400, "not the name of a source file"),
        ("ant", b"", {}, 400, "is empty"),
        ("ant", b"x", {"ladder": "vip"}, 403, "only for"),
        ("ant", b"x", {"ladder": "nowhere"}, 404, "no ladder"),
        ("taken", b"x", {}, 409, "is taken"),
        ("house-ant", b"x", {}, 403, "reserved"),
    ]:
        answer = await try_upload(server, bot, content, **query)
        assert (answer.status_code, cause in answer.json()["message"]) == (status, True), (
            answer.text
        )
    assert (await server.get("/bots", by="ada"))["bots"] == []
    assert server.sql("SELECT count(*) FROM packages") == [(0,)]
    assert "vip" not in [
        each["name"] for each in (await server.get("/hosting", by="ada"))["ladders"]
    ]


@pytest.mark.slow
async def test_a_large_body_is_refused_before_it_is_sent(server):
    await enrol(server, "ada")
    await server.account("eve")

    async def status_of_head(token, size):
        host = server.url.removeprefix("http://")
        reader, writer = await asyncio.open_connection(*host.split(":"))
        head = f"POST /api/v1/bots/ant/versions HTTP/1.1\r\nHost: {host}\r\nContent-Length: {size}"
        writer.write(f"{head}\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
        line = await reader.readline()
        writer.close()
        return int(line.split()[1])

    assert await status_of_head("dh_unknown", MAX_ARCHIVE_BYTES) == 401
    assert await status_of_head(server.tokens["eve"], MAX_ARCHIVE_BYTES) == 403
    assert await status_of_head(server.tokens["ada"], MAX_ARCHIVE_BYTES + 1) == 413

    async def without_a_length():
        for _ in range(MAX_ARCHIVE_BYTES // 2**20 + 1):
            yield bytes(2**20)

    assert (await try_upload(server, "ant", without_a_length())).status_code == 413
    assert (
        await server.http("POST", "/bots", {"name": "x" * 100_000}, by="ada")
    ).status_code == 413


@pytest.mark.slow
async def test_old_versions_make_room_within_the_limits(start_server):
    limits = {"versions_per_bot": 3, "upload_bytes_per_owner": 10_000, "upload_rate": "8 per hour"}
    server = await start_server(**limits)
    runner, noise = await FakeRunner.start(server), random.Random(0).randbytes
    await runner.host("ant", b"1")
    await runner.host("ant", b"2")
    await upload(server, "ant", b"3")
    await runner.judge("ant", "rejected")
    await upload(server, "ant", b"4")
    assert await statuses(server) == {4: "building", 2: "live", 1: "passed"}
    await upload(server, "ant", noise(6000))
    assert await statuses(server) == {5: "building", 4: "building", 2: "live"}

    assert "one bot's versions is 3" in (await try_upload(server, "ant")).text
    assert "one owner's versions" in (await try_upload(server, "bee", noise(6000))).text
    assert "is live" in (await server.http("DELETE", "/bots/ant/versions/2", by="ada")).text
    assert (await server.http("DELETE", "/bots/ant/versions/5", by="ada")).is_success
    await upload(server, "bee", noise(6000))
    assert "uploads is 8 per hour" in (await try_upload(server, "bee")).text
    assert server.sql("SELECT count(*) FROM package_chunks") == [(3,)]
