"""Matches with moves at once, with three seats, and of OpenSpiel's games."""

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, in_match, make_move, play_to_the_end, press
from tests.support.screens import accessibility_faults

pytestmark = pytest.mark.slow

FIVE_MINUTES = {"initial_ms": 300_000, "increment_ms": 0}


async def test_two_people_throw_at_once_and_neither_sees_the_others_throw(server, browser):
    received = []

    async def record_frames(page):
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f))
        )

    first = await browser.open(server, by="one", width=390)
    await press(game_card(first, "Rock-paper-scissors"), "Challenge a player")
    second = await browser.open(server, "/history", by="two", prepare=record_frames)
    await expect(second.get_by_role("heading", name="History")).to_be_visible()
    await first.get_by_label("Their name").fill("two")
    await press(first, "Send the challenge")
    await press(second, "Accept")
    await expect(second.locator(".player-label.to-move")).to_have_count(2)
    received.clear()

    await first.locator("[data-move='scissors']").click()
    await expect(first.locator(".status p")).to_have_text("two is to move.")
    await expect(first.locator("[data-move]")).to_have_count(0)
    await expect(second.locator(".player-label.to-move .name")).to_have_text(["two"])
    # The throw is named only among the game's id and the legal moves.
    legal = '"legal":["rock","paper","scissors"]'
    assert received
    for frame in received:
        assert "scissors" not in frame.replace(legal, "").replace("rock-paper-scissors", "")

    await second.locator("[data-move='rock']").click()
    for page in (first, second):
        await expect(page.locator(".move")).to_have_count(1)
        await expect(page.locator(".move")).to_contain_text("two")
        await expect(page.locator("[data-move]")).to_have_count(3)


async def test_one_of_three_resigns_and_the_others_play_on_for_the_ranks(server, browser, axe):
    two, three = await server.connect("two"), await server.connect("three")
    page = await browser.open(server, by="one", width=390)
    await expect(game_card(page, "Goofspiel")).to_be_visible()
    terms = {"game": "goofspiel", "opponents": ["one", "three"], "clock": FIVE_MINUTES}
    offer = await two.must("challenge", **terms)
    await expect(page.locator(".toast")).to_contain_text("With three")
    await press(page, "Accept")
    await expect(page.get_by_role("dialog")).to_contain_text("Waiting for three to accept.")
    await three.must("accept", challenge=offer["challenge"])
    match = await in_match(page)
    await expect(page.locator("clock-face.running")).to_have_count(3)

    await three.move(await three.expect("state"), "bid:13")
    await expect(page.locator("clock-face.running")).to_have_count(2)
    await two.move(await two.expect("state"), "bid:2")
    await make_move(page)
    await press(page, "Resign")
    await expect(page.get_by_role("dialog")).to_contain_text("3rd place, and the others play on")
    await press(page.get_by_role("dialog"), "Resign")
    await expect(page.locator(".status")).to_contain_text("You are out, in 3rd place.")
    await expect(page.get_by_role("button", name="Resign")).to_have_count(0)
    await expect(page.locator(".player-label.out .name")).to_have_text(["one"])
    for socket in (two, three):
        await socket.move(await socket.expect("state", turn=1))
    await expect(page.locator(".move")).to_have_count(2)

    await two.must("resign", match=match)
    await expect(page.locator("[data-result]")).to_have_text("You take 3rd place. two resigned.")
    ranks = page.get_by_role("list", name="Ranks").get_by_role("listitem")
    await expect(ranks).to_contain_text(["1st three", "2nd two", "3rd one resigned"])
    assert await accessibility_faults(page, axe, "ranks") == []
    await press(page, "Rematch")
    assert sorted((await three.expect("challenged", challenger="one"))["players"]) == [
        "one",
        "three",
        "two",
    ]
    await page.goto(f"{server.url}/history?seats=3")
    await expect(page.locator(".matches td").first).to_have_text("1st three, 2nd two, 3rd one")


async def test_play_seats_a_house_bot_in_each_other_seat(server, browser):
    async with house_bot(server), house_bot(server, "random"):
        page = await browser.open(server, by="one")
        card = game_card(page, "Token Battle")
        await card.get_by_role("radio", name="4").check()
        await expect(card.locator(".opponent-line")).to_contain_text("Too few house bots")
        await card.get_by_role("radio", name="3").check()
        await expect(card.locator(".opponent-line")).to_contain_text("novice and house-random")
        await press(page, "Play Token Battle")
        assert await make_move(page)
        await expect(page.locator(".player-label")).to_have_count(3)


async def test_an_invitation_for_three_says_who_is_there(server, browser):
    page = await browser.open(server, by="host")
    await game_card(page, "Goofspiel").get_by_role("radio", name="3").check()
    await press(game_card(page, "Goofspiel"), "Invite friends")
    await expect(page.get_by_text("Here: host. Waiting for 2 more players.")).to_be_visible()
    invitation = page.url.rpartition("/")[2]
    await (await server.connect("two")).must("attend", invitation=invitation)
    await expect(page.get_by_text("Here: host and two. Waiting for 1 more player.")).to_be_visible()
    await (await server.connect("three")).must("attend", invitation=invitation)
    await expect(page.locator(".player-label")).to_have_count(3)


async def test_an_openspiel_game_is_found_and_played_by_its_labels(server, browser, axe):
    pytest.importorskip("pyspiel")
    async with house_bot(server, "random"):
        page = await browser.open(server, by="one")
        await page.get_by_text("More games").click()
        await page.get_by_label("Find a game").fill("kuhn")
        await press(page, "Kuhn Poker", exact=False)
        card = game_card(page, "Kuhn Poker (OpenSpiel)")
        await expect(card).to_contain_text("only if the operator asks")
        await press(card, "Challenge a player")
        await page.get_by_label("Their name").fill("house-random")
        await press(page, "Send the challenge")
        await expect(page.locator("[data-move]")).to_have_text(["Pass", "Bet"])
        await expect(page.get_by_role("region", name="Position")).not_to_contain_text("observation")
        assert await accessibility_faults(page, axe, "plain-board") == []
        await play_to_the_end(page)
        await expect(page.locator(".move.far").first).to_contain_text("a secret move")
        await expect(page.locator(".move.near").first).to_contain_text("Pass")


async def test_thousands_of_moves_can_be_searched_while_others_move(server, browser):
    page = await browser.open(server, "/history")
    await expect(page.get_by_role("heading", name="History")).to_be_visible()
    await page.evaluate(
        """async () => {
            const { createBoard } = await import("/static/js/match/plain-board.js");
            const plate = () => document.createElement("b");
            const board = createBoard({ plate, play: (move) => (window.played = move) });
            const legal = Array.from({ length: 5000 }, (_, move) => String(4999 - move));
            const labels = legal.map((move) => `Bid ${move}`);
            const view = { observation: "<b>text</b>" };
            const state = { players: ["a", "b"], seat: 0, turn: 0, view, legal, labels };
            window.show = (movers) => board.show({ ...state, movers });
            document.querySelector("main").replaceChildren(board.element);
            show([0, 1]);
        }"""
    )
    await expect(page.get_by_role("region", name="Position")).to_have_text("<b>text</b>")
    await expect(page.get_by_text("Showing 400 of 5000 moves.")).to_be_visible()
    await page.get_by_label("Find a move").fill("bid 47")
    await page.evaluate("show([0])")
    await expect(page.get_by_text("has moved")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Bid 47", exact=True)).to_be_focused()
    await page.keyboard.press("Space")
    assert await page.evaluate("window.played") == "47"
