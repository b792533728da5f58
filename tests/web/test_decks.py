"""It is plain which deck plays, and edits are not lost."""

import pytest
from playwright.async_api import expect

from tests.support.pages import game_card, press, sign

pytestmark = pytest.mark.slow


async def edit_starter(server, browser, **options):
    """Brings Starter's second card to the top. Returns the page and the first stack."""
    page = await browser.open(server, "/decks", by="one", **options)
    (starter,) = await decks_of(server)
    first, second, *rest = starter["cards"][0]
    await page.locator(f"[data-key='up {second}']").click()
    return page, [second, first, *rest]


async def decks_of(server):
    return (await server.get("/decks", by="one"))["decks"]


@pytest.mark.parametrize("answer", ["Save them and go on", "Go on with the old cards"])
async def test_playing_with_unsaved_edits_asks_which_cards(server, browser, answer):
    player = await server.connect("one")
    page, edited = await edit_starter(server, browser)
    old = (await decks_of(server))[0]["cards"][0]
    await expect(page.locator(".in-use")).to_contain_text("without your changes")
    await expect(page.get_by_role("button", name="Save and use")).to_be_enabled()
    await page.get_by_role("link", name="Play").click()
    await press(game_card(page, "Token Battle"), "Sandbox")
    await expect(page.get_by_role("dialog")).to_contain_text("Starter has unsaved changes")
    await press(page, answer)
    played = (await player.expect("state"))["view"]["stacks"][0][0]
    assert played == (edited if answer.startswith("Save") else old)


async def test_after_the_deck_in_use_is_deleted_it_is_plain_which_plays(server, browser):
    page = await browser.open(server, "/decks", by="one")
    await press(page, "Random")
    await expect(page.get_by_label("Deck name")).to_have_value("Random deck")
    await press(page, "Use in matches")
    await expect(page.locator(".in-use")).to_have_text("Matches use Random deck.")
    await press(page, "Delete")
    await expect(page.get_by_role("dialog")).to_contain_text("will use the built-in deck")
    await press(page.get_by_role("dialog"), "Delete")
    await expect(page.locator(".in-use")).to_contain_text("matches use the built-in deck")
    await page.get_by_role("link", name="Play").click()
    choices = game_card(page, "Token Battle").get_by_label("Deck").last.locator("option")
    await expect(choices).to_have_text(["The built-in deck", "Starter", "A random deck"])


async def test_an_illegal_deck_is_not_put_in_use_and_one_in_use_is_linked_to(server, browser):
    page = await browser.open(server, "/decks", by="one")
    await press(page, "New")
    await press(page, "Use in matches")
    await expect(page.locator(".toast")).to_contain_text("My deck cannot be used in matches yet")
    (starter,) = await decks_of(server)
    assert starter["selected"]

    await server.http("PATCH", f"/decks/{starter['id']}", {"cards": [["turret"]]}, by="one")
    await page.get_by_role("link", name="Play").click()
    await press(game_card(page, "Token Battle"), "Find an opponent")
    await expect(page.get_by_role("dialog")).to_contain_text("Starter cannot be played")
    await page.get_by_role("link", name="Open the deck").click()
    await expect(page.get_by_label("Deck name")).to_have_value("Starter")
    await expect(page.locator(".in-use")).to_contain_text("cannot be played as it is saved")


@pytest.mark.parametrize("revisit", [False, True])
async def test_edits_to_a_deck_that_was_deleted_elsewhere_can_be_saved(server, browser, revisit):
    browser.expected = "status of 404"
    page, edited = await edit_starter(server, browser)
    await server.http("DELETE", f"/decks/{(await decks_of(server))[0]['id']}", by="one")
    if revisit:
        page.on("dialog", lambda leaving: leaving.accept())
        await page.reload()
    await press(page, "Save")
    await expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert [(d["name"], d["cards"][0]) for d in await decks_of(server)] == [("Starter", edited)]


async def test_edits_can_be_saved_after_being_signed_out(server, browser):
    browser.expected = "status of 401"
    await server.account("one")
    page, edited = await edit_starter(server, browser)
    await server.http("POST", "/logout", by="one")
    await expect(page.locator(".account-area")).to_contain_text("Sign in")
    await sign(page, "Sign in", "one")
    await page.get_by_role("link", name="Decks").click()
    await press(page, "Save")
    await expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    server.tokens["one"] = await page.evaluate("JSON.parse(localStorage['duelhall.token'])")
    assert [(d["name"], d["cards"][0]) for d in await decks_of(server)] == [("Starter", edited)]
