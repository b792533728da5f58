"""Hosted bots in the page. Except in the last test, the test itself stands in for the runner."""

import re
import shlex
import shutil

import pytest
from playwright.async_api import expect

from duelhall.packages.detection import BOT_SUFFIXES
from duelhall.packages.toolchains import SOURCE_SUFFIXES
from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES
from tests.support.hosting import FakeRunner, enrol, files_in, hosting_of, upload, zip_of
from tests.support.pages import choose_file, open_admin_section, press, submit_dialog
from tests.support.screens import accessibility_faults
from tests.support.wire import concede, eventually, from_now

pytestmark = pytest.mark.slow

# The stand-in polls only when it is told to, so its lease must not lapse.
LONG_LEASE = {"runner_lease_ms": 600_000}

LOG = "main.cpp:1:9: error: <img src=x> in std::map<" + "int, " * 200 + ">\n    |    ^~~~"

DROP = """(names) => {
    const dataTransfer = new DataTransfer();
    for (const name of names) dataTransfer.items.add(new File(["int main;"], name));
    const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
    return !document.querySelector("h1").dispatchEvent(drop);
}"""

FIRST_LEGAL_MOVE = rb"""
#include <iostream>
#include <string>

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    auto list = line.find('[', line.find("\"legal\""));
    if (line[list + 1] != '"') continue;
    auto move = line.substr(list + 2, line.find('"', list + 2) - list - 2);
    std::cerr << "I play " << move << std::endl;
    std::cout << move << std::endl;
  }
}
"""


def panel(page, title):
    return page.locator("section.panel", has=page.get_by_role("heading", name=title, exact=True))


def status(page):
    return panel(page, "Status").get_by_role("status")


async def downloaded(page, within, name):
    async with page.expect_download() as downloading:
        await press(within, name)
    download = await downloading.value
    return download.suggested_filename, (await download.path()).read_bytes()


async def class_ladder(server, **terms):
    await enrol(server, "ada")
    terms = {"name": "week-3", "game": "tic-tac-toe", "groups": ["students"], **terms}
    await server.admin("POST", "/ladders", terms)


async def test_an_upload_is_seen_to_wait_build_fail_and_go_live(start_server, browser, axe):
    server = await start_server(**LONG_LEASE)
    await class_ladder(server, ends_at=from_now(86_400))
    await server.admin("POST", "/ladders", {"name": "staff", "game": "checkers", "names": ["boss"]})
    page = await browser.open(server, "/bots", by="ada", width=390)
    await expect(page.get_by_text("No runner is online")).to_be_visible()
    await expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name(
        re.compile("week-3 Tic-tac-toe · ends")
    )
    await expect(page.get_by_role("checkbox", name="staff")).to_have_count(0)
    await page.get_by_label("Bot name").fill("minnow")
    assert await page.evaluate(DROP, ["main.cpp"]), "the browser would have opened the file"
    assert await accessibility_faults(page, axe, "new-bot") == []
    await press(page, "Upload the bot")
    await expect(status(page)).to_contain_text("Version 1 is waiting for a runner")
    await expect(panel(page, "Where it plays").get_by_role("link")).to_have_text(["week-3"])

    runner = await FakeRunner.start(server)
    await expect(status(page)).to_contain_text("Version 1 is being built")
    await expect(page.locator(".runner-warning")).to_be_empty()
    await runner.judge("minnow", "rejected", problem="the build failed", build_log=f"\x1b[1m{LOG}")
    await expect(status(page)).to_have_text("Version 1 was rejected. The build failed.")
    assert await page.get_by_role("region", name="Build log").text_content() == LOG
    assert await accessibility_faults(page, axe, "rejected-bot") == []

    await choose_file(page, "Source file or zip", "bot.zip", zip_of({"bot/main.cpp": "mended"}))
    await press(page, "Upload")
    await runner.judge("minnow")
    await runner.connect("minnow")
    await expect(status(page)).to_have_text("Version 2 is live and online.")
    await expect(page.get_by_role("region", name="Build log")).to_have_count(0)
    await page.get_by_role("link", name="All your bots").click()
    await expect(page.get_by_role("heading", name="minnow hosted online")).to_be_visible()


async def test_what_cannot_be_uploaded_is_refused_by_cause_and_the_form_is_kept(
    server, browser, tmp_path
):
    page = await browser.open(server, "/bots", by="ada")
    await expect(page.get_by_text("You cannot upload a bot here")).to_be_visible()
    await expect(panel(page, "A new bot")).to_contain_text("roster")
    await expect(page.get_by_label("Source file or zip")).to_have_count(0)

    await enrol(server, "ada")
    await page.reload()
    await page.get_by_label("Bot name").fill("minnow")
    await expect(page.get_by_role("checkbox", checked=False)).to_have_count(0)
    accepted = await page.get_by_label("Source file or zip").get_attribute("accept")
    assert set(accepted.split(",")) == {*BOT_SUFFIXES, *SOURCE_SUFFIXES, ".zip"}
    alert = page.get_by_role("alert")
    large, edited = tmp_path / "large.zip", tmp_path / "edited.cpp"
    large.write_bytes(bytes(MAX_ARCHIVE_BYTES + 1))
    await page.get_by_label("Source file or zip").set_input_files(large)
    await expect(alert).to_contain_text("is 16.1 MiB, and the limit is 16 MiB")
    await choose_file(page, "Source file or zip", "bot.rar", b"Rar!")
    await expect(alert).to_contain_text("“bot.rar” is not a kind of file that can be built")
    await choose_file(page, "Source file or zip", "main.cpp", b"")
    await expect(alert).to_contain_text("is empty")
    await page.evaluate(DROP, ["main.cpp", "board.h"])
    await expect(alert).to_contain_text("Zip its folder")

    edited.write_text("int main;")
    await page.get_by_label("Source file or zip").set_input_files(edited)
    await expect(alert).to_have_count(0)
    edited.unlink()
    await press(page, "Upload the bot")
    await expect(alert).to_contain_text("has changed or moved since you chose it")

    browser.expected = "400|413"
    await choose_file(page, "Source file or zip", "bot.zip", zip_of({"../main.cpp": "int main;"}))
    await press(page, "Upload the bot")
    await expect(alert).to_contain_text("../main.cpp")
    await page.route("**/versions?*", lambda route: route.fulfill(status=413, body="<h1>nginx"))
    await press(page, "Upload the bot")
    await expect(alert).to_contain_text("too large for the proxy")
    await expect(page.get_by_label("Bot name")).to_have_value("minnow")
    assert (await server.get("/bots", by="ada"))["bots"] == []

    await server.bot_account("Minnow", owner="ada")
    await press(page, "Upload the bot")
    await press(page.get_by_role("dialog", name="A new version of Minnow?"), "Cancel")
    await page.get_by_label("Run it myself").check()
    await page.get_by_label("Bot name").fill("by-hand")
    await press(page, "Create the bot")
    await expect(page.get_by_role("dialog", name="by-hand's token")).to_be_visible()


async def test_an_owner_rolls_back_pauses_downloads_and_changes_contests(
    start_server, browser, axe
):
    server = await start_server(**LONG_LEASE)
    runner = await FakeRunner.start(server)
    await class_ladder(server)
    cup = {"name": "cup", "game": "checkers", "format": "knockout", "starts_at": from_now(7200)}
    await server.admin("POST", "/tournaments", cup)
    await upload(server, "minnow", b"first", ladder="week-3")
    await runner.judge("minnow", games=["tic-tac-toe"], build_log="compiled", trial_log="won")
    await runner.host("minnow", b"second")
    page = await browser.open(server, "/bots", by="ada")
    await page.get_by_role("link", name="Manage minnow").click()

    await press(page, "Roll back to version 1")
    await expect(status(page)).to_contain_text("Version 1 is live")
    logs = page.get_by_role("button", name="Logs of version 1")
    await expect(logs).to_be_focused()
    await upload(server, "minnow", b"third")
    await expect(panel(page, "Versions")).to_contain_text("Version 3")
    await expect(logs).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("dialog").get_by_role("region")).to_have_text(["compiled", "won"])
    await runner.judge("minnow", "rejected", problem="it lost on time")
    await expect(page.locator(".bot-status p")).to_contain_text(["lost on time", "1 is live"])
    await expect(page.get_by_role("region", name="Trial log")).to_have_text("won")
    await press(page, "Close")
    name, content = await downloaded(page, page, "Download version 2")
    assert (name, files_in(content)) == ("minnow-2.zip", {"bot.c": b"second"})
    await press(page, "Delete version 3")
    await press(page.get_by_role("dialog"), "Delete")
    await expect(panel(page, "Versions").get_by_role("listitem")).to_have_count(2)

    await press(page, "Change where it plays")
    await page.get_by_role("checkbox", name="week-3").uncheck()
    await page.get_by_role("checkbox", name="Tic-tac-toe Main ladder").check()
    await page.get_by_role("checkbox", name="cup").check()
    assert await accessibility_faults(page, axe, "bot-contests") == []
    await press(page, "Save")
    await press(page.get_by_role("dialog", name="Withdraw from week-3?"), "Withdraw")
    contests = panel(page, "Where it plays").get_by_role("listitem")
    await expect(contests).to_contain_text(["Tic-tac-toe", "does not play this game"])
    await press(page, "Pause")
    await expect(status(page)).to_contain_text("It is paused")
    hosting = await hosting_of(server, "minnow")
    assert [hosting[key] for key in ("live", "paused", "ladders", "tournaments")] == [
        1,
        True,
        ["tic-tac-toe"],
        ["cup"],
    ]
    await page.keyboard.press("Enter")
    await expect(status(page)).to_contain_text("Version 1 is live")


async def test_a_match_s_log_is_for_the_owner_and_all_see_that_the_bot_is_hosted(
    start_server, browser, axe
):
    server = await start_server(**LONG_LEASE)
    runner = await FakeRunner.start(server)
    await runner.host("minnow", label="v1")
    minnow, rival = await runner.connect("minnow"), await server.connect("rival")
    match = await concede(rival, minnow, "tic-tac-toe", rated=True)
    page = await browser.open(server, f"/match/{match}", by="ada")
    browser.expected = "404"
    await press(page, "minnow's log")
    await expect(page.get_by_role("dialog")).to_contain_text("There is no log of this match")
    await press(page, "Close")
    seat = (await server.get(f"/matches/{match}"))["players"].index("minnow")
    await runner.must("PUT", f"/logs/{match}/{seat}", {"log": LOG})
    await press(page, "minnow's log")
    assert await page.get_by_role("region", name="Match log").text_content() == LOG
    assert await accessibility_faults(page, axe, "match-log") == []

    await page.goto(f"{server.url}/players/minnow")
    await page.get_by_role("link", name="Its uploads and logs").click()
    await expect(page.get_by_role("link", name="Won against rival")).to_be_visible()
    assert await accessibility_faults(page, axe, "hosted-bot") == []
    await press(page, "Log against rival", exact=False)
    assert await downloaded(page, page.get_by_role("dialog"), "Download") == (
        f"minnow-{match}.log",
        LOG.encode(),
    )

    other = await browser.open(server, "/bots/minnow", by=await server.operator())
    await expect(other.get_by_role("heading", name="Not found")).to_be_visible()
    for path in ("/", "/ladders/tic-tac-toe-open", "/admin/accounts"):
        await other.goto(server.url + path)
        await expect(other.locator("li, tr", has_text="hosted")).to_contain_text(["minnow"])
    async with other.expect_request_finished(lambda request: request.url.endswith("/hosting")):
        await other.goto(f"{server.url}/match/{match}")
    await expect(other.locator(".actions button")).to_have_text(["Save"])


async def test_an_operator_manages_runners_and_downloads_frozen_versions(
    start_server, browser, axe
):
    server = await start_server(**LONG_LEASE)
    page = await browser.open(server, "/admin/runners", by=await server.operator(), width=390)
    dialog = page.get_by_role("dialog")
    await expect(panel(page, "Runners")).to_contain_text("None is online")
    await expect(panel(page, "Who can upload")).to_contain_text("DUELHALL_UPLOADS=all")
    await press(page, "New token")
    await submit_dialog(page, "Create", Name="lab-pc")
    await expect(panel(page, "Runner tokens")).to_contain_text("never used")
    token = await dialog.get_by_role("textbox", name="Token", exact=True).input_value()
    assert await accessibility_faults(page, axe, "runner-token") == []
    await press(dialog, "Close")

    runner = FakeRunner(server, token, None)
    await class_ladder(server)
    await runner.host("minnow", b"in time", ladder="week-3")
    await runner.connect("minnow")
    await server.admin("POST", "/ladders/week-3/close")
    await runner.host("minnow", b"late")
    await open_admin_section(page, "Ladders")
    await press(page, "Versions week-3")
    await expect(dialog).to_contain_text("Frozen at the deadline")
    await expect(dialog.get_by_role("listitem")).to_contain_text("(Student ada)Version 1")
    _, content = await downloaded(page, dialog, "Download them all")
    assert [data for path, data in files_in(content).items() if "bot.c" in path] == [b"in time"]
    await press(dialog, "Close")

    await open_admin_section(page, "Runners")
    await expect(panel(page, "Runners").get_by_role("listitem")).to_contain_text("1 bot ·")
    await expect(panel(page, "Runner tokens")).to_contain_text("last seen")
    assert token not in await page.content()
    assert await accessibility_faults(page, axe, "runners") == []
    await press(page, "Revoke lab-pc")
    await press(dialog, "Revoke")
    await expect(panel(page, "Runners")).to_contain_text("None is online")
    assert (await runner.http("POST", "/poll", {})).status_code == 401


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
@pytest.mark.usefixtures("sandbox")
async def test_a_student_uploads_a_cpp_bot_leaves_and_finds_it_on_the_ladder(
    server, browser, commands
):
    await class_ladder(server)
    page = await browser.open(server, "/admin/runners", by=await server.operator())
    await press(page, "New token")
    await submit_dialog(page, "Create", Name="lab-pc")
    command = await page.get_by_role("textbox", name="Start command").input_value()
    setting, _, *arguments = shlex.split(command)

    page = await browser.open(server, "/bots", by="ada")
    await page.get_by_label("Bot name").fill("minnow")
    await choose_file(page, "Source file or zip", "main.cpp", FIRST_LEGAL_MOVE)
    await press(page, "Upload the bot")
    await expect(status(page)).to_contain_text("Version 1 is waiting")
    await page.context.close()

    commands.start(*arguments, env=dict([setting.split("=")]))
    await enrol(server, "bob")
    rival = await server.bot("rival", owner="bob")
    await rival.must("join_ladder", ladder="week-3")
    first = await rival.expect("state", turn=0)
    await rival.must("leave_ladder", ladder="week-3")
    await rival.play_out(first)

    async def standings():
        return (await server.get("/ladders/week-3"))["standings"]

    await eventually(standings)
    page = await browser.open(server, "/ladders/week-3", by="ada")
    await expect(page.get_by_role("row", name="minnow")).to_contain_text("hosted")
    await page.goto(f"{server.url}/bots/minnow")
    await expect(status(page)).to_have_text("Version 1 is live and online.")
    await press(page, "Log against rival", exact=False)
    await expect(page.get_by_role("region", name="Match log")).to_contain_text("I play ")
