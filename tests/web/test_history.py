"""The History page does what its own words suggest."""

import csv

import pytest
from playwright.async_api import expect

from tests.support.pages import in_match, open_section, press
from tests.support.scenarios import play_row_strike
from tests.support.wire import concede

pytestmark = pytest.mark.slow


async def test_filters_take_what_the_page_shows_and_a_download_takes_what_is_typed(server, browser):
    await play_row_strike(server)
    server.sql("DELETE FROM cards_played")
    server.sql("INSERT INTO policies VALUES ('cards_unindexed_through', '1')")
    await play_row_strike(server)
    one, two = await server.pair()
    await concede(two, await server.connect("three"), "checkers")
    server.sql("UPDATE matches SET reason = 'score-limit' WHERE game = 'checkers'")
    voided = await concede(two, one)
    await server.admin("POST", f"/matches/{voided}/void", {"reason": "a test"})
    page = await browser.open(server, "/history")
    results = page.locator(".matches td:nth-child(2)")
    await expect(results).to_contain_text(["Void", "three wonscore limit", "two won", "two won"])

    async def search(expected, result="", **typed):
        await page.locator(".filters details").evaluate("(more) => (more.open = true)")
        for label in ("Reason", "Card", "Opponent"):
            await page.get_by_label(label, exact=True).fill(typed.get(label.lower(), ""))
        await page.get_by_label("Result").select_option(result)
        await press(page, "Filter")
        await expect(results).to_have_text(expected)

    await search(["three wonscore limit"], reason="score limit")
    await search(["two wonresignation"], card="Row Strike")
    await expect(page.get_by_text("1 old match could not be searched by card")).to_be_visible()
    await search(["three wonscore limit"], opponent="two", result="win")

    await page.get_by_label("Result").select_option("void")
    async with page.expect_download() as download:
        await press(page, "Download CSV")
    rows = csv.DictReader((await (await download.value).path()).read_text().splitlines())
    assert [row["id"] for row in rows] == [voided]


async def test_back_from_a_replay_returns_to_the_same_rows_and_place(start_server, browser):
    server = await start_server(no_rate_limits=True)
    players = await server.pair()
    oldest, *_ = [await concede(*players, "tic-tac-toe") for _ in range(22)]
    page = await browser.open(server, "/history")
    rows = page.locator(".matches tbody tr")
    await press(page, "Older matches")
    await expect(rows).to_have_count(22)
    await (replay := rows.last.get_by_role("link", name="Replay")).click()
    assert (await in_match(page)).startswith(oldest)
    await concede(*players, "tic-tac-toe")
    await page.go_back()
    await expect(rows).to_have_count(22)
    await expect(replay).to_be_focused()
    await expect(replay).to_be_in_viewport()
    await open_section(page, "History")
    await expect(rows).to_have_count(20)
