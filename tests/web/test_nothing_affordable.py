import pytest
from playwright.async_api import expect

from tests.support.house import edited_games
from tests.support.wire import start_match

pytestmark = pytest.mark.slow


async def test_with_nothing_affordable_the_page_says_to_discard(start_server, browser):
    server = await start_server(games=edited_games(lambda card: {"cost": 90}))
    (mover, other), (state, _) = await start_match(*await server.pair(), "arcomage")
    page = await browser.open(server, f"/match/{state['match']}", by=mover.name)
    await expect(page.locator(".status")).to_contain_text("cannot afford any card, so discard one")
    await expect(page.locator("[data-move^=play]")).to_have_count(0)
    await page.locator("[data-move^=discard]").first.click()
    assert (await other.expect("state", turn=1))["last"]["move"].startswith("discard:")
