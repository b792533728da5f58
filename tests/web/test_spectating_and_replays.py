"""Following a match: as a spectator, in a replay, or while looking back at one's own."""

import re

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import press
from tests.support.screens import accessibility_faults
from tests.support.wire import moving_first, start_match

pytestmark = pytest.mark.slow

# Notes how many moves are listed each time that the list changes.
COUNT_MOVES = """() => {
    window.counts = [];
    const list = document.querySelector(".moves");
    new MutationObserver(() => counts.push(list.children.length))
        .observe(list, { childList: true });
}"""


async def make_moves(sockets, states, count):
    for _ in range(count):
        state = states[states[0]["to_move"]]
        await sockets[state["seat"]].move(state)
        states = [await socket.expect("state", match=state["match"]) for socket in sockets]


async def test_a_spectator_sees_every_move_of_a_burst(server, browser):
    sockets, states = await start_match(*await server.pair(), "arcomage")
    match = states[0]["match"]
    page = await browser.open(server, f"/match/{match}", reduced_motion="reduce")
    await expect(page.get_by_text("Watching")).to_be_visible()
    await page.evaluate(COUNT_MOVES)
    await make_moves(sockets, states, 9)
    await sockets[0].must("resign", match=match)
    await page.locator("[data-result]").wait_for()
    assert await page.evaluate("counts") == list(range(1, 10))


async def test_with_nothing_live_the_lobby_offers_replays_which_play_and_pause(server, browser):
    sockets, states = await start_match(*await server.pair())
    await make_moves(sockets, states, 3)
    await sockets[0].must("resign", match=states[0]["match"])
    page = await browser.open(server, "/history", by="third")
    await page.clock.install(time=0)
    await page.goto(server.url)
    await expect(page.get_by_role("heading", name="Recent matches")).to_be_visible()
    await page.clock.pause_at(3600)
    await page.get_by_role("link", name="Replay").click()
    status = page.locator(".status")
    await expect(status).to_contain_text("Before move 1 of 3")
    await page.clock.run_for(300)
    await expect(status).to_contain_text("After move 1 of 3")
    await press(page, "Pause")
    await page.clock.run_for(5000)
    await expect(status).to_contain_text("After move 1 of 3")
    await page.keyboard.press("p")
    await page.clock.resume()
    await expect(status).to_be_hidden()
    await expect(page.get_by_role("button", name="Play the moves")).to_be_visible()


async def test_a_player_who_is_looking_back_is_told_that_it_is_their_move(server, browser):
    (mover, other), (state, _) = await start_match(*await server.pair(), clock=None)
    await mover.move(state, "1:a1")
    page = await browser.open(server, f"/match/{state['match']}#0", by=mover.name)
    await expect(page.locator(".status p")).to_have_text("Before move 1 of 1.")
    await expect(page).to_have_title(re.compile("^Token Battle"))
    await other.move(await other.expect("state"), "1:f6")
    await expect(page.locator(".status p")).to_have_text("Before move 1 of 2. It is your move.")
    await expect(page).to_have_title(re.compile("^Your move"))


async def test_the_question_of_resigning_ends_with_the_match(server, browser):
    state, name, other = await moving_first(server, "arcomage")
    page = await browser.open(server, f"/match/{state['match']}", by=name)
    await press(page, "Resign")
    await expect(page.get_by_role("dialog")).to_be_visible()
    await other.must("resign", match=state["match"])
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def test_a_narrow_table_has_its_help_and_its_labels_in_sight(server, browser):
    state, name, _ = await moving_first(server, "arcomage")
    page = await browser.open(server, f"/match/{state['match']}", by=name, width=390)
    for label in ("Recruits", "Dungeon"):
        await expect(page.locator(".ar-label", has_text=label).first).to_have_css(
            "clip-path", "none"
        )
    await expect(page.get_by_role("button", name="How to play")).to_be_in_viewport()
    await press(page, "How to play")
    await expect(page.get_by_role("dialog")).to_contain_text("Damage hits the wall first.")


async def test_an_ending_speaks_to_its_reader(server, browser):
    page = await browser.open(server)
    said = await page.evaluate(
        """async (endings) => {
            const { endingText } = await import("/static/js/format.js");
            const say = (end) =>
                endingText({ winner: 1, reason: "end" }, ["a", "b"], { endings: { end } }, 0);
            return endings.map(say);
        }""",
        ["{loser}'s tower fell.", "{loser} has no pieces.", "{winner} has outrun {loser}."],
    )
    assert said == ["Your tower fell.", "You have no pieces.", "b has outrun you."]


async def test_a_replay_draws_the_axes_of_each_card_that_scorer_held(server, browser, axe):
    async with house_bot(server, "scorer"):
        player = await server.connect("player")
        await player.must("challenge", opponent="house-scorer", game="arcomage")
        state = await player.expect("state")
        await player.play_out(state)
    page = await browser.open(server, f"/match/{state['match']}#6")
    table = page.locator(".ar-axes").first
    await expect(table.locator("thead")).to_contain_text("destroybuildhoardscore")
    await expect(table.locator("tbody tr")).to_have_count(6)
    await expect(table.locator(".chosen td")).to_have_count(4)
    assert await accessibility_faults(page, axe, "axes") == []
