"""The balance report, and a designer's pool on the page."""

import asyncio
import os

import pytest
from playwright.async_api import expect

from tests.support.pages import game_card, in_match, open_section, press

pytestmark = pytest.mark.slow


async def test_from_the_lab_s_report_to_playing_its_pool(server, browser, commands, tmp_path, axe):
    pool = commands.run("lab", "cards", "token-battle").stdout.replace(
        "Row Strike,3,", "</script> Row,12,"
    )
    (tmp_path / "mine.csv").write_text(pool)
    run = ("lab", "balance", "token-battle", "--games", 1500, "--cards", "mine.csv")
    assert (await asyncio.to_thread(commands.run, *run)).returncode == 0

    report = await browser.open(server, (tmp_path / "balance/report.html").as_uri())
    maps = report.locator("canvas")
    await maps.hover(position={"x": 130, "y": 28})
    await expect(report.get_by_role("status")).to_contain_text("</script> Row: ")
    await maps.focus()
    for key in ("ArrowRight", "ArrowRight"):
        await report.keyboard.press(key)
    await expect(report.get_by_role("status")).to_contain_text("</script> Row with ")
    pictures = {await maps.screenshot()}
    for choice in ("colour-blind", "moving average", "blank what may be noise"):
        await report.get_by_label(choice).check()
        pictures.add(await maps.screenshot())
    assert (
        len(pictures) == 4
        and await report.evaluate("performance.getEntriesByType('resource')") == []
    )
    await report.evaluate(axe + "; null")
    found = (await report.evaluate("axe.run({resultTypes: ['violations']})"))["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []

    page = await browser.open(server, "/admin/cards", by=await server.operator())
    await page.get_by_role("button", name="Load a pool").last.click()
    await page.get_by_label("Name").fill("spring")
    await (
        page.get_by_role("dialog")
        .get_by_label("Cards")
        .set_input_files(tmp_path / "balance/pool.csv")
    )
    await page.get_by_label("ratios.json").set_input_files(tmp_path / "balance/ratios.json")
    await press(page.get_by_role("dialog"), "Load")
    await expect(page.locator(".action-list").last).to_contain_text("spring")

    await open_section(page, "Decks")
    await page.get_by_role("combobox").select_option("spring")
    await expect(page.get_by_text("in 1,500 games")).to_be_visible()
    await expect(page.locator(".tile[data-card=strike-row] .ratio")).to_contain_text("%")
    await press(page, "New")
    await page.locator(".tile[data-card=strike-row]").click()
    await press(page, "Complete this deck")
    await expect(page.locator(".legality")).to_contain_text("A legal deck")
    if folder := os.environ.get("SCREENSHOTS"):
        await page.screenshot(path=f"{folder}/completed-deck.png")
    await press(page, "Try it")
    await in_match(page)
    await expect(page.locator(".tb")).to_contain_text("</script> Row")

    await page.goto(server.url)
    card = game_card(page, "Token Battle")
    await card.get_by_text("Options").click()
    await card.get_by_label("Cards").select_option("spring")
    await press(card, "Sandbox")
    match = await server.get(f"/matches/{await in_match(page)}")
    assert match["rules"] == (await server.get("/games"))["games"][-1]["pools"]["spring"]
