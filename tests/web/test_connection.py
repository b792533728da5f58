"""A connection that drops, goes silent or is suspended, and files that do not load."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.page_network import PageNetwork
from tests.support.pages import game_card
from tests.support.wire import eventually, moving_first, start_match

pytestmark = pytest.mark.slow

FIVE_MINUTES = {"initial_ms": 300_000, "increment_ms": 0}


async def open_as_mover(server, browser, game, **options):
    state, name, rival = await moving_first(server, game, clock=FIVE_MINUTES)
    network = PageNetwork()
    path = f"/match/{state['match']}"
    page = await browser.open(server, path, by=name, prepare=network.attach, **options)
    await page.locator("[data-move]").first.wait_for()
    return page, network, rival


async def test_no_move_is_taken_while_reconnecting(server, browser):
    page, network, rival = await open_as_mover(server, browser, "tic-tac-toe")
    await network.cut()
    await expect(page.locator(".status")).to_contain_text("You can move when it is back")
    await page.locator("[data-cell=a1]").click(force=True)
    network.is_offline = False
    await page.locator("[data-move=b2]").click()
    assert (await rival.expect("state"))["last"]["move"] == "b2"
    assert network.moves() == ["b2"]


async def test_a_move_into_a_dead_socket_is_shown_and_is_the_only_one_played(server, browser):
    page, network, rival = await open_as_mover(server, browser, "token-battle")
    network.silence()
    network.is_offline = True  # Or it could reconnect and send the move before the test looks.
    await page.locator("[data-move='1:a1']").click()
    await expect(page.locator(".status")).to_contain_text(re.compile("your move: .+ on a1"))
    await page.locator("[data-cell=f6]").click(force=True)
    network.is_offline = False
    assert (await rival.expect("state"))["last"]["move"] == "1:a1"
    await expect(page.locator(".status")).to_contain_text(f"{rival.name} is to move")
    assert network.moves() == ["1:a1"]


@pytest.mark.parametrize("role", ["player", "spectator"])
async def test_a_tab_that_wakes_with_a_dead_socket_shows_the_true_position_and_clocks(
    server, browser, role
):
    (first, second), (state, _) = await start_match(
        *await server.pair(), "tic-tac-toe", clock=FIVE_MINUTES
    )
    network = PageNetwork()

    async def prepare(page):
        await page.clock.install(time=0)
        await network.attach(page)

    by = second.name if role == "player" else None
    page = await browser.open(server, f"/match/{state['match']}", by, width=390, prepare=prepare)
    await expect(page.locator("clock-face.running")).to_be_visible()
    network.silence()
    await first.move(state, "b2")
    # The page's time jumps and then stands still, so that no timeout can be what notices.
    await page.clock.pause_at(120)
    await expect(page.locator("[data-cell=b2]")).to_contain_text("cross")
    await expect(page.locator(".player-label.to-move")).to_contain_text(second.name)
    await page.clock.resume()
    await expect(page.locator("clock-face")).to_have_text([re.compile("^(5:00|4:..)$")] * 2)
    if role == "player":
        await page.locator("[data-move=a1]").click()
        await first.expect("state", turn=2)


async def test_a_state_that_waited_for_a_frozen_tab_does_not_set_its_clock(server, browser):
    (first, second), (state, _) = await start_match(
        *await server.pair(), "tic-tac-toe", clock=FIVE_MINUTES
    )
    page = await browser.open(server, f"/match/{state['match']}", by=second.name)
    await expect(page.locator("clock-face.running")).to_be_visible()
    debugger, paused = await page.context.new_cdp_session(page), asyncio.Event()
    debugger.on("Debugger.paused", lambda _: paused.set())
    await debugger.send("Debugger.enable")
    await debugger.send("Debugger.pause")
    await paused.wait()
    await first.move(state, "b2")
    await asyncio.sleep(4)  # The length of the freeze, which the server's clock must really run.
    await debugger.send("Debugger.resume")
    clock = page.locator(".player-label.near clock-face.running")
    await page.locator("[data-move]").first.wait_for()

    async def agrees_with_the_server():
        await first.must("watch", match=state["match"])
        fresh = await first.expect("state", seat=None)
        minutes, seconds = map(int, (await clock.inner_text()).split(":"))
        return 60 * minutes + seconds <= fresh["clocks"][1] / 1000 + 2

    await eventually(agrees_with_the_server)


async def test_a_short_absence_finds_a_dead_socket_outside_a_match_too(server, browser):
    network = PageNetwork()

    async def prepare(page):
        await page.clock.install()
        await network.attach(page)

    page = await browser.open(server, by="one", prepare=prepare)
    await expect(game_card(page, "Checkers")).to_be_visible()
    network.silence()
    invitation = (await server.http("POST", "/invitations", {"game": "checkers"}, by="one")).json()
    await (await server.connect("two")).must("attend", invitation=invitation["id"])
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await page.clock.run_for(4000)
    await expect(page.get_by_text("two has accepted")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "refused", "landmark"),
    [
        ("/", "**/static/**", ".game-card"),
        ("/", "**/static/js/dom.js", ".game-card"),
        ("/", "**/checkers/art.js", ".game-card"),
        ("/history", "**/pages/history.js", ".filters"),
    ],
)
async def test_a_page_whose_files_fail_says_so_and_tries_again(
    server, browser, path, refused, landmark
):
    browser.expected = "Failed to load resource|Refused to apply style"

    async def refuse(page):
        await page.route(refused, lambda route: route.fulfill(status=429))

    page = await browser.open(server, path, prepare=refuse)
    await expect(page.get_by_text("files did not load. Trying again")).to_be_visible()
    await page.unroute(refused)
    await expect(page.locator(landmark).first).to_be_visible()
    await expect(page.locator("#load-failure")).to_be_hidden()


async def test_a_page_whose_data_fails_to_load_tries_again(server, browser):
    browser.expected = "Failed to load resource"

    async def fail(page):
        await page.route("**/api/v1/games", lambda route: route.abort())

    page = await browser.open(server, prepare=fail)
    await expect(page.get_by_text("cannot be reached just now. Trying again")).to_be_visible()
    await page.unroute("**/api/v1/games")
    await expect(game_card(page, "Checkers")).to_be_visible()
