"""Every screen, narrow and wide, light and dark. With SCREENSHOTS=folder it saves them too."""

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, press
from tests.support.screens import accessibility_faults
from tests.support.wire import concede, play_match, start_match

pytestmark = pytest.mark.slow

VARIED_DECK = [["turret", "spawn-row"], ["beacon", "strike-cross", "shell"]]
VARIED_DECK += [["bonfire", "push-plus", "repeller"], ["strike-ring", "intrigue-plus", "push-ring"]]


async def play_to_midgame(player, rival, game, turns, **terms):
    """Start a match, play at least `turns` moves until `player` is to move, and return its id."""
    sockets, states = await start_match(player, rival, game, **terms)
    while states[0]["turn"] < turns or sockets[states[0]["to_move"]] is not player:
        state = states[states[0]["to_move"]]
        legal = [move for move in state["legal"] if "discard" not in move] or state["legal"]
        await sockets[state["seat"]].move(state, legal[state["turn"] * 37 % len(legal)])
        states = [await socket.expect("state", match=state["match"]) for socket in sockets]
    return states[0]["match"]


async def visit_screens(server, page):
    """Open each screen in turn, and yield its name while it is showing."""
    own, rival = await server.connect("player"), await server.bot("my-bot", owner="maker")
    for number in range(9):
        await concede(*((own, rival) if number % 3 == 1 else (rival, own)), "arcomage", rated=True)
    (*_, finished), _ = await play_match(own, rival, deck="random")
    await start_match(await server.connect("onlooker"), rival, "arcomage")

    async def visit(path, landmark):
        await page.goto(server.url + path)
        await expect(page.locator(landmark).first).to_be_visible()

    await visit("/", ".game-card")
    yield "lobby"
    await game_card(page, "Arcomage").get_by_text("Options").click()
    await press(game_card(page, "Arcomage"), "Find an opponent")
    await expect(page.get_by_text("Play a bot instead")).to_be_visible()
    yield "queue"
    await press(page, "Cancel")
    await press(game_card(page, "Arcomage"), "Invite a friend")
    await expect(page.get_by_label("Link for your friend", exact=True)).to_be_visible()
    await rival.must("challenge", opponent="player", game="arcomage")
    await expect(page.get_by_text("challenges you")).to_be_visible()
    yield "invitation"
    await press(page, "Decline")

    await visit(
        f"/match/{await play_to_midgame(own, rival, 'token-battle', 14, deck=VARIED_DECK)}", ".tb"
    )
    await page.locator("[data-stack='4']").click()
    await page.locator("[data-move]").nth(8).hover()
    await expect(page.locator(".tb-preview")).to_contain_text("income")
    yield "token-battle"
    await press(page, "Decks")
    await page.locator(".tb-deck li").first.hover()
    await expect(page.get_by_role("tooltip")).to_be_visible()
    yield "token-battle-decks"
    await visit(f"/match/{await play_to_midgame(own, rival, 'arcomage', 12)}", ".ar")
    yield "arcomage"
    await page.keyboard.press("F10")
    yield "settings"
    await visit(f"/match/{finished['match']}#20", ".seed-check")
    yield "replay"

    draft = {"game": "token-battle", "name": "Draft", "cards": [["turret"]]}
    await server.http("POST", "/decks", draft, by="player")
    await server.bot_account("first-try", owner="player")
    for name, path, landmark in [
        ("decks", "/decks", ".legality b"),
        ("ladder", "/ladders/arcomage-open", ".chart"),
        ("profile", "/players/player", ".chart"),
        ("history", "/history", ".matches"),
        ("bots", "/bots", ".list"),
    ]:
        await visit(path, landmark)
        yield name
    await press(page, "New token", exact=False)
    await expect(page.get_by_role("dialog")).to_be_visible()
    yield "token"
    await visit("/", ".game-card")
    await page.keyboard.press("F10")
    await press(page, "Sign out")
    await expect(page.locator(".account-area")).to_contain_text("Register")
    await page.keyboard.press("F10")
    await press(page.get_by_role("dialog"), "Register")
    yield "register"


@pytest.mark.parametrize("width", [390, 1440])
async def test_each_screen_fits_and_has_no_serious_barrier(server, browser, axe, width):
    page = await browser.open(server, by="player", width=width)
    problems = []
    async with house_bot(server):
        async for screen in visit_screens(server, page):
            faults = await accessibility_faults(page, axe, screen, full_page=False)
            problems += [(screen, *fault) for fault in faults]
    assert problems == []


async def test_the_first_load_is_small_strict_and_all_our_own(server, browser):
    page = await browser.open(server)
    await expect(game_card(page, "Token Battle")).to_be_visible()
    loaded = await page.evaluate(
        "performance.getEntries().filter((e) => e.decodedBodySize)"
        ".map((e) => [e.name, e.decodedBodySize])"
    )
    print(f"first load: {sum(size for _, size in loaded)} bytes in {len(loaded)} files")
    assert len(loaded) > 20 and all(name.startswith(server.url) for name, _ in loaded)
    assert sum(size for _, size in loaded) < 300_000
    policy = (await page.request.get(server.url)).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "*" not in policy
    browser.expected = "TrustedHTML"
    with pytest.raises(Exception, match="TrustedHTML"):
        await page.evaluate("document.body.innerHTML = '<b>markup</b>'")
