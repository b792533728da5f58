"""The boards of games with moves at once or more than two seats, fed with states of real games."""

import pytest
from playwright.async_api import expect

from duelhall_games import load_game
from duelhall_games.play import Play
from tests.support.screens import accessibility_faults

pytestmark = pytest.mark.slow

NAMES = ["north", "east", "a-very-long-name-for-the-south", "west"]

# Puts a game's board in the place of the lobby. `sent` collects the moves that it makes.
MOUNT = """async ([rules, first]) => {
    const { loadGame } = await import("/static/js/games.js");
    const { playerLabel } = await import("/static/js/match/player-label.js");
    const { h, loadStylesheet } = await import("/static/js/dom.js");
    await loadStylesheet("/static/css/match.css");
    const { guide, board: module } = await loadGame(rules);
    const near = first.seat ?? 0;
    let state = first;
    let pending = null;
    window.sent = [];
    const draw = (shown) => (board.show(shown), board.showPending?.(pending));
    const table = {
        guide,
        near,
        plate: (seat) => playerLabel(seat, near, () => state),
        play: (move) => (sent.push((pending = move)), draw({ ...state, legal: [] })),
        preview: async () => [],
    };
    const board = (window.board = module.createBoard(table));
    window.show = async (next) => {
        const isNew = next.turn > state.turn;
        if (isNew) await board.animate(next, 1, new AbortController().signal);
        const entry = h("p", null, isNew && module.describe(state, next, table));
        if (isNew) pending = null;
        draw((state = next));
        return entry.textContent;
    };
    document.querySelector("main").replaceChildren(board.element);
    board.show(state);
}"""


class Table:
    """A page with one seat's board, and the game that it shows."""

    def __init__(self, page, play, seat):
        self.page, self.play, self.seat = page, play, seat

    @classmethod
    async def open(cls, server, browser, game_id, seats, seat, **options):
        game = load_game(game_id)
        play = Play.deal(game, game.options(), [None] * seats, b"seed")
        table = cls(await browser.open(server, width=390, **options), play, seat)
        await expect(table.page.get_by_role("region", name=game.title)).to_be_visible()
        await table.page.evaluate(MOUNT, [game.rules_hash, table.state()])
        return table

    def state(self):
        seats = self.play.seat_count
        header = {"result": None, "players": NAMES[:seats], "clocks": [60_000] * seats}
        return self.play.states(header, [self.seat])[0]

    async def show(self, play):
        """Show the game as it now stands, and return the move list's entry if it has a new one."""
        self.play = play
        return await self.page.evaluate("(state) => show(state)", self.state())


async def test_a_throw_is_made_by_its_key_and_shown_when_both_are_in(server, browser, axe):
    table = await Table.open(server, browser, "rock-paper-scissors", 2, 1)
    page = table.page
    await page.evaluate("board.suggest('paper', 1)")
    await expect(page.locator(".suggested")).to_have_accessible_name("Paper")
    await page.evaluate("board.suggest('rock', 0)")
    await expect(page.locator(".far .suggested")).to_have_text("Better: rock")
    await page.keyboard.press("3")
    await page.keyboard.press("1")
    await table.show(table.play.after("scissors", 1))
    assert await page.evaluate("sent") == ["scissors"]
    await expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("Scissors")
    await expect(page.locator(".rps-progress")).to_have_text(["Has chosen", "Choosing…"])

    entry = await table.show(table.play.after("paper", 0))
    assert entry == "east: scissors wins. north: paper. 1 : 0"
    await expect(page.locator(".rps-verdict")).to_have_text("Round 1: Scissors beat paper.")
    await expect(page.locator("[data-move]")).to_have_count(3)
    await expect(page.get_by_role("button", pressed=True)).to_have_count(0)
    assert await accessibility_faults(page, axe, "rock-paper-scissors") == []


async def test_a_bid_takes_two_taps_and_the_others_lie_face_down(server, browser, axe):
    table = await Table.open(server, browser, "goofspiel", 4, 1, has_touch=True)
    page, prize = table.page, table.play.view(1)["prize"]
    await table.show(table.play.after("bid:4", 2).without(3, "timeout"))
    await page.evaluate("board.suggest('bid:7', 0)")
    await expect(page.locator(".gs-seat", has_text="north").locator(".suggested")).to_have_text("7")
    await page.evaluate("board.suggest('bid:12', 1)")
    await expect(page.locator(".suggested")).to_have_accessible_name("Bid 12")
    await page.get_by_role("button", name="Bid 12").tap()
    assert await page.evaluate("sent") == []
    await page.get_by_role("button", name="Bid 12").tap()
    assert await page.evaluate("sent") == ["bid:12"]
    await table.show(table.play.after("bid:12", 1))
    await expect(page.locator(".gs-bid small")).to_have_text(["yours", "has bid", "left", "to bid"])
    await expect(page.locator(".gs-bid text")).to_have_text(["12"])

    entry = await table.show(table.play.after("bid:9", 0))
    assert entry.endswith(f"north bid 9. east takes {prize}. west has left.")
    await expect(page.locator(".gs-own .gs-points")).to_have_text(f"Points:{prize}")
    await page.get_by_role("button", name="12, spent").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    assert await page.evaluate("sent") == ["bid:12", "bid:13"]
    assert await accessibility_faults(page, axe, "goofspiel") == []


async def test_each_of_four_has_tokens_of_its_own_shape_until_it_leaves(server, browser, axe):
    table = await Table.open(server, browser, "token-battle", 4, 2)
    page = table.page
    for cell in ("b1", "b6", "e1", "e6"):
        await table.show(table.play.after(f"2:{cell}"))
    looks = await page.locator(".tb-grid .body").evaluate_all(
        "(all) => all.map((body) => [body.outerHTML, getComputedStyle(body).fill])"
    )
    assert [len(set(each)) for each in zip(*looks, strict=True)] == [4, 4]
    await expect(page.locator(".tb-player .name")).to_have_text(["west", *NAMES[:3]])

    await expect(page.get_by_role("button", name="b1: north's")).to_be_visible()
    assert await table.show(table.play.without(0, "resignation")) == " north has left."
    await expect(page.get_by_role("button", name="b1: empty")).to_be_visible()
    await expect(page.locator(".tb-player.left .name")).to_have_text("north")
    assert await accessibility_faults(page, axe, "token-battle-of-four") == []
    await page.get_by_role("button", name="Decks").click()
    await expect(page.get_by_role("dialog").get_by_role("heading", level=3)).to_have_count(4)
