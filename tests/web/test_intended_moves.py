"""The page makes the move that was meant, and says what is on the board."""

import re

import pytest
from playwright.async_api import expect

from tests.support.endings import ending_at
from tests.support.house import edited_games, start_with_orc_and_gift
from tests.support.nim import Nim
from tests.support.page_network import PageNetwork
from tests.support.pages import press
from tests.support.screens import accessibility_faults
from tests.support.wire import moving_first, start_match

pytestmark = pytest.mark.slow

PHONE = {"width": 390, "height": 664, "has_touch": True, "is_mobile": True}


async def double_click(page, control, between):
    """Awaits `between` in the middle of it, as happens with a fast server."""
    await control.click()
    await between()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)


async def hold_enter(page, control, between):
    await control.focus()
    await page.keyboard.down("Enter")
    await between()
    await page.keyboard.down("Enter")
    await page.keyboard.up("Enter")


@pytest.mark.parametrize("gesture", [double_click, hold_enter])
async def test_one_gesture_plays_one_play_again_card(start_server, browser, gesture):
    games = edited_games(lambda card: {"cost": 0, "effect": "self.wall +1; again"})
    server, network = await start_server(games=games), PageNetwork()
    path = f"/match/{await start_with_orc_and_gift(*await server.pair())}"
    page = await browser.open(server, path, "one", reduced_motion="reduce", prepare=network.attach)
    card = page.locator("[data-move^=play]").first
    first = await card.get_attribute("data-move")
    await gesture(page, card, page.get_by_text("You move again!").wait_for)
    discard = page.locator("[data-move^=discard]").last
    second = await discard.get_attribute("data-move")
    await discard.click()
    await expect(page.locator(".move", has_text="Discarded")).to_be_visible()
    assert network.moves() == [first, second]


@pytest.mark.parametrize("game", ["checkers", "nim"])
async def test_a_double_click_makes_no_second_move_after_a_quick_reply(start_server, browser, game):
    server = await start_server(games=[Nim()] if game == "nim" else None)
    (state, name, rival), network = await moving_first(server, game), PageNetwork()
    page = await browser.open(server, f"/match/{state['match']}", name, prepare=network.attach)
    moves = page.locator("[data-move]")

    async def reply():
        await rival.move(await rival.expect("state", turn=1))
        await expect(page.locator(".move")).to_have_count(2)
        await moves.first.hover()

    await moves.first.focus()  # The moves of checkers show only while one has the focus.
    await double_click(page, moves.first, reply)
    last = await moves.last.get_attribute("data-move")
    await moves.last.click()
    assert (await rival.expect("state", turn=3))["last"]["move"] == last
    assert network.moves() == [state["legal"][0], last]


@pytest.mark.parametrize("game", ["token-battle", "arcomage", "tic-tac-toe"])
async def test_on_a_short_phone_the_call_for_a_second_tap_is_in_sight(server, browser, axe, game):
    state, name, _ = await moving_first(server, game)
    page = await browser.open(server, f"/match/{state['match']}", by=name, **PHONE)
    for place, height in enumerate([664, 480]):
        await page.set_viewport_size({"width": 390, "height": height})
        await page.locator("[data-move]").nth(place).tap()
        await expect(page.get_by_text("Tap again")).to_be_in_viewport(ratio=1)
        if game == "token-battle" and height == 664:
            await expect(page.locator(".tb-hand")).to_be_in_viewport(ratio=1)
            token = page.locator("[data-effect=arrives] circle").first
            await expect(token).to_have_css("fill-opacity", "0.3")
            assert await accessibility_faults(page, axe, "second-tap", full_page=False) == []


async def test_a_replay_highlights_the_move_that_is_on_the_board(server, browser):
    sockets, states = await start_match(*await server.pair(), "tic-tac-toe")
    moves = ["b2", "a1", "c3"]
    for turn, move in enumerate(moves):
        await sockets[turn % 2].move(states[turn % 2], move)
        states = [await socket.expect("state") for socket in sockets]
    await sockets[1].must("resign", match=states[0]["match"])
    page = await browser.open(server, f"/match/{states[0]['match']}#0", by="third")
    entry, cell = page.locator(".move[aria-current] b"), page.locator(".marked")
    await expect(page.locator(".status p")).to_have_text("Before move 1 of 3.")
    await expect(entry.or_(cell)).to_have_count(0)
    for move in moves:
        await press(page, "One move on")
        await expect(entry).to_have_text(move)
        await expect(cell).to_have_attribute("data-cell", move)
    await page.locator(".move", has_text="a1").click()
    await expect(entry).to_have_text("a1")
    await expect(cell).to_contain_text("a1: nought")
    await expect(page.locator(".status p")).to_have_text("After move 2 of 3.")


@pytest.mark.parametrize("game", ["token-battle", "arcomage", "checkers", "tic-tac-toe"])
async def test_a_long_name_is_shortened_and_leaves_room_for_the_other(server, browser, game):
    long = await server.connect("W" * 32)
    _, (state, _) = await start_match(long, await server.connect("ordinary"), game)
    page = await browser.open(server, f"/match/{state['match']}", by=long.name, **PHONE)
    is_cut = "name => name.scrollWidth > name.clientWidth"
    assert await page.locator(".player-label.near .name").evaluate(is_cut)
    assert not await page.locator(".player-label.far .name").evaluate(is_cut)
    for clock in await page.locator("clock-face").all():
        await expect(clock).to_be_in_viewport(ratio=1)
    width = "document.documentElement.scrollWidth"
    assert await page.evaluate(width) == 390
    await long.must("resign", match=state["match"])
    for path, landmark in [(f"/match/{state['match']}#0", "[data-result]"), ("/", ".list")]:
        page = await browser.open(server, path, by="ordinary", **PHONE)
        await page.locator(landmark).first.wait_for()
        assert await page.evaluate(width) == 390


async def test_a_close_token_battle_says_who_won_and_why(start_server, browser):
    server = await start_server(games=[ending_at(1017, 1016)])
    (first, second), (state, _) = await start_match(*await server.pair())
    await first.move(state, "1:a1")
    for name, who in [(first.name, "You have"), (second.name, f"{first.name} has")]:
        page = await browser.open(server, f"/match/{state['match']}", by=name)
        await expect(page.locator("[data-result]")).to_contain_text(
            f"ends when a score reaches 1000. {who} the higher score, 1017 to 1016."
        )
        await expect(page.locator(".tb-footer")).to_have_text(re.compile("^Game overDecks$"))
