"""A ladder's dates and its marks, on the page."""

import pytest
from playwright.async_api import expect

from tests.support.pages import press
from tests.support.ratings import lose
from tests.support.term import Term
from tests.support.wire import concede

pytestmark = pytest.mark.slow


async def test_an_end_in_the_past_gets_a_question(server, browser):
    browser.expected = "status of 400"
    page = await browser.open(server, "/admin/ladders", by=await server.operator())
    await press(page, "New ladder")
    form = page.get_by_role("dialog").first
    await form.get_by_label("Name", exact=True).fill("term")
    await form.get_by_label("End", exact=True).fill("2020-03-01T17:00")
    await press(form, "Create")
    await expect(form).to_contain_text("has passed, so no match would be played. Did you mean")
    await form.get_by_label("End", exact=True).fill("2999-03-01T17:00")
    await press(form, "Create")

    for answer, status in [("Cancel", "running"), ("Close the ladder", "closed")]:
        await press(page, "Edit term")
        await form.get_by_label("End", exact=True).fill("2020-03-01T17:00")
        await press(form, "Save")
        await press(page.get_by_role("dialog", name="Close term now?"), answer)
        await expect(page.get_by_role("dialog")).to_have_count(0)
        assert (await server.get("/ladders/term"))["status"] == status


async def test_the_marks_show_who_has_too_few_games_and_what_was_discarded(server, browser):
    await (term := Term(server)).open()
    await term.beats("ada-1", "ben-1", 12)
    await term.beats("ben-1", "ada-1", 8)
    await term.beats("ben-1", "cyd-1 old")
    await term.withdraw("cyd-1", by="cyd")
    await term.beats("cyd-2 new", "ada-1", 2)
    page = await browser.open(server, "/ladders/term?fit=1", width=390)
    rows = page.get_by_role("region", name="Fit", exact=True).locator("tbody tr")
    await expect(rows.locator("> :first-child")).to_have_text(["1", "2", "\N{EN DASH}"])
    await expect(rows.last).to_contain_text("too few games")
    await expect(rows.last).to_contain_text("withdrawn: cyd-1 · 1 other version")


async def test_a_win_that_moves_no_rating_says_why(server, browser):
    one, two = await server.pair()
    forfeited = await concede(two, one, "tic-tac-toe", rated=True)
    server.sql("UPDATE ratings SET rating = 1500, deviation = 60")
    for _ in range(12):
        at_the_limit = await lose(two, one)
    page = await browser.open(server, f"/match/{forfeited}", by="one")
    await expect(page.locator("[data-result]")).to_contain_text(
        "Your rating: 1500. A newcomer's forfeit in the first moves earns no points."
    )
    await page.goto(f"{server.url}/match/{at_the_limit}")
    await expect(page.locator("[data-result]")).to_contain_text("all that one rival can give")
