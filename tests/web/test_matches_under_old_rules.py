"""The page of a match that an earlier engine of its game has played, or that is void."""

import pytest
from playwright.async_api import expect

from tests.support.engines import engine_raiser
from tests.support.wire import play_match, start_match

pytestmark = pytest.mark.slow

NO_BOARD = "its board cannot be shown"


async def test_it_has_a_board_only_if_the_new_engine_is_known_to_agree(server, browser):
    players = await server.pair()
    (*_, agreed), _ = await play_match(*players, "arcomage")
    (*_, unknown), _ = await play_match(*players, "arcomage")
    server.sql("UPDATE matches SET checksum = NULL WHERE id = :id", id=unknown["match"])
    with engine_raiser(server) as raise_engine:
        await raise_engine("arcomage")
        for last, notices in ((agreed, 0), (unknown, 1)):
            page = await browser.open(server, f"/match/{last['match']}", reduced_motion="reduce")
            await expect(page.locator("[data-result]")).to_have_attribute(
                "data-result", last["result"]["reason"]
            )
            await expect(page.locator(".moves > *")).to_have_count(last["turn"])
            await expect(page.get_by_text(NO_BOARD)).to_have_count(notices)
        await page.keyboard.press("ArrowLeft")
        await expect(page).to_have_url(f"{server.url}/match/{last['match']}#{last['turn'] - 1}")


async def test_a_void_match_names_no_winner(server, browser):
    (*_, last), _ = await play_match(*await server.pair(), "arcomage")
    await server.admin("POST", f"/matches/{last['match']}/void", {"reason": "a dispute"})
    result = (await browser.open(server, f"/match/{last['match']}")).locator("[data-result]")
    await expect(result).to_have_text(
        "Void An operator has voided this match, so it counts for nothing."
    )


async def test_a_page_that_was_open_during_the_upgrade_shows_its_match_aborted(server, browser):
    _, (state, _) = await start_match(*await server.pair(), "arcomage", rated=True)
    browser.expected = "WebSocket|ERR_CONNECTION"
    page = await browser.open(server, f"/match/{state['match']}", by="one")
    await expect(page.get_by_role("button", name="Resign")).to_be_visible()
    with engine_raiser(server) as raise_engine:
        await raise_engine("arcomage")
        await expect(page.get_by_text(NO_BOARD)).to_be_visible()
        await expect(page.locator("[data-result]")).to_contain_text("not rated")
