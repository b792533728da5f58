"""The boards of checkers and tic-tac-toe, in matches on a real server."""

import json

import pytest
from playwright.async_api import expect

from duelhall_games.checkers import Checkers
from tests.support.house import house_bot
from tests.support.pages import in_match, play_to_the_end, press, without_pauses
from tests.support.screens import accessibility_faults
from tests.support.wire import start_match

pytestmark = pytest.mark.slow

# Black's man on 2 jumps to 11, and from there either to 20 or, by 18, to 25. The man on 27 is free.
FORKING = "B:W7,15,16,22,30:B2,27"


def checkers_from(fen):
    """Return a list with one game: checkers that begins at `fen`."""

    class FromPosition(Checkers):
        __module__ = Checkers.__module__  # Where its board is looked for.

        def new_state(self, options, decks, chance):
            return self.from_position({"fen": fen}, options)

    return [FromPosition(FromPosition.default_rules())]


async def open_as_mover(server, browser, game, moves=(), options=None, **more):
    """Play `moves`, then return the page of the player to move and the other's socket."""
    terms = {"clock": None, "options": options or {}}
    sockets, states = await start_match(*await server.pair(), game, **terms)
    for move in moves:
        mover = states[0]["to_move"]
        await sockets[mover].move(states[mover], move)
        states = [await socket.expect("state", match=states[0]["match"]) for socket in sockets]
    mover = states[0]["to_move"]
    page = await browser.open(server, f"/match/{states[0]['match']}", sockets[mover].name, **more)
    await expect(page.locator("[data-move]")).to_have_count(len(states[mover]["legal"]))
    return page, sockets[1 - mover]


def square(page, number):
    return page.locator(f"[data-square='{number}']")


async def next_move_seen_by(socket):
    return (await socket.expect("state"))["last"]["move"]


async def centre(locator):
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("title", ["Checkers", "Tic-tac-toe"])
async def test_a_guest_finishes_a_game_against_a_bot(server, browser, title):
    game = next(game for game in (await server.get("/games"))["games"] if game["title"] == title)
    level = next(level["name"] for level in game["levels"] if level["bot"] == "house-greedy")
    async with house_bot(server, "greedy"):
        page = await browser.open(server, reduced_motion="reduce")
        await page.get_by_role("region", name=title).get_by_label(level).check()
        await press(page, f"Play {title}")
        match = await in_match(page)
        await without_pauses(page)
        result = await play_to_the_end(page)

    stored = await server.get(f"/matches/{match}")
    assert sorted(name[:6] for name in stored["players"]) == ["guest-", "house-"]
    await expect(result).to_have_attribute("data-result", stored["result"]["reason"])
    await expect(page.locator(".move b")).to_have_text(stored["moves"][::-1])


async def test_a_forking_jump_is_chosen_square_by_square(start_server, browser):
    server = await start_server(games=checkers_from(FORKING))
    page, rival = await open_as_mover(server, browser, "checkers", instant=False)
    await expect(page.get_by_text("Your move. You must capture.")).to_be_visible()
    await expect(square(page, 27)).to_be_disabled()
    await square(page, 2).click()
    await square(page, 11).click()
    await expect(page.get_by_text("Choose the next jump")).to_be_visible()
    await square(page, 18).hover()
    await expect(page.get_by_text("2x11x18x25 takes 3.")).to_be_visible()
    await expect(page.locator(".will-be-captured")).to_have_count(3)
    await square(page, 18).click()
    assert await next_move_seen_by(rival) == "2x11x18x25"
    await expect(square(page, 25)).to_have_accessible_name("25: black man")
    await expect(page.locator(".ck-pieces .white")).to_have_count(2)


async def test_checkers_is_played_by_keyboard_and_offers_what_the_options_allow(
    start_server, browser
):
    server = await start_server(games=checkers_from(FORKING))
    page, rival = await open_as_mover(
        server, browser, "checkers", options={"forced_capture": False}
    )
    await square(page, 32).focus()
    await page.keyboard.press("ArrowDown")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(":focus")).to_have_accessible_name("27: black man, can move")
    await page.keyboard.press("Enter")
    await expect(page.locator(".target")).to_have_count(2)
    await page.keyboard.press("Escape")
    await expect(page.locator(".target")).to_have_count(0)
    await page.keyboard.press("Enter")
    await page.keyboard.press("ArrowUp")
    await expect(page.locator(":focus")).to_have_accessible_name("31: empty, move here")
    await expect(page.get_by_text("27-31 crowns.")).to_be_visible()
    await page.keyboard.press("Enter")
    assert await next_move_seen_by(rival) == "27-31"
    await expect(page.locator(":focus")).to_have_accessible_name("31: black king")


async def test_a_piece_is_dragged_and_goes_back_if_dropped_amiss(start_server, browser):
    server = await start_server(games=checkers_from(FORKING))
    page, rival = await open_as_mover(server, browser, "checkers", instant=False)

    async def drag(start, end):
        await page.mouse.move(*await centre(square(page, start)))
        await page.mouse.down()
        await page.mouse.move(*await centre(square(page, end)), steps=3)
        await page.mouse.up()

    await drag(2, 9)
    man = page.locator(".ck-pieces .black").first
    assert await centre(man) == pytest.approx(await centre(square(page, 2)), abs=1)
    await drag(2, 20)
    assert await next_move_seen_by(rival) == "2x11x20"
    await expect(square(page, 16)).to_have_accessible_name("16: empty")


async def test_a_piece_moves_at_once_and_returns_if_refused_on_a_flipped_board(
    start_server, browser
):
    server = await start_server(games=checkers_from(FORKING))
    held = []

    async def hold_moves(page):
        def connect(socket):
            to_server = socket.connect_to_server()
            socket.on_message(
                lambda frame: (
                    held.append((socket, json.loads(frame)))
                    if json.loads(frame)["type"] == "move"
                    else to_server.send(frame)
                )
            )

        await page.route_web_socket("**/ws", connect)

    page, _ = await open_as_mover(server, browser, "checkers", prepare=hold_moves)
    home = await centre(square(page, 2))
    await press(page, "Flip the board")
    assert (await centre(square(page, 2)))[1] < (await centre(square(page, 30)))[1] <= home[1] + 1
    names = [await centre(page.locator(f".player-label.{side}")) for side in ("near", "far")]
    assert names[0][1] < names[1][1]

    await square(page, 2).click()
    await square(page, 20).click()
    man = page.locator(".ck-pieces .black").first
    await expect(page.locator(".will-be-captured")).to_have_count(2)
    assert await centre(man) == pytest.approx(await centre(square(page, 20)), abs=1)
    await expect(page.get_by_text("Sending your move: 2x11x20.")).to_be_visible()
    [(socket, request)] = held
    refusal = {"type": "error", "id": request["id"], "code": "illegal_move", "message": "no"}
    socket.send(json.dumps(refusal))
    await expect(page.locator(".pending, .will-be-captured")).to_have_count(0)
    assert await centre(man) == pytest.approx(await centre(square(page, 2)), abs=1)


async def test_white_sits_at_the_bottom_and_moves_with_two_taps(server, browser):
    page, rival = await open_as_mover(
        server, browser, "checkers", ["11-15"], width=390, has_touch=True
    )
    assert (await centre(square(page, 29)))[1] > (await centre(square(page, 1)))[1]
    await expect(page.get_by_role("button", name="24-20")).not_to_be_in_viewport()
    await square(page, 22).tap()
    await square(page, 18).tap()
    assert await next_move_seen_by(rival) == "22-18"


@pytest.mark.parametrize(("motion", "steps"), [("no-preference", 6), ("reduce", 0)])
async def test_a_spectator_sees_each_hop_and_capture(start_server, browser, motion, steps):
    server = await start_server(games=checkers_from(FORKING))
    (black, _), (state, _) = await start_match(*await server.pair(), "checkers")
    page = await browser.open(server, f"/match/{state['match']}", reduced_motion=motion)
    await expect(square(page, 2)).to_be_disabled()
    await page.evaluate(
        """() => {
          const { animate } = Element.prototype;
          window.steps = 0;
          Element.prototype.animate = function (...given) {
            return (window.steps++, animate.apply(this, given));
          };
        }"""
    )
    await black.move(state, "2x11x18x25")
    await expect(page.locator(".move")).to_contain_text("2x11x18x25 takes 3")
    assert await page.evaluate("steps") == steps


async def test_tic_tac_toe_is_won_by_keyboard_and_shows_the_line(server, browser):
    page, rival = await open_as_mover(server, browser, "tic-tac-toe", ["a1", "a2", "b2", "b1"])
    await expect(page.get_by_role("button", name="a2: nought")).to_be_disabled()
    await page.get_by_role("button", name="a3: empty").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    assert await next_move_seen_by(rival) == "c3"
    await expect(page.locator("[data-result]")).to_contain_text("three in a line")
    await expect(page.locator(".ttt-line path")).to_have_attribute("d", "M0.5,2.5L2.5,0.5")


async def test_a_first_tap_shows_the_mark_and_a_second_makes_it(server, browser):
    page, rival = await open_as_mover(server, browser, "tic-tac-toe", width=390, has_touch=True)
    await page.locator("[data-move=a1]").tap()
    await expect(page.get_by_text("Tap again to play")).to_be_visible()
    for _ in range(2):
        await page.locator("[data-move=b2]").tap()
    assert await next_move_seen_by(rival) == "b2"


@pytest.mark.parametrize("width", [390, 1440])
async def test_each_board_fits_and_has_no_serious_barrier(server, browser, axe, width):
    opening = ["11-15", "23-19", "8-11", "22-17", "9-13", "17-14"]
    page, _ = await open_as_mover(server, browser, "checkers", opening, width=width)
    await square(page, 10).click()
    await square(page, 17).hover()
    assert await accessibility_faults(page, axe, "checkers") == []
    page, _ = await open_as_mover(server, browser, "tic-tac-toe", ["b2", "a1", "c3"], width=width)
    await page.locator("[data-move=c1]").hover()
    assert await accessibility_faults(page, axe, "tic-tac-toe") == []
