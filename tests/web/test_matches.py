"""Playing, watching and replaying matches of the two card games."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.house import edited_games, house_bot, start_with_orc_and_gift
from tests.support.nim import Nim
from tests.support.pages import (
    LAN_HOST,
    game_card,
    in_match,
    make_move,
    play_to_the_end,
    press,
    without_pauses,
)
from tests.support.wire import concede, moving_first, play_match, start_match

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("title", ["Arcomage", "Token Battle"])
async def test_a_guest_finishes_a_game_against_a_bot_and_has_a_rematch(server, browser, title):
    async with house_bot(server):
        page = await browser.open(server, reduced_motion="reduce")
        await press(page, f"Play {title}")
        match = await in_match(page)
        await without_pauses(page)
        result = await play_to_the_end(page)

        stored = await server.get(f"/matches/{match}")
        assert (stored["rated"], stored["clock"]) == (False, None)
        assert sorted(name[:6] for name in stored["players"]) == ["guest-", "house-"]
        await expect(result).to_have_attribute("data-result", stored["result"]["reason"])
        await expect(page.locator(".move")).to_have_count(len(stored["moves"]))
        await press(page, "Rematch")
        await expect(result).to_have_count(0)
        assert await in_match(page) != match


async def test_two_browsers_play_by_invitation_while_a_third_watches(start_server, browser):
    server = await start_server(public_host=LAN_HOST)
    host = await browser.open(server, server.url.replace("127.0.0.1", LAN_HOST), by="host")
    assert await host.evaluate("crypto.subtle") is None
    await expect(host.get_by_text("No house bot is online").first).to_be_visible()
    await press(game_card(host, "Token Battle"), "Invite a friend")
    link = await host.get_by_label("Link for your friend", exact=True).input_value()
    friend = await browser.open(server, link, by="friend")
    await press(friend, "Accept and play")
    assert await in_match(host) == await in_match(friend)

    watcher = await browser.open(server, by="third")
    await watcher.get_by_role("link", name="Watch").click()
    await in_match(watcher)
    await expect(watcher.locator("[data-move], [data-stack]")).to_have_count(0)
    results = await asyncio.gather(*map(play_to_the_end, (host, friend, watcher)))
    assert len({await result.get_attribute("data-result") for result in results}) == 1
    scores = [await page.locator(".tb-score b").all_inner_texts() for page in (host, watcher)]
    assert sorted(scores[0]) == sorted(scores[1])
    await expect(host.get_by_text("The seed fits its commitment")).to_be_visible()

    await press(host, "Rematch")
    await expect(friend.get_by_text("host wants a rematch")).to_be_visible()
    await press(friend, "Accept")
    for result in results[:2]:
        await expect(result).to_have_count(0)
    assert await in_match(host) == await in_match(friend)


async def test_a_challenge_carries_the_chosen_options(server, browser):
    one, two = (
        await browser.open(server, by="one"),
        await browser.open(server, "/history", by="two"),
    )
    await expect(two.locator(".account-area")).to_have_text("two")
    card = game_card(one, "Arcomage")
    await card.get_by_text("Options").click()
    await card.get_by_label("Clock", exact=False).first.select_option("3 min + 2 s")
    await card.get_by_label("Tavern").select_option("mm7-deyja")
    await card.get_by_label("Rated").check()
    await press(card, "Challenge a player")
    await one.get_by_label("Their name").fill("nobody")
    await press(one, "Send the challenge")
    await expect(one.get_by_role("alert")).to_contain_text("is online")
    await one.get_by_label("Their name").fill("two")
    await press(one, "Send the challenge")
    await expect(two.get_by_text("3 min + 2 s · Rated · Tavern: Deyja")).to_be_visible()
    await press(two, "Accept")
    assert await in_match(one) == await in_match(two)
    await expect(one.get_by_text("Goal 75")).to_be_visible()
    await expect(one.locator(".side-panel")).to_contain_text("3 min + 2 s")
    await expect(one.locator("clock-face.running")).to_have_text(re.compile(r"^[0-2]:\d\d$"))
    await expect(one.get_by_role("dialog")).to_have_count(0)
    for turn in range(4):  # An earlier resignation would earn the winner nothing.
        await expect(one.locator(".move")).to_have_count(turn)
        is_own = await one.locator(".player-label.near.to-move").count()
        await make_move(one if is_own else two)
    await press(two, "Resign")
    await press(two.get_by_role("dialog"), "Resign")
    await expect(one.locator("[data-result]")).to_have_text(
        "You win! two resigned. Your rating: 1662 (+162)."
    )
    await expect(two.locator("[data-result]")).to_contain_text("one wins You resigned.")


async def test_the_queue_pairs_two_and_offers_a_bot_to_one(server, browser):
    async with house_bot(server):
        pages = [await browser.open(server) for _ in range(3)]
        for page, title in zip(pages, ["Arcomage", "Token Battle", "Arcomage"], strict=True):
            await press(game_card(page, title), "Find an opponent")
        assert await in_match(pages[0]) == await in_match(pages[2])
        await press(pages[1], "Play a bot instead")
        await expect(pages[1].locator(".player-label.far")).to_contain_text("house-novice")
        assert set((await server.get("/lobby"))["queued"].values()) == {0}


async def test_a_match_survives_a_reload_and_a_restart(server, browser):
    async with house_bot(server):
        page = await browser.open(server, by="one")
        await press(page, "Play Token Battle")
        for _ in range(3):
            await make_move(page)
        await page.locator("[data-move]").first.wait_for()
        board = await page.locator(".tb-grid").text_content()
        await page.reload()
        await page.mouse.move(0, 0)
        await page.locator("[data-move]").first.wait_for()
        made = await page.locator(".move").count()
        # A random deck can give either player an extra turn.
        names = "SELECT name FROM moves JOIN seats USING (match_id, seat) JOIN accounts"
        movers = server.sql(f"{names} ON accounts.id = account_id")
        assert made == len(movers) and movers.count(("one",)) == 3
        assert re.findall(r"\w\d: [^\d]+", board) == re.findall(
            r"\w\d: [^\d]+", await page.locator(".tb-grid").text_content()
        )

        browser.expected = "WebSocket connection .* failed"
        await server.stop()
        await expect(page.get_by_text("Reconnecting")).to_be_visible()
        await server.start()
        await expect(await play_to_the_end(page)).to_contain_text(re.compile("win|draw"))


async def test_a_token_battle_preview_greys_what_it_spares_and_history_shows_the_past(
    server, browser
):
    page = await browser.open(server, by="one")
    await press(page, "Sandbox")
    cell = lambda name: page.locator(f"[data-cell={name}]")  # noqa: E731
    await page.locator("[data-move='1:c3']").click()
    await expect(cell("d3")).to_contain_text("one's plain 1")
    await page.locator("[data-stack='3']").click()
    await page.locator("[data-move='3:e2']").hover()
    await expect(cell("d3")).to_have_attribute("data-area", "spared")
    await expect(cell("e3")).to_have_attribute("data-effect", "arrives")
    await page.locator("[data-stack='2']").click()
    await page.locator("[data-move='2:e3']").hover()
    await expect(cell("d3")).to_have_attribute("data-effect", "leaves")
    await expect(page.locator(".tb-preview")).to_have_text("Your income +2.")
    await page.locator("[data-move='2:e3']").click()

    await expect(page.locator(".move")).to_have_count(2)
    await page.locator(".move").last.click()
    await expect(cell("d3")).to_contain_text("one's plain 1")
    await expect(cell("e3")).to_contain_text("empty")
    await expect(page.locator("[data-move]")).to_have_count(0)
    await press(page, "Latest move")
    await press(page, "Decks")
    await expect(page.locator(".tb-deck li").first).to_contain_text("Column Strike")


async def test_arcomage_announces_extra_moves_and_forced_discards(start_server, browser):
    effects = {"orc": "discard-again", "gift": "self.tower +5; again"}
    server = await start_server(
        games=edited_games(lambda card: {"cost": 0, "effect": effects[card]})
    )
    match = await start_with_orc_and_gift(*await server.pair())
    page = await browser.open(server, f"/match/{match}", by="one")
    await page.locator("[data-move='play:gift']").first.click()
    await expect(page.locator(".status")).to_contain_text("You move again!")
    await expect(page.locator(".move")).to_contain_text("+5 tower; moves again")
    scene = {
        part: await page.locator(f".near > .ar-{part}").bounding_box() for part in ("tower", "wall")
    }
    goal = await page.locator(".ar-castle.near").bounding_box()
    assert [round(50 * box["height"] / goal["height"]) for box in scene.values()] == [25, 5]
    await page.locator("[data-move='play:orc']").first.click()
    await expect(page.locator(".status")).to_contain_text("You must discard")
    await expect(page.locator("[data-move^=play]")).to_have_count(0)
    await expect(page.locator("[data-move^=discard]")).to_have_count(6)


async def test_under_changed_rules_the_page_shows_the_right_text_preview_and_legality(
    start_server, browser
):
    server = await start_server(games=edited_games())
    page = await browser.open(
        server, f"/match/{await start_with_orc_and_gift(*await server.pair())}", by="one"
    )
    orc = page.locator(".ar-play", has_text="Orc").first
    await expect(orc).to_contain_text(re.compile("90.*13 damage"))
    await expect(orc).to_have_attribute("aria-disabled", "true")
    await expect(page.locator("[data-move='play:orc']")).to_have_count(0)
    await page.locator("[data-move='play:gift']").first.hover()
    await expect(page.locator(".ar-preview")).to_have_text(
        "[b]Gift[/b]: +9 tower, \u22122 their wall."
    )

    await page.goto(server.url)
    await press(page, "Sandbox")
    await expect(page.locator("[data-stack='1']")).to_contain_text("diagonally beside it")
    await expect(page.locator("[data-stack='2']")).to_contain_text("<b>Titan</b>")
    await page.locator("[data-move='1:c3']").hover()
    await expect(page.locator(".tb-preview")).to_have_text("Your income +11.")
    reached = await page.locator("[data-area]").evaluate_all("all => all.map(c => c.dataset.cell)")
    assert reached == ["b4", "d4", "b2", "d2"]


@pytest.mark.parametrize("width", [390, 1440])
async def test_an_arcomage_preview_covers_no_number_and_no_card(start_server, browser, width):
    every = "; ".join(f"both.{stat} +12" for stat in ("tower", "wall", "gems", "magic", "dungeon"))
    server = await start_server(games=edited_games(lambda card: {"cost": 1, "effect": every}))
    match = await start_with_orc_and_gift(*await server.pair())
    page = await browser.open(server, f"/match/{match}", by="one", width=width)
    await page.clock.install()
    await page.locator("[data-move='play:gift']").first.hover()
    await expect(page.locator(".ar-change:not(:empty)")).to_have_count(11)
    covered = """() => {
        const boxes = (all) =>
            [...document.querySelectorAll(all)].map((e) => e.getBoundingClientRect());
        return boxes(".ar-number b").filter((n) => boxes(".ar-change:not(:empty)").some((b) =>
            b.left < n.right && n.left < b.right && b.top < n.bottom && n.top < b.bottom)).length;
    }"""
    assert await page.evaluate(covered) == 0
    await page.clock.run_for(2000)
    await expect(page.get_by_role("tooltip")).to_be_hidden()


async def test_arcomage_s_rules_are_worded_by_the_server(server, browser):
    async def reworded(route):
        guide = await (await route.fetch()).json()
        guide["victories"]["tower"] = {"name": "Soar", "text": "Reach {win_tower}."}
        guide["phrases"] = dict.fromkeys(guide["phrases"], "Do as you please.")
        await route.fulfill(json=guide)

    state, name, _ = await moving_first(server, "arcomage")
    page = await browser.open(server, "/history", by=name)
    await page.route("**/guide", reworded)
    await page.goto(f"{server.url}/match/{state['match']}")
    await expect(page.get_by_role("progressbar", name="Soar: Reach 50.")).to_have_count(2)
    await expect(page.locator(".status p")).to_have_text("Your move. Do as you please.")


async def test_a_game_without_a_board_of_its_own_is_playable(start_server, browser):
    server = await start_server(games=[Nim()])
    state, name, other = await moving_first(server, "nim")
    page = await browser.open(server, f"/match/{state['match']}", by=name)
    await page.locator("[data-move='2']").click()
    await other.expect("state", turn=1)
    await expect(page.get_by_text('"sticks": 11')).to_be_visible()


async def test_the_result_waits_for_the_last_animation(server, browser):
    state, name, other = await moving_first(server, "token-battle")
    await server.http("PATCH", "/settings", {"animation_ms": 600}, by=name)
    page = await browser.open(server, f"/match/{state['match']}", by=name, instant=False)
    await expect(page.locator("html")).to_have_attribute("style", re.compile("600ms"))
    await page.locator("[data-move='1:b1']").wait_for()
    await page.evaluate("""() => {
        window.order = [];
        const seen = { placed: "[data-cell=b1] .token", spawned: "[data-cell=a1] .token",
                       listed: ".move", result: "[data-result]" };
        new MutationObserver(() => {
            const now = Object.keys(seen).filter((key) => document.querySelector(seen[key]));
            if (String(now) !== String(order.at(-1) ?? [])) order.push(now);
        }).observe(document.body, { childList: true, subtree: true });
    }""")
    await page.locator("[data-move='1:b1']").dispatch_event("click")
    await other.expect("state", turn=1)
    await other.must("resign", match=state["match"])
    await expect(page.locator("[data-result]")).to_contain_text("resigned")
    steps = ["placed", "spawned", "listed", "result"]
    assert await page.evaluate("order") == [steps[:count] for count in (1, 2, 3, 4)]


@pytest.mark.parametrize("game", ["arcomage", "token-battle"])
async def test_on_touch_a_long_press_explains_a_tap_previews_and_a_second_plays(
    server, browser, game
):
    state, name, other = await moving_first(server, game)
    path = f"/match/{state['match']}"
    page = await browser.open(server, path, by=name, width=390, has_touch=True, is_mobile=True)
    card = page.locator(".ar-play, .tb-top").last
    box = await card.bounding_box()
    finger = await page.context.new_cdp_session(page)
    point = {"x": box["x"] + 20, "y": box["y"] + 20}
    await finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    await expect(page.get_by_role("tooltip")).to_be_visible()
    await finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await expect(page.get_by_role("tooltip")).to_be_visible()

    control = page.locator("[data-move]").last
    move = await control.get_attribute("data-move")
    assert not move.startswith("4:"), "the long press chose the card"
    await control.tap()
    await expect(page.get_by_text("Tap again")).to_be_visible()
    assert await other.rest() == []
    await control.tap()
    assert (await other.expect("state"))["last"]["move"] == move


async def test_both_games_are_played_by_keyboard(server, browser):
    state, name, other = await moving_first(server, "token-battle")
    page = await browser.open(server, f"/match/{state['match']}", by=name)
    await page.locator("[data-move]").first.wait_for()
    for key in ("3", "ArrowRight", "ArrowDown", "Enter"):
        await page.keyboard.press(key)
    assert (await other.expect("state"))["last"]["move"] == "3:b5"

    state, name, other = await moving_first(server, "arcomage")
    page = await browser.open(server, f"/match/{state['match']}", by=name)
    await page.locator("[data-move]").first.wait_for()
    card = state["legal"][-1].removeprefix("discard:")
    await expect(page.locator(".help .keys")).to_contain_text("D discards it")
    place = state["view"]["players"][0]["hand"].index(card)
    for key in ("1", "ArrowLeft", "ArrowDown", *["ArrowRight"] * (place + 1)):
        await page.keyboard.press(key)
    await expect(page.locator(f"[data-key='discard {place}']")).to_be_focused()
    await page.keyboard.press("ArrowUp")
    await expect(page.locator(f"[data-key='play {place}']")).to_be_focused()
    await page.keyboard.press("d")
    assert (await other.expect("state", game="arcomage"))["last"]["move"] == state["legal"][-1]


@pytest.mark.parametrize("width", [390, 1440])
async def test_tooltips_stay_on_screen_and_off_their_card(server, browser, width):
    async def check(page, anchors):
        assert await anchors.count()
        for anchor in (await anchors.all())[:4]:
            await anchor.scroll_into_view_if_needed()
            await page.evaluate("new Promise(requestAnimationFrame)")
            await anchor.hover(force=True)
            await expect(anchor).to_have_attribute("aria-describedby", "tooltip")
            tip, card = (
                await page.get_by_role("tooltip").bounding_box(),
                await anchor.bounding_box(),
            )
            apart = False
            for start, size in (("x", "width"), ("y", "height")):
                assert 0 <= tip[start] <= page.viewport_size[size] - tip[size]
                apart |= not -tip[size] < tip[start] - card[start] < card[size]
            assert apart

    players = await server.pair()
    for game, places in [("arcomage", ".ar-stock .ar-number"), ("token-battle", ".tb-top")]:
        (*_, last), _ = await play_match(*players, game)
        page = await browser.open(server, f"/match/{last['match']}", by="one", width=width)
        await page.locator("[data-result]").wait_for()
        await check(page, page.locator(places))
        await check(page, page.locator(".move .has-tooltip"))
    await press(page, "Decks")
    await check(page, page.locator(".tb-deck li"))


async def test_a_replay_steps_links_to_a_move_and_shows_notes_as_text(server, browser):
    (mover, other), (state, _) = await start_match(*await server.pair())
    note = "<img src=x onerror=alert(1)>"
    await server.http("PATCH", "/settings", {"publish_notes": True}, by=mover.name)
    await mover.move(state, "1:a1", note=note)
    await other.move(await other.expect("state"), "1:f6")
    await other.must("resign", match=state["match"])

    page = await browser.open(server, f"/match/{state['match']}#1")
    await expect(page.locator("[data-result]")).to_have_text(
        f"{mover.name} wins {other.name} resigned."
    )
    await expect(page.locator(".note")).to_have_text(note)
    await expect(page.locator("[data-cell=a1]")).to_contain_text("plain 2")
    await expect(page.locator("[data-cell=f6]")).to_contain_text("empty")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator("[data-cell=f6]")).to_contain_text("plain 2")
    await press(page, "To the start")
    await expect(page.locator("[data-cell=a1]")).to_contain_text("empty")
    await press(page, "Link to this move")
    await expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile("#0$"))


async def test_a_seed_that_does_not_fit_is_called_out(server, browser):
    match = await concede(*await server.pair())
    server.sql("UPDATE matches SET seed = :seed", seed="0" * 64)
    page = await browser.open(server, f"/match/{match}")
    await expect(page.get_by_text("The seed does not fit")).to_be_visible()


async def test_with_nothing_affordable_the_page_says_to_discard(start_server, browser):
    server = await start_server(games=edited_games(lambda card: {"cost": 90}))
    (mover, other), (state, _) = await start_match(*await server.pair(), "arcomage")
    page = await browser.open(server, f"/match/{state['match']}", by=mover.name)
    await expect(page.locator(".status")).to_contain_text("cannot afford any card, so discard one")
    await expect(page.locator("[data-move^=play]")).to_have_count(0)
    await page.locator("[data-move^=discard]").first.click()
    assert (await other.expect("state", turn=1))["last"]["move"].startswith("discard:")
