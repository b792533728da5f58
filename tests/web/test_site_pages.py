"""Settings, profiles, ladders, the Bots page and error pages."""

import hashlib
import re
import shlex

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import follow_link, game_card, in_match, open_section, press, sign
from tests.support.wire import concede, moving_first

pytestmark = pytest.mark.slow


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
    await follow_link(page, "Games", "Arcomage")
    await follow_link(page, "Ladders", "Open")
    await expect(page.locator("tbody tr").first).to_contain_text("two")
    await expect(
        page.get_by_role("img", name=re.compile("two from 1500.*one from 1338"))
    ).to_be_visible()
    await page.get_by_role("link", name="two").click()
    await expect(page.locator(".record").first).to_contain_text("21 won")

    await open_section(page, "History")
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
    command = await page.evaluate("navigator.clipboard.readText()")
    setting, program, *arguments = shlex.split(command)
    variable, token = setting.split("=")
    assert token not in " ".join(arguments)
    bot = commands.start(*arguments, env={variable: token})
    await bot.wait_for_output("my-bot is online")
    await page.get_by_label("PowerShell").check()
    await expect(page.get_by_role("textbox", name="Start command")).to_have_value(
        f'$env:{variable}="{token}"; {shlex.join([program, *arguments])}'
    )
    await press(page, "Close")
    await expect(page.get_by_text("online", exact=True)).to_be_visible()
    await press(page, "Revoke")
    await press(page.get_by_role("dialog"), "Revoke")
    assert (program, await bot.wait_for_exit()) == ("duelhall", 1) and "revoked" in bot.output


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
    await open_section(page, "History")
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
