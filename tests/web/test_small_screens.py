"""A match of every featured game fits a phone's screen, live and as a replay."""

import pytest
from playwright.async_api import expect

from tests.support.pages import press
from tests.support.screens import ANIMATIONS_END, OVERFLOWING, save_screenshot, small_texts
from tests.support.wire import start_group_match

pytestmark = pytest.mark.slow

PHONE = {"width": 390, "height": 664, "has_touch": True, "is_mobile": True}
NAMES = ["reader", "a-rival-with-a-long-name", *(f"player-{number}" for number in range(3, 9))]
TERMS = {"clock": {"initial_ms": 1_800_000, "increment_ms": 0}, "rated": True}

# What a player needs to see, where it is off the screen or cut off by a box that holds it.
OUT_OF_VIEW = """() => {
    const board = document.querySelector(".headline + *");
    const needed = [
        board,
        ...board.querySelectorAll("button, .player-label, clock-face"),
        ...document.querySelectorAll(".headline, .stepper button, [data-action]"),
    ];
    const isWithin = (inner, outer) =>
        inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1 &&
        inner.left > outer.left - 1 && inner.right < outer.right + 1;
    const isForScreenReaders = (element) =>
        element && (getComputedStyle(element).clipPath === "inset(50%)" ||
            isForScreenReaders(element.parentElement));
    return needed.flatMap((element) => {
        if (!element.checkVisibility() || isForScreenReaders(element)) return [];
        const frames = [new DOMRect(0, -scrollY, innerWidth, innerHeight)];
        for (let outer = element.parentElement; outer; outer = outer.parentElement)
            if (getComputedStyle(outer).overflow !== "visible")
                frames.push(outer.getBoundingClientRect());
        const box = element.getBoundingClientRect();
        if (frames.every((frame) => isWithin(box, frame))) return [];
        return `${element.className} at ${Math.round(box.right)}, ${Math.round(box.bottom)}`;
    });
}"""


async def faults_of(page, screen):
    await page.evaluate(ANIMATIONS_END)
    await save_screenshot(page, screen, "light")
    found = await page.evaluate(OUT_OF_VIEW) + await page.evaluate(OVERFLOWING)
    return [(screen, fault) for fault in sorted(set(found)) + await small_texts(page)]


async def play_until_the_readers_turn(sockets, states, turn):
    """Make moves until `turn` is reached and the reader's move is awaited. Return that state."""
    reader = [socket.name for socket in sockets].index("reader")
    while states[0]["turn"] < turn or not states[reader]["legal"]:
        for socket, state in zip(sockets, states, strict=True):
            if legal := state["legal"]:
                await socket.move(state, legal[state["seat"] % len(legal)])
        fields = {"match": states[0]["match"], "turn": states[0]["turn"] + 1}
        states = [await socket.expect("state", **fields) for socket in sockets]
    return states[reader]


async def test_every_featured_game_fits_a_phone_and_has_no_small_text(server, browser):
    games = [game for game in (await server.get("/games"))["games"] if game["is_featured"]]
    assert len(games) >= 6
    most = max(max(game["seat_counts"]) for game in games)
    people = [await server.connect(name) for name in NAMES[:most]]
    page = await browser.open(server, "/history", by="reader", **PHONE)
    faults = []
    for game in games:
        for seats in sorted({min(game["seat_counts"]), max(game["seat_counts"])}):
            name = f"{game['id']}-{seats}"
            sockets, states = await start_group_match(people[:seats], game["id"], **TERMS)
            state = await play_until_the_readers_turn(sockets, states, 2)
            await page.goto(f"{server.url}/match/{state['match']}")
            await expect(page.locator(".status.own")).to_be_visible()
            await expect(page.locator("clock-face:visible")).to_have_count(seats)
            faults += await faults_of(page, f"{name}-live")

            for other in people[1:seats]:
                await other.must("resign", match=state["match"])
            await expect(page.locator("[data-result]")).to_be_visible()
            faults += await faults_of(page, f"{name}-result")
            await press(page, "One move back")
            await expect(page.locator(".status")).to_contain_text("After move")
            await expect(page.locator(".stepper [data-step]:visible")).to_have_count(5)
            faults += await faults_of(page, f"{name}-replay")
    assert not faults, "\n".join(map(str, faults))


async def test_the_measures_notice_what_is_hidden_or_small(server, browser):
    _, (state, _) = await start_group_match(await server.pair(), "tic-tac-toe")
    page = await browser.open(server, f"/match/{state['match']}", **PHONE)
    await expect(page.locator(".stepper")).to_be_visible()
    await page.locator(".headline").evaluate("(element) => element.style.height = '600px'")
    await page.locator(".status p").evaluate("(element) => element.style.fontSize = '11px'")
    found = [fault for _, fault in await faults_of(page, "spoilt")]
    assert "11.0 px in p." in found and any(each.startswith("button square at") for each in found)
