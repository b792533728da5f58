"""Finding a match: levels, challenges, invitations, open seats and correspondence."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, in_match, make_move, open_section, press
from tests.support.wire import concede, eventually, moving_first

pytestmark = pytest.mark.slow


async def test_a_challenge_can_be_accepted_over_a_dialog(server, browser):
    page, rival = await browser.open(server, by="one"), await server.connect("two")
    await press(game_card(page, "Arcomage"), "Find an opponent")
    await expect(page.get_by_role("dialog")).to_be_visible()
    await rival.must("challenge", opponent="one", game="token-battle")
    await press(page, "Accept")
    assert await in_match(page) == (await rival.expect("state"))["match"]
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(page.locator(".toast")).to_have_count(0)


async def test_a_challenger_is_told_why_a_bot_declines(server, browser):
    page, bot = await browser.open(server, by="one"), await server.bot("busy")
    await press(game_card(page, "Checkers"), "Challenge a player")
    await page.get_by_label("Their name").fill("busy")
    await press(page, "Send the challenge")
    offer = await bot.expect("challenged")
    await bot.must("decline", challenge=offer["challenge"], message="it has <b>2</b> matches")
    await expect(page.locator(".toast")).to_have_text("busy declined: it has <b>2</b> matches.")


async def test_rematches_that_cross_start_one_match(server, browser):
    first = await concede(*await server.pair())
    both_sent = asyncio.Barrier(2)

    def hold_rematches(socket):
        upstream = socket.connect_to_server()

        async def forward(frame):
            if '"type":"rematch"' in frame:
                await both_sent.wait()
            upstream.send(frame)

        socket.on_message(forward)

    pages = [await browser.open(server, "/history", by=name) for name in ("one", "two")]
    for page in pages:
        await page.route_web_socket("**/ws", hold_rematches)
        await page.goto(f"{server.url}/match/{first}")
        await press(page, "Rematch")
    for page in pages:
        await expect(page.locator("[data-result], dialog, .toast")).to_have_count(0)
    (running,) = (await server.get("/lobby"))["matches"]
    assert [await in_match(page) for page in pages] == [running["id"]] * 2


async def test_a_host_finds_an_invitation_again_and_a_friend_hears_of_its_end(server, browser):
    host = await browser.open(server, by="host")
    await press(game_card(host, "Arcomage"), "Invite a friend")
    link = await host.get_by_label("Link for your friend", exact=True).input_value()
    await open_section(host, "Play")
    await expect(host.get_by_role("heading", name="Your invitations")).to_be_visible()
    friend = await browser.open(server, link)
    await press(friend, "Accept and play")
    await expect(friend.get_by_text("Waiting for host")).to_be_visible()
    await press(host, "Withdraw", exact=False)
    await expect(friend.get_by_text("This invitation has been withdrawn.")).to_be_visible()
    await expect(host.get_by_role("heading", name="Your invitations")).to_have_count(0)


async def test_the_beginner_is_never_called_rated(server, browser):
    async with house_bot(server):
        page = await browser.open(server, by="one")
        card = game_card(page, "Arcomage")
        await card.get_by_text("Options").click()
        await card.get_by_label("Clock", exact=False).first.select_option("3 min + 2 s")
        await card.get_by_label("Rated").check()
        await expect(card.locator(".opponent-line")).to_have_text("Against house-novice, unrated")
        await expect(card.locator("summary")).to_contain_text("but not at Beginner")
        await press(page, "Play Arcomage")
        assert not (await server.get(f"/matches/{await in_match(page)}"))["rated"]


async def test_going_back_closes_a_dialog_and_gives_up_what_it_waited_for(server, browser):
    page, rival = await browser.open(server, "/history", by="one"), await server.connect("two")
    await open_section(page, "Play")
    await press(game_card(page, "Arcomage"), "Challenge a player")
    await page.get_by_label("Their name").fill("two")
    await press(page, "Send the challenge")
    await expect(page.get_by_text("Waiting for two")).to_be_visible()
    await page.go_back()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await rival.expect("challenge_closed", reason="withdrawn")


async def test_a_queue_and_a_watch_are_renewed_after_a_close_with_1012(server, browser):
    state, mover, _ = await moving_first(server, "checkers")
    watching = await browser.open(server, f"/match/{state['match']}")
    await in_match(watching)
    queueing = await browser.open(server, by="three")
    await press(game_card(queueing, "Arcomage"), "Find an opponent")

    async def is_queued_and_watched():
        is_watched = server.application.spectators.is_watched(state["match"])
        return is_watched and (await server.get("/lobby"))["queued"]["arcomage"]

    await eventually(is_queued_and_watched)
    browser.expected = "WebSocket connection .* failed"
    await server.restart()
    await eventually(is_queued_and_watched)
    await (player := await server.connect(mover)).move(state)
    await expect(watching.locator(".move")).to_have_count(1)
    await player.must("queue", game="arcomage")
    assert await in_match(queueing) == (await player.expect("state", game="arcomage"))["match"]


async def test_two_people_play_by_correspondence_without_being_there_together(server, browser):
    await server.account("two")
    one = await browser.open(server, by="one")
    await press(game_card(one, "Tic-tac-toe"), "Challenge a player")
    await one.get_by_label("Their name").fill("two")
    await one.get_by_role("dialog").get_by_label("Clock").select_option("3 days a move")
    await press(one, "Send the challenge")
    await expect(one.locator(".own")).to_contain_text("waiting for two · 3 days a move")
    await open_section(one, "History")

    two = await browser.open(server, by="two")
    await expect(two.get_by_role("heading", name="Challenges to you")).to_be_visible()
    await expect(two.locator(".toast")).to_have_count(0)
    await press(two, "Accept one")
    match = await in_match(two)
    await expect(one.locator(".toast")).to_contain_text("Your match against two has begun")
    if (await server.get("/me/matches", by="two"))["matches"][0]["is_my_turn"]:
        await make_move(two)
    await expect(one).to_have_title("(1) History · Duelhall")
    await expect(one.locator(".turn-alert")).to_be_empty()

    await one.goto(server.url)
    await expect(one.locator(".own")).to_have_text(re.compile(r"Your turnvs two.* 2d 23h left"))
    await expect(one).to_have_title("(1) Duelhall")
    await one.get_by_role("link", name="Play vs two").click()
    await make_move(one)
    await expect(one).not_to_have_title(re.compile(r"\(\d"))
    await expect(two).to_have_title(re.compile(r"^\(1\) "))

    await open_section(two, "Play")
    rival = await server.connect("one")
    await rival.must("resign", match=match)
    await open_section(two, "History")
    await rival.must("rematch", match=match)
    await expect(two.locator(".toast")).to_contain_text("one wants a rematch in Tic-tac-toe")
    await press(two, "Accept")
    assert await in_match(two) != match


async def test_one_click_joins_someone_in_the_queue_or_at_an_open_seat(server, browser):
    await (queued := await server.connect("queued")).must("queue", game="arcomage")
    host = await browser.open(server, by="host")
    card = game_card(host, "Checkers")
    await card.get_by_text("Options").click()
    await card.get_by_label("Clock").first.select_option("3 min + 2 s")
    await press(card, "Find an opponent")
    await press(host, "Wait in the lobby on my terms")
    await expect(host.get_by_text("the lobby shows your offer to everyone")).to_be_visible()
    guest = await browser.open(server)
    await press(guest, "Join host Checkers · 3 min + 2 s · Unrated")
    assert await in_match(guest) == await in_match(host)
    await open_section(guest, "Play")
    await press(guest, "Join queued", exact=False)
    assert await in_match(guest) == (await queued.expect("state"))["match"]
