"""The pictures on the cards of Arcomage and Token Battle, and what their boards draw early.

With SCREENSHOTS=folder it saves a sheet of each game's cards.
"""

import os

import pytest
from playwright.async_api import expect

from duelhall_games import load_game
from tests.support.house import edited_games
from tests.support.pages import game_card
from tests.web.test_seat_boards import Table

pytestmark = pytest.mark.slow

# Lays out a game's cards, with some more that are not in its pool.
SHOW_CARDS = """async ([game, rules, more]) => {
    const { loadGame } = await import("/static/js/games.js");
    const { h } = await import("/static/js/dom.js");
    const { cardFace } = await import(`/boards/${game}/art.js`);
    const { guide } = await loadGame(rules);
    const cards = { ...guide.cards, ...more };
    const faces = Object.keys(cards).map((id) => cardFace(id, { ...guide, cards }));
    const sheet = h("div", { id: "sheet" }, faces);
    const columns = `repeat(auto-fill, ${game === "arcomage" ? 9 : 17}rem)`;
    Object.assign(sheet.style, { display: "grid", gap: "6px", gridTemplateColumns: columns });
    document.querySelector("main").replaceChildren(sheet);
}"""
# Each picture's shapes and their places, without their colours.
OUTLINES = """(pictures) => pictures.map((picture) =>
    [...picture.querySelectorAll("path, g[transform]")]
        .map((each) => each.getAttribute("d") ?? each.getAttribute("transform")).join())"""


async def test_each_card_has_a_picture_of_its_own_which_the_lobby_does_not_load(server, browser):
    page = await browser.open(server)
    await expect(game_card(page, "Arcomage")).to_be_visible()
    loaded = await page.evaluate("performance.getEntries().map((entry) => entry.name).join()")
    assert "arcomage/cover.js" in loaded and "pictures.js" not in loaded

    for edited in edited_games():
        game = load_game(edited.id)
        cards = game.guide()["cards"]
        more = {id_: card for id_, card in edited.guide()["cards"].items() if id_ not in cards}
        if game.id == "arcomage":
            # Under other ids, the pool's cards are drawn from their effects.
            more |= {f"other-{id_}": card for id_, card in cards.items()}
        await page.evaluate(SHOW_CARDS, [game.id, game.rules_hash, more])
        pictures = page.locator("#sheet :is(.ar-art, .tb-art):has(path)")
        await expect(pictures).to_have_count(len(cards) + len(more))
        outlines = await pictures.evaluate_all(OUTLINES)
        assert len(set(outlines[: len(cards)])) == len(cards)
        assert not [outline for outline in outlines if "NaN" in outline]
        if folder := os.environ.get("SCREENSHOTS"):
            await page.locator("#sheet").screenshot(path=f"{folder}/cards-{game.id}.png")


async def test_arcomage_marks_moves_flips_and_shows_a_tapped_cards_whole_text(server, browser):
    table = await Table.open(server, browser, "arcomage", 2, 0, has_touch=True, height=664)
    page, state = table.page, table.state()
    cards = table.play.game.guide()["cards"]
    move = state["legal"][0]
    card = cards[move.split(":")[1]]
    await page.locator(f"[data-move='{move}']").first.tap()
    await expect(page.locator(".ar-reading .ar-text")).to_have_text(card["text"])
    await expect(page.locator(".ar-reading")).to_be_in_viewport(ratio=1)

    await page.evaluate("(move) => board.suggest(move, 0)", move)
    await expect(page.locator(".suggested")).to_have_attribute("data-move", move)
    await page.evaluate("board.suggest('discard:dragon', 1)")
    await expect(page.locator(".suggested")).to_contain_text("Dragon")
    await expect(page.locator(".ar-caption")).to_have_text("Better to discard")

    numbers = await page.locator(".ar-number b").all_text_contents()
    await page.evaluate("(move) => (board.suggest(null, 0), board.showPending(move))", move)
    await expect(page.locator(".ar-played .pending .ar-name")).to_have_text(card["name"])
    await expect(page.locator(".ar-emptied .ar-name")).to_have_text(card["name"])
    assert await page.locator(".ar-number b").all_text_contents() == numbers
    await page.evaluate("board.showPending(null)")
    await expect(page.locator(".ar-played > *, .ar-emptied, .suggested")).to_have_count(0)

    for is_flipped in (True, False):
        await page.evaluate("(is) => board.flip(is)", is_flipped)
        for part in (".player-label", ".ar-castle", ".ar-stocks", ".ar-progress"):
            box = await page.locator(f"{part}.near").bounding_box()
            assert (box["x"] > 390 / 2) == is_flipped, part


async def test_token_battle_places_only_the_token_early_and_hides_a_rivals_card(server, browser):
    table = await Table.open(server, browser, "token-battle", 3, 0)
    page = table.page
    tokens = await page.locator(".tb-grid .token").count()
    await page.evaluate("board.showPending('1:b2')")  # Row Spawn, whose effect is the server's.
    await expect(page.locator("[data-cell=b2] .token.pending")).to_have_text("2")
    await expect(page.locator(".tb-grid .token")).to_have_count(tokens + 1)
    await page.evaluate("board.showPending(null)")
    await expect(page.locator(".tb-grid .token")).to_have_count(tokens)

    await page.evaluate("board.suggest('3:e5', 1)")
    await expect(page.locator(".suggested")).to_have_attribute("data-cell", "e5")
    await expect(page.locator(".tb-grid .tb-art")).to_have_count(0)
    await page.evaluate("board.suggest('3:e2', 0)")
    await expect(page.locator(".tb-top.suggested")).to_have_attribute("data-stack", "3")
    await page.locator(".tb-cell.suggested:has(.tb-art)").click()
    assert await page.evaluate("sent") == ["3:e2"]

    await table.show(table.play.after("1:b2"))
    await page.get_by_role("button", name="You played Row Spawn").click()
    await expect(page.get_by_role("dialog")).to_contain_text("get a plain 1 of yours")

    steps = {
        "token-battle": [
            ("move", [{"type": "place"}]),
            ("hit", [{"type": "damage", "token": {}}]),
            ("capture", [{"type": "damage", "token": None}]),
            ("capture", [{"type": "shift", "to": None}]),
        ],
        "arcomage": [
            ("discard", [{"type": "discard"}]),
            ("card", [{"type": "effect", "seat": 0, "stat": "gems", "change": 2}]),
            ("build", [{"type": "effect", "seat": 0, "stat": "wall", "change": 2}]),
            ("hit", [{"type": "damage", "seat": 1, "stat": "wall", "change": -2}]),
        ],
    }
    name_sounds = """async ([game, steps]) => {
        const { sound } = await import(`/boards/${game}/board.js`);
        return steps.map(([, events]) => sound({ last: { seat: 0, events } }));
    }"""
    for game, cases in steps.items():
        assert await page.evaluate(name_sounds, [game, cases]) == [sound for sound, _ in cases]
