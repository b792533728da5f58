"""An operator finds students, reschedules tournaments, and is told plainly what is wrong."""

import re

import pytest
from playwright.async_api import expect

from tests.support.pages import open_admin_section, press, submit_dialog
from tests.support.scenarios import enrol
from tests.support.screens import accessibility_faults
from tests.support.wire import concede, from_now, lose_next, start_match

pytestmark = pytest.mark.slow


async def test_a_student_is_found_by_the_roster_s_name_and_an_unban_explains_itself(
    server, browser, axe
):
    bot, ada = await enrol(server)
    await concede(ada, await server.connect("rival"))
    await concede(ada, bot)
    await start_match(ada, bot)
    page = await browser.open(server, "/admin/matches", by="boss", width=390)
    await page.get_by_label("Or a player").fill("emilie")
    await press(page, "Find")
    for rows in (page.locator(".matches tbody tr"), page.locator(".action-list li")):
        await expect(rows).to_have_text([re.compile(r"zap \(Émilie du Châtelet\)")])
        await expect(rows).to_contain_text("stu10 (Ada Lovelace)")
    assert await accessibility_faults(page, axe, "roster-matches") == []

    await server.admin("PUT", "/accounts/stu1/ban", {"reason": "shared code"})
    await open_admin_section(page, "Accounts")
    await page.get_by_role("searchbox").fill("Châtelet, Émilie")
    await press(page, "Find")
    await expect(page.locator(".action-list li")).to_have_text(
        [re.compile(rf"^{name} \(Émilie du Châtelet\)") for name in ("zap", "stu1")]
    )
    browser.expected = "403"
    await press(page, "Unban zap")
    await expect(page.locator(".toast")).to_have_text(
        "Its owner stu1 is banned, so zap stays shut out; unban stu1 first."
    )
    await open_admin_section(page, "Log")
    await expect(page.locator(".action-list li").first).to_contain_text(
        "boss banned stu1. Reason: shared"
    )


async def test_a_tournament_is_rescheduled_called_off_and_made_again(server, browser):
    boss = await server.operator()
    page = await browser.open(server, "/admin/tournaments", by=boss, timezone_id="America/Lima")
    alert = page.get_by_role("dialog").get_by_role("alert")
    browser.expected = "400"
    await press(page, "New tournament")
    await submit_dialog(page, "Create", Name="the cup")
    await expect(alert).to_contain_text("use up to 64 letters")
    await submit_dialog(page, "Create", Name="cup", Only_these_groups="x" * 65)
    await expect(alert).to_have_text("An entry in groups must have at most 64 characters.")
    await submit_dialog(page, "Create", Only_these_groups="")
    await press(page, "Reschedule cup")
    await submit_dialog(page, "Reschedule", Start="20270-01-01T12:00")
    await expect(page.locator("input:invalid")).to_be_focused()
    await submit_dialog(page, "Reschedule", Start="2020-01-01T12:00")
    await expect(alert).to_contain_text("has passed")
    await submit_dialog(page, "Reschedule", Start="2999-01-01T12:00")
    await expect(page.locator(".action-list time")).to_have_attribute(
        "datetime", "2999-01-01T17:00:00Z"
    )
    await press(page, "Call off cup")
    await submit_dialog(page, "Call off")
    await expect(page.locator(".action-list .tag")).to_have_text("cancelled")
    await press(page, "New tournament")
    await submit_dialog(page, "Create", Name="cup")
    await expect(page.locator(".action-list li")).to_contain_text(
        ["cup.called-off-1 cancelled", "cup upcoming"]
    )


async def test_a_name_that_cannot_be_in_an_address_is_refused_by_cause(server, browser):
    page = await browser.open(server, "/admin/cards", by=await server.operator())
    await press(page, "Load a pool")
    cards = {"name": "cards.csv", "mimeType": "text/csv", "buffer": b"id"}
    await page.get_by_role("dialog").get_by_label("Cards").set_input_files(cards)
    for name in ("spring/27", ".."):
        await submit_dialog(page, "Load", Name=name)
        await expect(page.get_by_role("alert")).to_have_text(
            "A name needs a letter or digit, and cannot have a / in it."
        )

    browser.expected = "400"
    await page.goto(f"{server.url}/admin/rosters")
    await page.get_by_label("Group, such as").fill("CS 101")
    await page.get_by_label("Roster", exact=True).set_input_files(cards)
    await press(page, "Import")
    await expect(page.get_by_role("alert")).to_contain_text("Group: use up to 64 letters")


async def test_a_knockout_s_running_table_puts_whoever_is_out_last(server, browser):
    terms = {"name": "cup", "game": "tic-tac-toe", "format": "knockout", "games": 1}
    await server.admin("POST", "/tournaments", {**terms, "starts_at": from_now(600)})
    players = [await server.connect(name) for name in ("ann", "bob", "cat", "dan")]
    for player in players:
        await player.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    await lose_next(players[0])
    page = await browser.open(server, "/tournaments/cup")
    await expect(page.locator(".numeric td:first-child")).to_have_text(["1", "2", "2", "4"])
    await expect(page.locator(".numeric td:nth-child(2)")).to_have_text(
        ["dan still in", "bob still in", "cat still in", "ann out"]
    )
