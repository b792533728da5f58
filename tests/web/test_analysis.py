"""The page of `duelhall analyse`."""

import httpx
import pytest
from playwright.async_api import expect

from duelhall.loader import load_bot
from duelhall_lab.replays.files import read_games
from tests.support.pages import choose_move
from tests.support.screens import accessibility_faults

pytestmark = pytest.mark.slow


async def open_analysis(commands, browser, *arguments, **more):
    url = await commands.start("analyse", *arguments, "--no-browser").url()
    return await browser.open(None, url, reduced_motion="reduce", **more)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def download_to(page, control, folder):
    async with page.expect_download() as coming:
        await control.click()
    download = await coming.value
    await download.save_as(path := folder / download.suggested_filename)
    return path


async def choose_file(page, control, path):
    async with page.expect_file_chooser() as chooser:
        await control.click()
    await (await chooser.value).set_files(path)


async def test_both_sides_move_and_each_estimates_by_its_own_parameters(
    commands, browser, tmp_path
):
    (tmp_path / "a.pdn").write_text('[FEN "B:W29,30:BK1,2"]\n*')
    page = await open_analysis(commands, browser, "checkers", "a.pdn")
    black, white = (
        page.get_by_label(f"Estimate of {side}").locator("[data-value=static]")
        for side in ("Black", "White")
    )
    await expect(white).to_have_text("\u22121.97")
    await page.get_by_role("radio", name="White").check()
    panel = page.get_by_label("Parameters of White")
    await panel.get_by_label("king", exact=True).fill("20")
    await page.keyboard.press("Enter")
    await expect(white).to_contain_text("\u221237.97")
    await expect(black).to_contain_text("+1.97")

    file = await download_to(page, button(panel, "Save"), tmp_path)
    assert load_bot(str(file)).parameters["king"] == 20
    await button(panel, "Reset all").click()
    await expect(panel.get_by_label("king", exact=True)).to_have_value("2")
    await choose_file(page, button(panel, "Load"), file)
    await expect(panel.get_by_label("king", exact=True)).to_have_value("20")

    await page.get_by_role("radio", name="Moves").check()
    for move in ("2-6", "29-25"):
        await choose_move(page.locator(f"[data-move='{move}']"))
        await expect(page.locator(".move").first).to_contain_text(move)
    questions = []
    page.on("dialog", lambda leaving: questions.append(leaving.type) or leaving.accept())
    await page.reload()
    await expect(page.locator(".move")).to_have_count(2)
    assert questions == ["beforeunload"]

    await button(page, "Save").click()
    await download_to(page, button(page, "Save as Replay"), tmp_path)
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await page.reload()
    await expect(page.locator(".move")).to_have_count(2)
    assert questions == ["beforeunload"]


async def test_a_game_is_saved_and_opened_in_either_numbering(commands, browser, tmp_path):
    page = await open_analysis(commands, browser, "checkers")
    await choose_move(page.locator("[data-move='11-15']"))
    await expect(page.locator(".move")).to_have_count(1)
    await page.get_by_role("radio", name="0-63").check()
    await expect(page.locator(".move")).to_contain_text("21-28")
    files = []
    for form in ("PDN", "Replay"):
        await button(page.locator(".tools"), "Save").click()
        files.append(await download_to(page, button(page, f"Save as {form}"), tmp_path))
        assert read_games(files[-1])[0].replay.moves == ["11-15"]
    assert "1. 21-28" in files[0].read_text()

    await page.get_by_role("radio", name="1-32").check()
    (tmp_path / "two.pdn").write_text("1. 9-13 22-18 *\n\n1. 10-14 *")
    await choose_file(page, button(page, "Open"), tmp_path / "two.pdn")
    await expect(page.locator(".move")).to_have_count(2)
    await page.get_by_label("Game or branch").select_option(label="two.pdn, game 2")
    await expect(page.locator(".move")).to_contain_text(["10-14"])
    await choose_file(page, button(page, "Open"), files[0])
    await expect(page.locator(".move")).to_contain_text("21-28")

    browser.expected = "status of 400"
    (tmp_path / "bad.pdn").write_text("1. 9-18 *")
    await choose_file(page, button(page, "Open"), tmp_path / "bad.pdn")
    await expect(page.get_by_text("line 1: '9-18' is not legal")).to_be_visible()


async def test_it_steps_and_then_autoplays_tic_tac_toe_to_a_draw(commands, browser):
    page = await open_analysis(commands, browser, "tic-tac-toe")
    await button(page, "Play best move").click()
    await expect(page.locator(".move")).to_have_count(1)
    await page.get_by_label("Pause").fill("0")
    await button(page, "Autoplay").click()
    await expect(page.locator("[data-result]")).to_contain_text("A draw")


@pytest.mark.parametrize(
    ("game", "width"),
    [("checkers", 390), ("checkers", 1440), ("arcomage", 1440), ("token-battle", 1440)],
)
async def test_the_page_fits_and_has_no_serious_barrier(commands, browser, axe, game, width):
    page = await open_analysis(commands, browser, game, width=width)
    await button(page, "Play best move").click()
    await expect(page.locator(".move")).to_have_count(1)
    await expect(page.locator(".estimate[aria-busy=false]")).to_have_count(2)
    assert await accessibility_faults(page, axe, f"analysis-{game}") == []


async def test_other_sites_cannot_drive_it(commands):
    url = await commands.start("analyse", "checkers", "--no-browser").url()
    async with httpx.AsyncClient(base_url=url) as http:
        assert (await http.post("/api/welcome", json={})).status_code == 200
        assert (await http.get("/", headers={"host": "elsewhere.test"})).status_code == 403
        assert (await http.post("/api/welcome", content="{}")).status_code == 415
    assert "is in use" in await commands.fails("analyse", "checkers", "--port", url.split(":")[-1])
