"""Draws, aborts, rematches and absences between two people, and the feel of the match page."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import in_match, press
from tests.support.screens import accessibility_faults
from tests.support.wire import eventually, moving_first, start_match

pytestmark = pytest.mark.slow

# Counts the tones that the page starts.
COUNT_TONES = """window.tones = 0;
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (when) { tones++; start.call(this, when); };"""
# Renders each sound, and returns its peak and the time of its last audible sample.
RENDER_SOUNDS = """async () => {
    const { SOUNDS, synthesise } = await import("/static/js/match/sounds.js");
    return Promise.all(Object.keys(SOUNDS).map(async (name) => {
        const context = new OfflineAudioContext(1, 22050, 22050);
        synthesise(context, name);
        const samples = (await context.startRendering()).getChannelData(0).map(Math.abs);
        return [name, Math.max(...samples), samples.findLastIndex((each) => each > 0.002) / 22050];
    }));
}"""


async def play(page, move):
    await page.locator(f"[data-move='{move}']").click()


async def offer_draw(page):
    await expect(page.get_by_role("button", name="Offer a draw")).to_be_enabled()
    await press(page, "Offer a draw")
    await press(page.get_by_role("dialog"), "Offer")


async def test_two_people_agree_a_draw_play_again_and_see_each_other_go(server, browser, axe):
    sockets, (state, _) = await start_match(*await server.pair(), "tic-tac-toe", rated=True)
    first, second = (socket.name for socket in sockets)
    path = f"/match/{state['match']}"
    desk = await browser.open(server, path, by=first)
    phone = await browser.open(server, path, by=second, width=390, height=664)
    await expect(desk.locator(".player-label .rating")).to_contain_text(["1500?"] * 2)
    await expect(desk.get_by_role("button", name="Abort")).to_be_visible()
    await expect(desk.get_by_role("button", name=re.compile("Resign|Hint"))).to_have_count(0)
    await play(desk, "b2")
    await play(phone, "a1")
    await expect(desk.get_by_role("button", name="Resign")).to_be_visible()
    await expect(desk.get_by_role("button", name="Abort")).to_have_count(0)

    await offer_draw(phone)
    await expect(desk.locator(".draw-offer")).to_contain_text(f"{second} offers a draw.")
    await press(desk, "Decline")
    await expect(phone.get_by_text("Your offer of a draw was not accepted.")).to_be_visible()
    await offer_draw(desk)
    await expect(phone.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    assert await accessibility_faults(phone, axe, "draw-offer", full_page=False) == []
    await press(phone, "Accept")
    await expect(desk.locator("[data-result=agreement]")).to_contain_text("A draw")

    await press(desk, "Rematch")
    await expect(phone.locator(".rematch")).to_contain_text(f"{first} wants a rematch.")
    await expect(phone.get_by_text(re.compile("wants a rematch"))).to_have_count(1)
    await press(desk, "Cancel")
    await expect(phone.locator(".rematch")).to_contain_text("The offer was withdrawn.")
    await press(desk, "Rematch")
    await press(phone, "Decline")
    await expect(desk.locator(".rematch")).to_contain_text(f"{second} declined.")
    await press(phone, "Rematch")
    await expect(desk.locator(".rematch")).to_contain_text(f"{second} wants a rematch.")
    await press(desk, "Accept")
    for page in (desk, phone):
        await expect(page.locator(".series-score")).to_have_text(
            f"Score after 1 game: {second} ½, {first} ½"
        )
    assert await in_match(desk) == await in_match(phone) != state["match"]
    await expect(desk.locator(".status p")).to_have_text(f"{second} is to move.")

    await sockets[1].socket.close()
    rematch = phone.url
    await phone.goto(f"{server.url}/static/icon.svg")
    notice = desk.locator("absence-notice")
    await expect(notice).to_have_text(re.compile(rf"{second} is offline, and loses in \d+:\d\d\."))
    await expect(notice).not_to_have_text(await notice.inner_text())
    await expect(desk.locator(".player-label.far")).to_contain_text("offline")
    await phone.goto(rematch)
    await expect(notice).to_be_empty()
    await press(phone, "Abort")
    await expect(desk.locator("[data-result=aborted]")).to_be_visible()

    await press(phone, "Rematch")
    await press(desk, "Accept")
    await expect(phone.get_by_role("button", name="Abort")).to_be_visible()  # The new match.
    await play(phone, "b2")
    await press(phone, "Resign")
    await press(phone.get_by_role("dialog"), "Resign")
    await expect(desk.locator(".series-score")).to_have_text(
        f"Score after 2 games: {second} ½, {first} 1½"
    )


async def test_a_move_shows_at_once_returns_if_refused_and_sounds_unless_muted(server, browser):
    held = []

    def hold_moves(socket):
        upstream = socket.connect_to_server()
        socket.on_message(
            lambda frame: (
                held.append((upstream, json.loads(frame)))
                if '"type":"move"' in frame
                else upstream.send(frame)
            )
        )

    async def release(**change):
        async def next_held():
            return held and held.pop()

        upstream, request = await eventually(next_held)
        upstream.send(json.dumps(request | change))

    async def prepare(page):
        await page.add_init_script(COUNT_TONES)
        await page.route_web_socket("**/ws", hold_moves)

    state, name, other = await moving_first(server, "tic-tac-toe", clock={"days": 3})
    _, (due, _) = await start_match(*await server.pair(), "goofspiel", clock={"days": 1})
    page = await browser.open(server, f"/match/{state['match']}", by=name, prepare=prepare)
    await expect(page.locator(".near > clock-face")).to_have_text("2d 23h")
    await expect(page.locator(".far > clock-face")).to_have_text("3 days")
    await expect(page.locator(".match-heading")).to_contain_text("3 days a move")
    await play(page, "b2")
    await expect(page.locator(".pending")).to_have_count(1)
    await release(move="z9")
    await expect(page.locator(".toast")).to_be_visible()
    await expect(page.locator(".pending")).to_have_count(0)
    await play(page, "b2")
    await release()
    await expect(page.locator(".move")).to_have_count(1)
    await expect(page.locator(".pending")).to_have_count(0)

    onward = page.get_by_role("link", name="Next match")
    await expect(onward).to_have_attribute("href", f"/match/{due['match']}")

    await page.keyboard.press("m")
    await page.reload()
    await expect(page.get_by_role("switch", name="Sounds")).not_to_be_checked()
    await page.locator("h1").click()
    await other.move(await other.expect("state", match=state["match"], turn=1))
    await expect(page.locator(".move")).to_have_count(2)
    assert await page.evaluate("tones") == 0
    await page.get_by_role("switch", name="Sounds").click()

    async def is_heard():
        await press(page, "One move back")
        await page.evaluate("tones = 0")
        await press(page, "One move on")
        return await page.evaluate("tones")

    await eventually(is_heard)
    for sound, peak, seconds in await page.evaluate(RENDER_SOUNDS):
        assert 0.03 < peak < 0.8 and seconds < 0.8, sound


async def test_low_time_has_tenths_and_one_warning_and_the_board_flips(server, browser):
    def shorten_first_clock(socket):
        """The server's clock keeps its time, so that a slow machine does not lose the match."""

        def forward(frame):
            message = json.loads(frame)
            if message["type"] == "state":
                message["clocks"][0] = 5000 if message["draw_offers"] else 9900
            socket.send(json.dumps(message))

        socket.connect_to_server().on_message(forward)

    state, name, rival = await moving_first(server, "checkers", clock={"initial_ms": 1_200_000})
    page = await browser.open(
        server,
        f"/match/{state['match']}",
        by=name,
        prepare=lambda page: page.route_web_socket("**/ws", shorten_first_clock),
    )
    own, other = (page.locator(f".player-label.{side} clock-face") for side in ("near", "far"))
    for is_flipped in (True, False):
        await press(page, "Flip the board")
        assert ((await own.bounding_box())["y"] < (await other.bounding_box())["y"]) == is_flipped

    warning = page.locator(".low-time")
    await expect(warning).to_contain_text("Your time is low")
    await expect(own).to_contain_class("low")
    await expect(own).to_have_text(re.compile(r"^0:0\d\.\d$"))
    await expect(other).to_have_text("20:00")
    await expect(other).not_to_contain_class("low")
    said = await warning.evaluate_handle("(region) => region.firstChild")
    await rival.must("offer_draw", match=state["match"])
    await expect(page.get_by_role("button", name="Accept")).to_be_visible()
    assert await said.evaluate("(text) => text.isConnected")


async def test_a_move_that_waits_for_the_others_is_shown_after_a_reload(server, browser):
    state, name, other = await moving_first(server, "goofspiel")
    page = await browser.open(server, f"/match/{state['match']}", by=name)
    await play(page, state["legal"][6])
    await expect(page.locator(".status p")).to_have_text(f"{other.name} is to move.")
    await page.reload()
    await expect(page.locator(".pending")).to_contain_text("7")
    await other.move(state)
    await expect(page.locator(".move")).to_have_count(1)
    await expect(page.locator(".pending")).to_have_count(0)


async def test_a_hint_against_a_bot_is_named_and_marked_until_the_move(server, browser):
    async with house_bot(server):
        page = await browser.open(server, by="one")
        await press(page, "Play Tic-tac-toe")
        await expect(page.locator(".status.own")).to_be_visible()
        await press(page, "Hint")
        await expect(page.locator(".suggested")).to_have_count(1)
        move = await page.locator(".suggested").get_attribute("data-move")
        await expect(page.locator(".status p")).to_have_text(re.compile(f"Hint: .*{move}"))
        await play(page, move)
        await expect(page.locator(".suggested")).to_have_count(0)


async def test_a_player_whose_abort_is_past_the_limit_can_resign(start_server, browser):
    server = await start_server(rated_abort_rate="1 per day", no_rate_limits=False)
    one, two = await server.pair()
    _, (earlier, _) = await start_match(one, two, "tic-tac-toe", rated=True)
    _, (state, _) = await start_match(one, two, "tic-tac-toe", rated=True)
    await one.must("abort", match=earlier["match"])  # After the later match has offered one.
    page = await browser.open(server, f"/match/{state['match']}", by="one")
    await press(page, "Abort")
    await expect(page.get_by_role("button", name="Resign")).to_be_visible()
