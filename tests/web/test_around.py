"""Decks, accounts, settings, and the pages around the games."""

import hashlib
import re
import shlex

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, in_match, press, sign
from tests.support.wire import concede, moving_first

pytestmark = pytest.mark.slow

LIKE_HTML = '<img src=x onerror="alert(1)">'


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

        await page.get_by_role("link", name="Play").click()
        await page.get_by_role("link", name="Decks").click()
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

    await page.get_by_role("link", name="History").click()
    await page.get_by_role("link", name="Decks").click()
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
    await page.get_by_role("link", name="History").click()
    assert await page.locator(".toast").count() == 0


async def test_a_guest_registers_and_settings_and_history_outlast_a_new_sign_in(server, browser):
    async with house_bot(server):
        page = await browser.open(server)
        await press(page, "Play Arcomage")
        await in_match(page)
        await press(page, "Menu and settings (F10)")
        await page.get_by_label("Animation length").fill("650")
        await page.get_by_label("Pause between moves").fill("1200")
        await page.get_by_label("Dark").check()
        await press(page, "Close")
        await sign(page, "Register", "member")
        await press(page, "Resign")
        await press(page.get_by_role("dialog"), "Resign")
        await page.locator("[data-result]").wait_for()

    elsewhere = await browser.open(server)
    await sign(elsewhere, "Sign in", "member")
    await expect(elsewhere.locator("html")).to_have_attribute("data-theme", "dark")
    await elsewhere.keyboard.press("F10")
    await expect(elsewhere.get_by_label("Animation length")).to_have_value("650")
    await expect(elsewhere.get_by_label("Pause between moves")).to_have_value("1200")
    await elsewhere.get_by_role("dialog").get_by_role("link", name="member").click()
    await expect(elsewhere.locator(".record")).to_have_text("Arcomage 0 won · 0 drawn · 1 lost")


async def test_a_name_that_looks_like_html_is_text(server, browser):
    match = await concede(*await server.pair(), rated=True)
    # No route takes such a name, so it goes straight into the database.
    server.sql(
        "UPDATE accounts SET name = :new, folded_name = :new WHERE name = 'one'", new="<b>one<b>"
    )
    page = await browser.open(server)
    for path in (f"/match/{match}", "/history", "/ladders/token-battle-open"):
        await page.goto(server.url + path)
        await expect(page.get_by_role("link", name="<b>one<b>", exact=True).first).to_be_visible()


async def test_ladders_lead_to_profiles_and_history_is_filtered_and_paged(server, browser):
    one, two = await server.pair()
    for _ in range(21):
        await concede(one, two, "arcomage", rated=True)
    await concede(two, await server.connect("three"))
    page = await browser.open(server, "/ladders")
    await page.get_by_role("link", name="Arcomage · open").click()
    await expect(page.locator("tbody tr").first).to_contain_text("two")
    await expect(
        page.get_by_role("img", name=re.compile("two from 1500.*one from 1338"))
    ).to_be_visible()
    await page.get_by_role("link", name="two").click()
    await expect(page.locator(".record").first).to_contain_text("21 won")

    await page.get_by_role("link", name="History").click()
    await expect(page.get_by_role("heading", name="History")).to_be_visible()
    await press(page, "Older matches")
    await expect(page.locator("tbody tr")).to_have_count(22)
    await page.get_by_label("Player").fill("two")
    await page.get_by_label("Game").select_option("token-battle")
    await press(page, "Filter")
    await expect(page.locator("tbody tr")).to_have_text([re.compile("three won")])


async def test_a_developer_creates_a_bot_runs_its_command_and_revokes_it(server, browser, commands):
    page = await browser.open(server, "/bots", permissions=["clipboard-read"])
    await sign(page, "Register", "maker")
    await page.get_by_label("Bot name").fill("my-bot")
    await press(page, "Create the bot")
    await press(page, "Copy: Start command")
    program, *arguments = shlex.split(await page.evaluate("navigator.clipboard.readText()"))
    bot = commands.start(*arguments)
    await bot.says("my-bot is online")
    await press(page, "Close")
    await expect(page.get_by_text("online", exact=True)).to_be_visible()
    await press(page, "Revoke")
    await press(page.get_by_role("dialog"), "Revoke")
    assert (program, await bot.ends()) == ("duelhall", 1) and "revoked" in bot.output


async def test_a_revoked_token_or_a_missing_match_leaves_a_working_page(server, browser):
    server.tokens["stale"] = "dh_stale"
    page = await browser.open(server, by="stale", instant=False)
    await expect(page.locator(".account-area")).to_contain_text("Sign in")
    page = await browser.open(server)
    browser.expected = "404"
    await page.goto(f"{server.url}/match/nothing")
    await expect(page.get_by_role("heading", name="Not found")).to_be_visible()


async def test_an_error_page_mends_itself_when_the_server_is_back(server, browser):
    page = await browser.open(server)
    await expect(game_card(page, "Arcomage")).to_be_visible()
    browser.expected = "WebSocket connection .* failed|ERR_CONNECTION"
    await server.stop()
    await page.get_by_role("link", name="History").click()
    await expect(page.get_by_text("cannot be reached")).to_be_visible()
    await server.start()
    await expect(page.get_by_role("heading", name="History")).to_be_visible()


async def test_a_tab_follows_a_sign_in_and_a_sign_out_in_another(server, browser):
    state, name, _ = await moving_first(server, "arcomage")
    page = await browser.open(server, f"/match/{state['match']}")
    await expect(page.get_by_text("Watching")).to_be_visible()
    other = await page.context.new_page()
    await other.goto(server.url)
    await sign(other, "Sign in", name)
    await expect(page.locator(".ar-slot")).to_have_count(6)
    await other.keyboard.press("F10")
    await press(other, "Sign out")
    await expect(page.locator(".account-area")).to_contain_text("Sign in")
    await expect(page.locator(".ar-slot")).to_have_count(0)


async def test_the_page_s_own_sha_256_is_right_at_every_padding(server, browser):
    page = await browser.open(server)
    texts = ["é" + "x" * length for length in range(140)]
    digests = await page.evaluate(
        "async (texts) => texts.map((await import('/static/js/match/commitment.js')).sha256)", texts
    )
    assert digests == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
