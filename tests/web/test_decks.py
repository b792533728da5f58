"""The deck editor: building decks, choosing the one that plays, and keeping unsaved edits."""

import re

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, open_section, press, sign

pytestmark = pytest.mark.slow

LIKE_HTML = '<img src=x onerror="alert(1)">'


async def edit_starter(server, browser, **options):
    """Bring Starter's second card to the top. Return the page and the first stack."""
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
    await open_section(page, "Play")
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
    await open_section(page, "Play")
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
    await open_section(page, "Play")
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
    await open_section(page, "Decks")
    await press(page, "Save")
    await expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    server.tokens["one"] = await page.evaluate("JSON.parse(localStorage['duelhall.token'])")
    assert [(d["name"], d["cards"][0]) for d in await decks_of(server)] == [("Starter", edited)]


async def stacks(page):
    return await page.locator(".deck-stack").evaluate_all(
        "all => all.map((s) => [...s.querySelectorAll('li')].map((row) => row.dataset.card))"
    )


async def test_a_deck_is_built_saved_and_played(server, browser):
    async with house_bot(server):
        page = await browser.open(server, "/decks")
        tile = lambda card: page.locator(f".tile[data-card={card}]")  # noqa: E731
        row = lambda card: page.locator(f"li[data-card={card}]")  # noqa: E731
        await press(page, "New")
        await page.get_by_label("Deck name").fill(LIKE_HTML)
        await page.get_by_label("Search").fill("NEAREST token")
        await expect(page.locator(".tile:visible")).to_have_count(1)
        await tile("turret").click()
        await page.get_by_label("Search").fill("")
        await press(page, "Use in matches")
        await expect(page.locator(".legality")).to_contain_text("Stack 1 needs 2 to 5 cards, not 1")
        await expect(page.get_by_text("cannot be used in matches yet")).to_be_visible()

        await open_section(page, "Play")
        await open_section(page, "Decks")
        await tile("shell").click()
        for number, cards in [(2, ["beacon", "boulder"]), (3, ["bonfire", "colossus", "repeller"])]:
            await press(page, f"Stack {number}", exact=False)
            for card in cards:
                await tile(card).click()
        await tile("strike-row").drag_to(page.locator(".deck-stack").last)
        await row("repeller").drag_to(row("strike-row"))
        await press(page, "Move Shell up")
        built = [["shell", "turret"], ["beacon", "boulder"], ["bonfire", "colossus"]]
        assert await stacks(page) == [*built, ["repeller", "strike-row"]]
        await expect(page.locator(".legality")).to_have_text("A legal deck")
        await press(page, "Use in matches")
        await expect(page.locator(".deck-list .button")).to_have_text(
            ["Starter", f"in use:{LIKE_HTML}"]
        )

        await page.goto(server.url)
        await expect(
            game_card(page, "Token Battle").locator("option", has_text=LIKE_HTML)
        ).to_have_count(1)
        await press(page, "Play Token Battle")
        tops = [re.compile(name) for name in ("Shell", "Beacon", "Bonfire", "Repeller")]
        await expect(page.locator(".tb-top")).to_have_text(tops)


async def test_decks_are_drawn_copied_exported_imported_and_deleted(server, browser):
    page = await browser.open(server, "/decks", by="one")
    await press(page, "Random")
    await expect(page.get_by_label("Deck name")).to_have_value("Random deck")
    drawn = await stacks(page)
    await press(page, "Import or export")
    exported = await page.get_by_label("The deck as text").input_value()
    await press(page, "Close")
    await press(page, "Copy")
    await press(page, "Import or export")
    await page.get_by_label("The deck as text").fill('[["turret",]]')
    await press(page, "Import")
    await expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
    await page.get_by_label("The deck as text").fill(
        '\ufeffTurret, "shell"; # mine\r\n\r\n<b>x</b> constructor'
    )
    await press(page, "Import")
    await expect(page.get_by_text("There is no card '<b>x</b>'")).to_be_visible()
    assert await stacks(page) == [["turret", "shell"], ["<b>x</b>", "constructor"], [], []]
    await press(page, "Import or export")
    await page.get_by_label("The deck as text").fill(exported)
    await press(page, "Import")
    await press(page, "Save")
    await expect(page.get_by_text("Saved.")).to_be_visible()

    await open_section(page, "History")
    await open_section(page, "Decks")
    await expect(page.locator(".deck-list")).to_contain_text("Random deckunsaved")
    await press(page, "Starter", exact=False)
    await press(page, "Delete")
    await press(page.get_by_role("dialog"), "Delete")
    await expect(page.locator(".deck-list .button")).to_have_count(2)
    decks = (await server.get("/decks", by="one"))["decks"]
    assert [(deck["name"], deck["cards"]) for deck in decks] == [("Random deck copy", drawn)]


async def test_a_deck_with_empty_stacks_comes_back_from_its_text(server, browser):
    cards = [[], ["turret"], [], ["shell"]]
    await server.account("one")
    await server.http(
        "POST", "/decks", {"game": "token-battle", "name": "Gaps", "cards": cards}, by="one"
    )
    page = await browser.open(server, "/decks", by="one")
    await press(page, "Gaps", exact=False)
    await press(page, "Import or export")
    await press(page, "Import")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert await stacks(page) == cards

    await expect(page.locator(".deck-actions + .legality")).to_contain_text("Cannot be played yet")
    await press(page, "Save")
    await expect(page.locator(".toast")).to_have_text("Saved, though it cannot be played yet.")
    await press(page, "Starter", exact=False)
    await press(page, "Save")
    await expect(page.get_by_text("Saved.")).to_be_visible()
    assert await page.locator(".toast").count() == 1
    await open_section(page, "History")
    assert await page.locator(".toast").count() == 0
