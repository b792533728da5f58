"""Rosters, pools and collections of games, as people bring them to a page."""

import pytest
from playwright.async_api import expect

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from tests.support.pages import press
from tests.support.screens import accessibility_faults
from tests.support.workbooks import workbook

pytestmark = pytest.mark.slow


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def test_a_roster_imported_in_two_cases_is_one_group(server, browser, axe):
    page = await browser.open(server, "/admin/rosters", by=await server.operator())
    canvas = "Student,SIS Login ID\nPoints Possible,\nTéo Varga,tv@example.edu".encode("cp1252")
    for group, said in [("CS101", "1 new invitation in CS101"), ("cs101", "0 new invitations")]:
        await page.get_by_label("Group, such as").fill(group)
        await page.get_by_label("Roster", exact=True).set_input_files(upload("a.csv", canvas))
        await press(page, "Import")
        report = page.get_by_role("main").get_by_role("status")
        await expect(report).to_contain_text(said)
    await expect(report).to_contain_text('name from "Student", email from "SIS Login ID"')
    await expect(report).to_contain_text('Skipped row 2, "Points Possible"')
    assert await accessibility_faults(page, axe, "roster-report") == []
    tabs = page.get_by_role("navigation", name="Groups").get_by_role("link")
    await expect(tabs).to_have_text(["CS101: 0 of 1 joined"])
    await expect(page.locator(".action-list li")).to_contain_text(["Téo Varga · tv@example.edu"])
    await expect(page.locator(".action-list li")).to_have_count(1)


async def test_menus_name_unknown_columns_and_the_code_page(server, browser, axe):
    page = await browser.open(server, "/admin/rosters", by=await server.operator())
    book = workbook([["<i>Wer</i>", "Kennung"], ["Orla Quill", 900101]])
    await page.get_by_label("Group, such as").fill("class")
    await page.get_by_label("Roster", exact=True).set_input_files(upload("a.xlsx", book))
    await expect(page.get_by_text("None of this file's headings is known")).to_be_visible()
    await page.get_by_role("combobox", name="Name", exact=True).select_option("<i>Wer</i>")
    await page.get_by_role("combobox", name="Id", exact=True).select_option("Kennung")
    assert await accessibility_faults(page, axe, "roster-columns") == []
    await press(page, "Import")
    await expect(page.locator(".action-list li")).to_contain_text("Orla Quill · 900101Invitation")

    await page.get_by_label("Roster", exact=True).set_input_files(
        upload("a.csv", "Wer,Email\nTéo Fűr,tf@example.edu".encode("cp1250"))
    )
    await expect(page.get_by_text("Read as windows-1252, it has: Téo Fûr")).to_be_visible()
    await page.get_by_role("combobox", name="Name", exact=True).select_option("Wer")
    await page.get_by_label("Code page").select_option("windows-1250")
    await expect(page.get_by_text("Read as windows-1250, it has: Téo Fűr")).to_be_visible()
    await press(page, "Import")
    await expect(page.locator(".action-list li", has_text="tf@")).to_contain_text("Téo Fűr")


async def test_loading_a_pool_under_a_name_in_use_asks_first(server, browser):
    cards = pool_text(load_game("token-battle")).lstrip("\ufeff")
    await server.admin("PUT", "/pools/token-battle/spring", {"cards": cards})
    page = await browser.open(server, "/admin/cards", by=await server.operator())
    browser.expected = "409"

    async def stored():
        return (await server.http("GET", "/games/token-battle/cards?pool=spring")).text

    await press(page.locator("section.panel", has_text="Token Battle"), "Load a pool")
    form = page.get_by_role("dialog", name="A pool for")
    await form.get_by_label("Name").fill("spring")
    edited = cards.replace("Row Strike", "Épée").encode("cp1252")
    await form.get_by_label("Cards").set_input_files(upload("a.csv", edited))
    question = page.get_by_role("dialog", name="Replace spring?")
    await press(form, "Load")
    await press(question, "Cancel")
    await expect(form).to_contain_text("Nothing was loaded")
    assert "Row Strike" in await stored()
    await press(form, "Load")
    await press(question, "Replace")
    await expect(form).to_have_count(0)
    assert "Épée" in await stored()
    await expect(page.locator(".toast")).to_contain_text("read as windows-1252")


async def test_the_analysis_opens_a_file_s_good_games_and_lists_the_bad(commands, browser):
    url = await commands.start("analyse", "checkers", "--no-browser").url()
    page = await browser.open(None, url)
    async with page.expect_file_chooser() as choosing:
        await press(page, "Open")
    await (await choosing.value).set_files(upload("a.pdn", b"1. 11-18 *\n\n1. 10-14 *"))
    await expect(page.get_by_role("dialog")).to_contain_text("a.pdn, game 1: line 1: '11-18'")
    await expect(page.locator(".move")).to_contain_text(["10-14"])
