"""A person's own account and bots, and what the page says when they are signed out."""

import re

import pytest
from playwright.async_api import expect

from tests.support.pages import open_section, press, sign
from tests.support.screens import accessibility_faults
from tests.support.wire import concede, eventually

pytestmark = pytest.mark.slow


async def test_a_bot_s_token_stays_and_the_bot_is_seen_online_renamed_and_deleted(
    server, browser, axe
):
    page = await browser.open(server, "/bots", by="maker", width=390)
    dialog = page.get_by_role("dialog")
    await page.get_by_label("Bot name").fill("tpyo")
    await press(page, "Create the bot")
    await expect(page.get_by_text("offline", exact=True)).to_be_visible()
    await page.mouse.click(3, 3)
    assert await dialog.evaluate("(box) => box.open")
    server.tokens["tpyo"] = await dialog.get_by_role("textbox").first.input_value()
    await press(dialog, "Close")
    await server.connect("tpyo")
    await expect(page.get_by_text("online", exact=True)).to_be_visible()

    browser.expected = "409"
    await press(page, "Rename tpyo")
    await dialog.get_by_label("New name").fill("maker")
    await press(dialog, "Rename")
    await expect(dialog.get_by_role("alert")).to_contain_text("The name maker is taken")
    await dialog.get_by_label("New name").fill("a_bot_whose_name_is_32_long_WWWW")
    await press(dialog, "Rename")
    await expect(page.get_by_role("link", name="a_bot_whose")).to_be_visible()
    assert await accessibility_faults(page, axe, "own-bots") == []
    await press(page, re.compile("Delete a_bot"))
    await press(dialog, "Delete")
    await expect(page.get_by_role("link", name="a_bot_whose")).to_have_count(0)
    assert (await server.get("/bots", by="maker"))["bots"] == []


async def test_a_guest_registers_from_their_profile_and_later_deletes_the_account(server, browser):
    guest = (await server.http("POST", "/guests")).json()
    server.tokens[guest["name"]] = guest["token"]
    page = await browser.open(server, f"/players/{guest['name']}", by=guest["name"])
    dialog = page.get_by_role("dialog")
    browser.expected = "400"
    await press(page, "Register")
    await dialog.get_by_label("Name").fill("member")
    await (password := dialog.get_by_label("Password")).fill("short")
    await press(dialog, "Register")
    await expect(page.get_by_role("alert")).to_have_text(
        "Password must have at least 8 characters."
    )
    await press(dialog, "Show")
    await expect(password).to_have_attribute("type", "text")
    await press(dialog, "Hide")
    await expect(password).to_have_attribute("type", "password")
    await password.fill("long enough")
    await press(dialog, "Register")
    await expect(page.get_by_role("heading", level=1)).to_have_text("member")
    await expect(page).to_have_url(f"{server.url}/players/member")

    await page.goto(f"{server.url}/account")
    await page.get_by_label("Current password").fill("long enough")
    await page.get_by_label("New password").fill("short")
    await press(page, "Change the password")
    await expect(page.get_by_text("New password must have at least 8 characters.")).to_be_visible()
    await page.get_by_label("Your password").fill("long enough")
    await press(page, "Delete my account")
    await press(dialog, "Delete")
    await expect(page.locator(".toast p")).to_have_text(["The account member has been deleted."])


async def test_open_tabs_say_why_they_have_been_signed_out(server, browser):
    page = await browser.open(server, "/account", by="ann")
    other = await page.context.new_page()
    await other.goto(f"{server.url}/account")
    for tab in (page, other):
        await expect(tab.locator(".account-area")).to_have_text("ann")

    async def both_have_read_their_settings(times):
        """Wait for that, as a read that a sign-out overtakes is refused."""
        reads = "performance.getEntriesByName(`${location.origin}/api/v1/settings`).length"

        async def have_read():
            return min([await tab.evaluate(reads) for tab in (page, other)]) >= times

        await eventually(have_read)

    async def both_say(text):
        for tab in (page, other):
            await expect(tab.locator(".toast p")).to_have_text(f"You have been signed out. {text}")
            await expect(tab.locator(".account-area")).to_contain_text("Sign in")

    await both_have_read_their_settings(1)
    elsewhere = await server.http("POST", "/login", {"name": "ann", "password": "long enough"})
    server.tokens["ann"] = elsewhere.json()["token"]
    change = {"password": "long enough", "new_password": "longer still"}
    await server.http("POST", "/me/password", change, by="ann")
    await both_say("This account's password has been changed.")
    await sign(page, "Sign in", "ann", "longer still")
    await expect(other.locator(".account-area")).to_have_text("ann")
    await expect(other.locator(".toast")).to_have_count(0)
    await both_have_read_their_settings(2)
    await server.admin("PUT", "/accounts/ann/ban", {"reason": "shared code"})
    await both_say("This account is banned: shared code.")
    await press(page, "Dismiss")
    await expect(other.locator(".toast")).to_have_count(0)


async def test_a_private_server_asks_for_a_sign_in_and_downloads_carry_the_token(server, browser):
    match = await concede(*await server.pair())
    await server.admin("PUT", "/registration", {"registration": "closed"})
    page = await browser.open(server, "/history")
    wall = page.get_by_role("heading", name="This server is private")
    await expect(wall).to_be_visible()
    await sign(page, "Sign in", "one")
    async with page.expect_download() as download:
        await press(page, "Download CSV")
    assert match in (await (await download.value).path()).read_text()

    await open_section(page, "Bots")
    async with page.expect_download() as download:
        await press(page, "OpenAPI", exact=False)
    assert (await download.value).suggested_filename == "openapi.json"

    # The socket stays open, so only the next read finds that the token has gone.
    server.sql("DELETE FROM tokens")
    browser.expected = "401"
    await open_section(page, "History")
    await expect(page.locator(".toast p")).to_contain_text(
        "signed out. The password has been changed, or"
    )
    await expect(wall).to_be_visible()
