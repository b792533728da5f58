"""Actions that a person takes on the page, for Playwright tests."""

from playwright.async_api import expect

# A name for loopback that the browser does not trust, as a LAN's address would be.
LAN_HOST = "hall.test"


def press(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact).first.click()


async def follow_link(page, menu, name):
    """Click a link of a navigation menu, and wait until its page has replaced the old one.

    The old page stays usable while the new one loads, so a test could otherwise act on it.
    """
    old = await page.locator("main > :not(.loading, noscript)").first.element_handle()
    links = page.get_by_role("navigation", name=menu)
    await links.get_by_role("link", name=name, exact=True).click()
    await old.wait_for_element_state("hidden")


def open_section(page, name):
    return follow_link(page, "Sections", name)


def open_admin_section(page, name):
    return follow_link(page, "Admin", name)


async def submit_dialog(page, verb, **fields):
    """Fill the open dialog's fields, whose labels are given with `_` for a space, and submit it."""
    dialog = page.get_by_role("dialog")
    for label, text in fields.items():
        await dialog.get_by_label(label.replace("_", " "), exact=True).fill(text)
    # The last, because the button that dismisses every dialog is also called "Close".
    await dialog.get_by_role("button", name=verb, exact=True).last.click()


def choose_file(page, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    return page.get_by_label(label, exact=True).set_input_files(file)


def game_card(page, title):
    return page.get_by_role("region", name=title, exact=True)


async def in_match(page):
    """Wait for a match page, and return the match's id."""
    await expect(page.locator(".match")).to_be_visible()
    return page.url.rpartition("/")[2]


async def choose_move(control):
    """Press a move's control. Those of checkers show only while one of them has the focus."""
    await control.focus()
    await control.click()


async def make_move(page):
    """Wait for the player's turn and make a move. Return False if the match is over."""
    await page.locator("[data-move], [data-result]").first.wait_for()
    if await page.locator("[data-result]").count():
        return False
    made = await page.locator(".move").count()
    await choose_move(page.locator("[data-move]").first)
    await page.locator(".move").nth(made).wait_for(state="attached")
    return True


async def play_to_the_end(page):
    while await make_move(page):
        pass
    return page.locator("[data-result]")


async def sign(page, verb, name, password="long enough"):
    """Sign in or register, as `verb` says."""
    await press(page, verb)
    dialog = page.get_by_role("dialog", name=verb)
    await dialog.get_by_label("Name").fill(name)
    await dialog.get_by_label("Password").fill(password)
    await press(dialog, verb)
    await expect(page.locator(".account-area").get_by_role("link")).to_have_text(name)


async def without_pauses(page):
    """Switch off the pause between moves in the menu, which works for a guest too."""
    await page.keyboard.press("F10")
    await page.get_by_label("Pause between moves").fill("0")
    await page.keyboard.press("F10")
