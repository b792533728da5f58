"""The main flows, in Firefox."""

import asyncio

import pytest
from marionette_driver.keys import Keys

from tests.support.firefox import running_firefox
from tests.support.house import house_bot
from tests.support.wire import play_match

pytestmark = pytest.mark.slow

DIALOG = "//dialog"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(program):
    """Each test's server has a port of its own, and so the page has an empty storage."""
    yield program
    try:
        program.check_for_errors()
    finally:
        program.driver.navigate("about:blank")


def play_to_the_end(firefox):
    """Returns the reason why the match ended."""
    while not firefox.all("[data-result]"):
        made = len(firefox.all(".move"))
        # The moves of checkers show only while one of them has the focus.
        firefox.find("[data-move], [data-result]")
        firefox.driver.execute_script("document.querySelector('[data-move]')?.focus()")
        firefox.click("[data-move], [data-result]")
        firefox.until(
            lambda made=made: len(firefox.all(".move")) > made or firefox.all("[data-result]"),
            "the move",
        )
    return firefox.find("[data-result]").get_attribute("data-result")


def sign(firefox, verb, name):
    firefox.press(verb)
    firefox.type("Name", name)
    firefox.type("Password", "long enough" + Keys.ENTER)
    firefox.shows(".account-area a", name)


@pytest.mark.parametrize("title", ["Arcomage", "Token Battle", "Checkers", "Tic-tac-toe"])
async def test_a_guest_finishes_a_game_against_a_bot(server, firefox, title):
    def play(level):
        firefox.open(server.url)
        firefox.click(
            f"[aria-label='{title}'] .stack > .radio-group label:nth-child({level}) input"
        )
        firefox.press(f"Play {title}")
        firefox.find(".match")
        firefox.press("Menu and settings (F10)")
        firefox.all("dialog [type=range]")[1].send_keys(Keys.HOME)
        firefox.press("Close", DIALOG)
        reason = play_to_the_end(firefox)
        firefox.shows(".seed-check", "The seed fits its commitment")
        return reason, len(firefox.all(".move"))

    async with house_bot(server, "greedy"):
        (game,) = (game for game in (await server.get("/games"))["games"] if game["title"] == title)
        level = next(each["level"] for each in game["levels"] if each["bot"] == "house-greedy")
        shown = await asyncio.to_thread(play, level)
    (listed,) = (await server.get("/matches"))["matches"]
    stored = await server.get(f"/matches/{listed['id']}")
    assert shown == (stored["result"]["reason"], len(stored["moves"]))


async def test_a_guest_edits_a_deck_registers_and_finds_it_after_signing_in(server, firefox):
    def edit():
        firefox.open(server.url + "/decks")
        firefox.click(".tile[data-card=turret]")
        firefox.press("Move Turret up")
        firefox.type("Deck name", "Towers")
        firefox.press("Save")
        firefox.shows(".toast", "Saved.")
        sign(firefox, "Register", "builder")
        firefox.press("Menu and settings (F10)")
        firefox.press("Sign out", DIALOG)
        sign(firefox, "Sign in", "builder")
        firefox.press("Decks")
        firefox.shows(".in-use", "Matches use Towers.")
        # The stacks are drawn again when the server has checked the deck.
        rows = ".deck-stack:first-child li"
        return firefox.until(
            lambda: [row.get_attribute("data-card") for row in firefox.all(rows)], "the first stack"
        )

    assert (await asyncio.to_thread(edit))[-2] == "turret"


async def test_an_invitation_leads_to_a_match(server, firefox):
    def invite():
        firefox.open(server.url)
        firefox.press("Invite a friend", "//*[@aria-label='Checkers']")
        link = firefox.find(".copy-field textarea").get_property("value")
        firefox.press("Play")
        firefox.find(".game-card")
        return link.rpartition("/")[2]

    friend = await server.connect("friend")
    await friend.must("attend", invitation=await asyncio.to_thread(invite))
    await asyncio.to_thread(firefox.press, "Start the match")
    await friend.must("resign", match=(await friend.expect("state"))["match"])
    await asyncio.to_thread(firefox.shows, "[data-result]", "You win!")


async def test_a_replay_is_stepped_through(server, firefox):
    (*_, last), _ = await play_match(*await server.pair(), "tic-tac-toe")
    moves = (await server.get(f"/matches/{last['match']}"))["moves"]

    def step():
        firefox.open(f"{server.url}/match/{last['match']}#0")
        for move in moves:
            firefox.press("One move on")
            firefox.shows(".move[aria-current]", move)
            assert firefox.find(".marked").get_attribute("data-cell") == move

    await asyncio.to_thread(step)
