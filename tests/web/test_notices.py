"""What the page tells a player who is elsewhere, and the terms that it names."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.pages import game_card, in_match, open_section, play_to_the_end, press, sign
from tests.support.screens import accessibility_faults
from tests.support.wire import start_match

pytestmark = pytest.mark.slow


async def test_every_page_and_the_title_say_that_it_is_your_move(server, browser, axe):
    (first, second), (state, _) = await start_match(*await server.pair(), "tic-tac-toe")
    page = await browser.open(server, "/history", by=second.name, width=390)
    alert = page.locator(".turn-alert")
    await expect(page).to_have_title("History · Duelhall")
    await expect(alert).to_be_empty()
    await first.move(state)
    for path, title in [(None, "History"), ("/decks", "Decks")]:
        if path:
            await page.goto(server.url + path)
        await expect(page).to_have_title(f"Your move · {title} · Duelhall")
        await expect(alert).to_contain_text(re.compile(rf"Your move vs {first.name}\d+:\d\d"))
    await page.evaluate("scrollTo(0, 600)")
    await expect(alert).to_be_in_viewport(ratio=1)
    assert await accessibility_faults(page, axe, "your-move", full_page=False) == []

    await alert.get_by_role("link").click()
    assert await in_match(page) == state["match"]
    await expect(alert).to_be_empty()
    await expect(page).to_have_title(re.compile("^Your move · Tic-tac-toe"))
    await page.go_back()
    await expect(alert).to_contain_text("Your move")
    await first.must("resign", match=state["match"])
    await expect(alert).to_contain_text(f"Your match against {first.name} has ended")
    await expect(page).to_have_title("Decks · Duelhall")


async def test_the_sign_of_another_match_does_not_move_the_board(server, browser, axe):
    players = await server.pair()
    (first, second), (state, _) = await start_match(*players, "tic-tac-toe")
    _, (other, _) = await start_match(*players, "checkers")
    page = await browser.open(server, f"/match/{other['match']}", by=second.name, width=390)
    place = await page.locator(".table").bounding_box()
    await first.move(state)
    await expect(page.locator(".turn-alert")).to_contain_text("Your move")
    assert await page.locator(".table").bounding_box() == place
    assert await accessibility_faults(page, axe, "two-matches", full_page=False) == []


async def test_a_host_in_the_lobby_is_told_that_the_friend_has_accepted(server, browser, axe):
    host = await browser.open(server, by="host")
    await press(game_card(host, "Checkers"), "Invite a friend")
    link = await host.get_by_label("Link for your friend", exact=True).input_value()
    await open_section(host, "Play")
    await expect(host.get_by_role("heading", name="Your invitations")).to_be_visible()
    told = host.get_by_text("friend has accepted your invitation to Checkers")
    friend = await browser.open(server, link, by="friend")
    await press(friend, "Accept and play")
    await expect(told).to_be_visible()
    await expect(host).to_have_title("Invitation accepted · Duelhall")
    assert await accessibility_faults(host, axe, "accepted", full_page=False) == []
    await friend.reload()
    await expect(told).to_have_count(0)
    await press(friend, "Accept and play")
    await expect(told).to_be_visible()
    await host.reload()
    await press(host, "Start the match")
    assert await in_match(host) == await in_match(friend)
    await expect(told).to_have_count(0)


async def test_find_an_opponent_names_its_terms_before_it_overrules_the_chosen_ones(
    server, browser
):
    rival = await server.connect("two")
    await rival.must("queue", game="checkers")
    page = await browser.open(server, by="one")
    card = game_card(page, "Checkers")
    await expect(card).to_contain_text("Find an opponent: 10 min + 5 s, rated")
    await card.get_by_text("Options").click()
    await card.get_by_label("Clock", exact=False).first.select_option("3 min + 2 s")
    await press(card, "Find an opponent")
    await expect(page.get_by_role("dialog")).to_contain_text("plays 10 min + 5 s, rated")
    assert (await server.get("/lobby"))["matches"] == []
    await press(page, "Play 10 min + 5 s")
    await expect(page.locator(".side-panel")).to_contain_text("10 min + 5 s · Rated")


async def test_a_guest_is_promised_no_rated_game(server, browser):
    await server.account("host")
    offer = {"game": "checkers", "rated": True}
    invitation = (await server.http("POST", "/invitations", offer, by="host")).json()
    page = await browser.open(server, f"/invite/{invitation['id']}")
    await expect(page.locator("main")).to_contain_text("10 min + 5 s · Unrated")
    await open_section(page, "Play")
    card = game_card(page, "Checkers")
    await card.get_by_text("Options").click()
    await card.get_by_label("Clock", exact=False).first.select_option("3 min + 2 s")
    await expect(card.get_by_label("Rated (needs a registered account)")).to_be_disabled()
    await press(game_card(page, "Arcomage"), "Find an opponent")
    await expect(page.get_by_role("dialog")).to_contain_text("10 min + 5 s, unrated for guests")


async def test_a_private_server_shows_a_stranger_only_sign_in_and_its_links_work(
    server, browser, axe
):
    await server.account("member")
    host = await server.connect("host")
    await server.admin("PUT", "/registration", {"registration": "invitation"})
    invitation = (await server.http("POST", "/invitations", {"game": "checkers"}, by="host")).json()
    await host.must("attend", invitation=invitation["id"])
    page = await browser.open(server)
    for path in ("/history", "/decks", "/players/host", "/", f"/invite/{invitation['id']}"):
        await page.goto(server.url + path)
        await expect(page.locator("main")).to_contain_text("You need an invitation")
        await expect(page.get_by_role("link")).to_have_text(["Duelhall"])
    assert await accessibility_faults(page, axe, "private") == []
    await sign(page, "Sign in", "member")
    await press(page, "Accept and play")
    assert await in_match(page) == (await host.expect("state"))["match"]
    await expect(page.get_by_role("link", name="History")).to_be_visible()


async def test_a_guest_finishes_their_match_on_a_server_that_turns_private(server, browser):
    rival = await server.connect("rival")
    await rival.must("queue", game="tic-tac-toe")
    page = await browser.open(server, reduced_motion="reduce")
    await press(game_card(page, "Tic-tac-toe"), "Find an opponent")
    await in_match(page)
    await expect(page.locator(".side-panel")).to_contain_text("10 min + 5 s · Unrated")
    await server.admin("PUT", "/registration", {"registration": "closed"})
    browser.expected = "status of 403"  # The history's record of the match.
    await page.reload()
    await in_match(page)
    await asyncio.gather(rival.play_out(await rival.expect("state")), play_to_the_end(page))
    await page.get_by_role("link", name="Lobby").click()
    await expect(page.locator("main")).to_contain_text("This server takes no new accounts")


async def test_a_lobby_that_strangers_may_see_says_that_they_need_an_invitation(
    start_server, browser
):
    server = await start_server(public_viewing=True)
    await server.admin("PUT", "/registration", {"registration": "invitation"})
    page = await browser.open(server)
    await expect(page.locator(".welcome")).to_contain_text("You need an invitation")
    await expect(page.get_by_text("No account needed")).to_have_count(0)
    await expect(game_card(page, "Checkers")).to_be_visible()
