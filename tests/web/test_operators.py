"""The operators' page, and the pages of what they set up."""

import csv
import re

import pytest
from playwright.async_api import expect

from tests.support.pages import in_match, open_admin_section, open_section, press, submit_dialog
from tests.support.screens import accessibility_faults
from tests.support.wire import concede, eventually, from_now, lose_next, start_match

pytestmark = pytest.mark.slow

ROSTER = {
    "name": "class.csv",
    "mimeType": "text/csv",
    "buffer": b"name,email\n<b>One</b>,one@example.org\n",
}


async def download_text(page, label):
    async with page.expect_download() as download:
        await press(page, label)
    return (await (await download.value).path()).read_text("utf-8-sig")


async def test_an_operator_runs_a_contest_from_the_page(server, browser):
    page = await browser.open(server, by=await server.operator(), timezone_id="America/Lima")
    await open_section(page, "Admin")
    await open_admin_section(page, "Rosters")
    await page.get_by_label("By invitation").check()
    await page.get_by_label("Group, such as").fill("cs101")
    await page.get_by_label("Roster", exact=True).set_input_files(ROSTER)
    await press(page, "Import")
    await expect(page.locator(".action-list")).to_contain_text("<b>One</b> · one@example.org")
    (invited,) = csv.DictReader(
        (await download_text(page, "Download the invitations")).splitlines()
    )

    student = await browser.open(server, invited["link"])
    await press(student.get_by_role("main"), "Register")
    await student.get_by_role("dialog").get_by_label("Name").fill("student")
    await student.get_by_role("dialog").get_by_label("Password").fill("long enough")
    await submit_dialog(student, "Register")
    await expect(student.get_by_role("heading", name="A new bot")).to_be_visible()
    await expect(student.get_by_role("link", name="Admin")).to_have_count(0)

    await open_admin_section(page, "Ladders")
    await press(page, "New ladder")
    browser.expected = "404"
    await submit_dialog(
        page, "Create", Name="term", Only_these_groups="cs102", End="2999-01-01T12:00"
    )
    await expect(page.get_by_role("dialog")).to_contain_text("There is no group")
    await submit_dialog(page, "Create", Only_these_groups="cs101")
    await press(page, re.compile("Pause.*term"))
    await press(page, re.compile("Edit.*term"))
    await submit_dialog(page, "Save", Entries_for_each_owner="2")
    await expect(page.locator(".action-list").first).to_contain_text("2 entries for each owner")
    ladder = await server.get("/ladders/term", by="boss")
    assert (ladder["status"], ladder["groups"], ladder["ends_at"]) == (
        "paused",
        ["cs101"],
        "2999-01-01T17:00:00Z",
    )
    await press(page, re.compile("Close.*term"))
    await submit_dialog(page, "Close")
    await expect(page.locator(".action-list").first).to_contain_text("closed")
    await press(page, re.compile("New season.*term"))
    await submit_dialog(page, "Start the season")
    await expect(page.locator(".action-list").first).to_contain_text("running")
    assert (await server.get("/ladders/term", by="boss"))["season"] == 2

    await open_admin_section(page, "Accounts")
    await page.get_by_role("searchbox").fill("one@example")
    await press(page, "Find")
    await expect(page.locator(".action-list li")).to_have_count(1)
    await press(page, re.compile("Reset password.*student"))
    await submit_dialog(page, "Reset password")
    await expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(
        re.compile(r"\w{16}")
    )
    await page.keyboard.press("Escape")
    await press(page, re.compile("Ban.*student"))
    await submit_dialog(page, "Ban", Reason="shared code")
    await expect(page.locator(".action-list")).to_contain_text("Banned: shared code")
    await open_admin_section(page, "Log")
    await expect(page.locator(".action-list li").first).to_contain_text(
        "boss banned student. Reason: shared code."
    )


async def test_an_operator_settles_a_dispute_and_exports_the_history(server, browser):
    players = await server.pair()
    finished = await concede(*players, rated=True)
    (one, _), (running, _) = await start_match(*players)
    page = await browser.open(server, "/admin/matches", by=await server.operator())
    for verb in ("Abort", "Void"):
        await press(page, re.compile(verb))
        await submit_dialog(page, verb, Reason="a dispute")
        await expect(page.get_by_role("button", name=re.compile(verb))).to_have_count(0)
    assert (await one.ending(running["match"]))["result"]["reason"] == "aborted"

    await open_section(page, "History")
    await page.get_by_text("More filters").click()
    await page.get_by_label("Result").select_option("void")
    await press(page, "Filter")
    await expect(page.locator(".matches tbody tr")).to_have_count(1)
    await page.get_by_text("By seat and kind").click()
    await expect(page.get_by_text("1 of them aborted or void")).to_be_visible()
    await page.get_by_label("With decks").check()
    (row,) = csv.DictReader((await download_text(page, "Download CSV")).splitlines())
    assert row["id"] == finished and row["deck_0"].startswith("[[")
    await page.goto(f"{server.url}/match/{finished}")
    await expect(page.locator("[data-result]")).to_contain_text("voided")
    assert "duelhall-replay" in await download_text(page, "Save")


async def test_a_swiss_of_three_seats_is_created_and_shows_its_tables(server, browser):
    page = await browser.open(server, "/admin/tournaments", by=await server.operator())
    await press(page, "New tournament")
    await page.get_by_role("dialog").get_by_role("combobox").first.select_option("goofspiel")
    await page.get_by_label("Players in each match").select_option("3")
    await page.get_by_label("Format").select_option("swiss")
    await submit_dialog(page, "Create", Name="cup", Rounds_of_a_Swiss="3")
    await expect(page.locator(".action-list")).to_contain_text("upcoming")
    for name in ("aaa", "bbb", "ccc", "ddd"):
        await (await server.bot(name)).must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    await page.goto(f"{server.url}/tournaments/cup")
    await expect(page.locator("main")).to_contain_text("3 games for each pairing")
    await expect(page.locator("main")).to_contain_text("It has 3 rounds")
    await expect(page.locator(".rounds").get_by_role("link", name="live")).to_have_count(3)
    await expect(page.locator(".rounds li").last).to_have_text("dddbye")
    await expect(page.get_by_role("columnheader", name="Buchholz")).to_be_visible()


async def test_a_person_plays_in_a_tournament_that_others_follow_live(server, browser):
    boss = await browser.open(server, "/admin/tournaments", by=await server.operator())
    await press(boss, "New tournament")
    await boss.get_by_role("dialog").get_by_role("combobox").first.select_option("tic-tac-toe")
    await submit_dialog(boss, "Create", Name="cup", Games_for_each_pairing="2")
    await expect(boss.locator(".action-list")).to_contain_text("upcoming")
    page, onlooker = [await browser.open(server, "/tournaments/cup") for _ in range(2)]
    await press(page, "Check in")
    await expect(page.get_by_role("button", name="Check out")).to_be_visible()
    await (bot := await server.bot("robot")).must("check_in", tournament="cup")
    await press(boss, re.compile("Start now"))
    await submit_dialog(boss, "Start now")
    first = await in_match(page)
    await expect(onlooker.locator(".matrix")).to_contain_text("live")
    await lose_next(bot)
    await page.locator(".toast").get_by_role("link", name="Play").click()
    await expect(page).not_to_have_url(re.compile(first))
    await lose_next(bot)
    await expect(onlooker.get_by_text("finished", exact=True)).to_be_visible()
    await expect(onlooker.locator(".numeric tbody tr").first).to_contain_text("2–0–0")  # noqa: RUF001


async def test_a_person_changes_their_password_takes_their_data_and_leaves(server, browser):
    page = await browser.open(server, "/account", by="person")
    await page.get_by_label("Current password").fill("long enough")
    await page.get_by_label("New password").fill("longer still")
    await press(page, "Change the password")
    await expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert '"name":"person"' in await download_text(page, "Download my data")
    await page.get_by_label("Your password").fill("longer still")
    await press(page, "Delete my account")
    await submit_dialog(page, "Delete")
    await expect(page.locator(".account-area")).to_contain_text("Register")
    assert (await server.http("GET", "/players/person")).status_code == 404


async def populate(server):
    """Give the server a roster, a ladder, rated bots and three tournaments to show."""
    names = ["rock", "paper", "scissors", "lizard", "a-bot-with-quite-a-long-name"]
    await server.admin(
        "POST",
        "/groups/cs101",
        content=b"name,email\nStudent One,one@example.org\nStudent Two,two@example.org",
    )
    await server.admin(
        "POST",
        "/ladders",
        {"name": "term", "game": "arcomage", "groups": ["cs101"], "ends_at": from_now(9e6)},
    )
    for version in ("v1", "v2", "v2"):
        bots = [
            await server.bot(name, owner=f"maker{n}", version=version)
            for n, name in enumerate(names)
        ]
        for winner, loser in [(1, 0), (2, 1), (0, 2), (0, 3), (1, 3), (2, 4), (3, 4), (4, 3)]:
            await concede(bots[loser], bots[winner], "arcomage", rated=True)
    for name, form in [("league", "round-robin"), ("cup", "knockout"), ("next", "knockout")]:
        await server.admin(
            "POST",
            "/tournaments",
            {"name": name, "game": "arcomage", "format": form, "starts_at": from_now(600)},
        )
        for bot in bots:
            await bot.must("check_in", tournament=name)
    for name in ("league", "cup"):
        await server.admin("POST", f"/tournaments/{name}/start", {})
    resigned = set()

    async def running():
        return [m for m in (await server.get("/lobby"))["matches"] if m["id"] not in resigned]

    while len(resigned) < 12:  # The league alone has 20 games.
        for match in await eventually(running):
            await bots[names.index(max(match["players"]))].must("resign", match=match["id"])
            resigned.add(match["id"])


@pytest.mark.parametrize("width", [390, 1440])
async def test_each_screen_fits_and_has_no_serious_barrier(server, browser, axe, width):
    await populate(server)
    page, faults = await browser.open(server, by="boss", width=width), []
    for screen, path, landmark in [
        ("fit", "/ladders/arcomage-open?fit=1", ".matrix"),
        ("versions", "/players/rock", ".numeric"),
        ("tournaments", "/tournaments", "table"),
        ("cross-table", "/tournaments/league", ".matrix"),
        ("bracket", "/tournaments/cup", ".bracket"),
        ("check-in", "/tournaments/next", "main code"),
        ("filters", "/history?result=win", ".matches"),
        ("account", "/account", "main form"),
        *(
            (f"admin-{name}", f"/admin/{name}", ".action-list")
            for name in ("rosters", "accounts", "matches", "log", "ladders")
        ),
    ]:
        await page.goto(server.url + path)
        await expect(page.locator(landmark).first).to_be_visible()
        faults += [(screen, fault) for fault in await accessibility_faults(page, axe, screen)]
    await press(page, "New ladder")
    await expect(page.get_by_role("dialog")).to_be_visible()
    assert faults + await accessibility_faults(page, axe, "new-ladder") == []
