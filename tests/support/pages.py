"""What a person does in the browser."""

from playwright.async_api import expect

# A name for loopback that the browser does not trust, as a LAN's address would be.
LAN_HOST = "hall.test"


def press(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact).first.click()


def game_card(page, title):
    return page.get_by_role("region", name=title, exact=True)


async def in_match(page):
    await expect(page.locator(".match")).to_be_visible()
    return page.url.rpartition("/")[2]


async def make_move(page):
    """Waits for its turn and makes a move. False if the match is over instead."""
    await page.locator("[data-move], [data-result]").first.wait_for()
    if await page.locator("[data-result]").count():
        return False
    made = await page.locator(".move").count()
    await page.locator("[data-move]").first.click()
    await page.locator(".move").nth(made).wait_for(state="attached")
    return True


async def play_to_the_end(page):
    while await make_move(page):
        pass
    return page.locator("[data-result]")


async def sign(page, verb, name, password="long enough"):
    await press(page, verb)
    dialog = page.get_by_role("dialog", name=verb)
    await dialog.get_by_label("Name").fill(name)
    await dialog.get_by_label("Password").fill(password)
    await press(dialog, verb)
    await expect(page.locator(".account-area").get_by_role("link")).to_have_text(name)


async def without_pauses(page):
    """Through the menu, as a guest has no account to set it on beforehand."""
    await page.keyboard.press("F10")
    await page.get_by_label("Pause between moves").fill("0")
    await page.keyboard.press("F10")
