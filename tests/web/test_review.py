"""The review on the match page: its graph, its marks, the better move, and playing on."""

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import make_move, press, submit_dialog
from tests.support.reviews import short_match
from tests.support.screens import accessibility_faults

pytestmark = pytest.mark.slow


async def test_a_loser_finds_the_blunder_and_plays_on_from_before_it(server, browser, axe):
    moves = ["a1", "a2", "b2", "c3", "b1", "b3", "c1"]
    match, (winner, loser) = await short_match(*await server.pair(), moves=moves)
    page = await browser.open(server, f"/match/{match}", by=loser.name, width=390, height=664)
    await press(page, "Review")
    review = page.get_by_role("region", name="Review")
    graph = review.get_by_role("slider", name="Your chance of winning")
    await expect(graph).to_have_attribute("aria-valuetext", "After move 7: 0%")
    await expect(review.get_by_role("button", name="Play on from here")).to_be_disabled()
    marked = page.locator(".move", has=page.get_by_title("Blunder"))
    await expect(marked.locator(".number")).to_have_text(["2"])
    await expect(page.locator(".note")).to_have_count(3)

    await graph.click(position={"x": 3, "y": 30})
    await expect(graph).to_have_attribute("aria-valuetext", "Before move 1: 50%")
    await page.keyboard.press("PageUp")
    await expect(review.locator(".comment")).to_contain_text("a2 (50% to 0%). Better: b2")
    await page.keyboard.press("ArrowRight")
    await expect(graph).to_have_attribute("aria-valuenow", "3")
    await review.get_by_role("radio", name=winner.name).check()
    await expect(review.locator("figcaption")).to_contain_text("100%")
    await expect(review.get_by_text("No move lost much.")).to_be_visible()
    await review.get_by_role("radio", name=loser.name).check()

    await review.get_by_role("group", name="lost most").get_by_role("button").click()
    await expect(page.locator(".suggested")).to_be_in_viewport()
    await expect(graph).to_have_attribute("aria-valuenow", "1")
    assert await accessibility_faults(page, axe, "review") == []

    await press(page, "Play on from here")
    await expect(page.get_by_text("No bot for this game is online")).to_be_visible()
    await page.keyboard.press("Escape")
    async with house_bot(server, "random"):
        await press(page, "Play on from here")
        await submit_dialog(page, "Play")
        await expect(review).to_be_hidden()
        assert await make_move(page)
    first = (await loser.expect("state", origin={"match": match, "turn": 1}))["legal"]
    assert len(first) == 8 and "a1" not in first
