"""The terminal client in matches with more seats, moves at once and labelled moves."""

import pytest

from duelhall_terminal.app import Duelhall
from tests.support.wire import start_match
from tests.terminal.test_play import choose, shows, stops_showing

SIZE = (80, 24)


async def test_three_bid_at_once_and_one_resigns(server):
    two, three = await server.connect("two"), await server.connect("three")
    token = await server.account("one")
    app = Duelhall(server.url, token, game="goofspiel", opponents=["two", "three"])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "Withdraw the challenge to two and three")
        for socket in (two, three):
            await socket.must("accept", challenge=(await socket.expect("challenged"))["challenge"])
        await shows(app, "Your move")
        await pilot.press("right", "enter")
        await shows(app, "has bid", " are to move.")
        for socket, bid in ((two, "bid:13"), (three, "bid:5")):
            await socket.move(state := await socket.expect("state"), bid)
        await shows(app, "one bid 2", f"two bid 13 (takes {state['view']['prize']})")
        await pilot.press("r", "r")
        await shows(app, "You are out, in 3rd place.", "one (out, 3rd)")
        await two.must("resign", match=state["match"])
        await shows(app, "three wins. two resigned.", "1st three, 2nd two, 3rd one")


async def test_an_acceptance_waits_for_the_others_and_can_be_taken_back(server):
    two, _ = await server.connect("two"), await server.connect("three")
    app = Duelhall(server.url, await server.account("one"))
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "You are one")
        await two.must("challenge", opponents=["one", "three"], game="token-battle")
        await choose(
            pilot, "Accept two's challenge: Token Battle, 10 min + 5 s, unrated, with three"
        )
        await two.expect("challenge_accepted", accepted=["one"])
        await stops_showing(app, "Accept two's")
        await choose(pilot, "Decline two's")
        await two.expect("challenge_closed", reason="declined", by="one")
        await stops_showing(app, "Waiting for")


@pytest.mark.slow
async def test_a_move_is_found_by_its_label(server):
    pytest.importorskip("pyspiel")
    (mover, other), (state, _) = await start_match(*await server.pair(), "spiel-hex")
    label = state["labels"][-1]
    app = Duelhall(server.url, server.tokens[mover.name], state["match"])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, f"1 to 24 of {len(state['legal'])} moves")
        await pilot.press("pagedown")
        await shows(app, "25 to 48 of")
        await pilot.press("slash", "r", "q")  # In the field they neither resign nor quit.
        await shows(app, "No move fits.")
        await pilot.press("escape")
        await shows(app, f" of {len(state['legal'])} moves")
        await pilot.press("slash", *label, "enter")
        assert (await other.expect("state", turn=1))["last"]["move"] == state["legal"][-1]
        await shows(app, f"{mover.name} {label}")


async def test_a_challenge_needs_a_game_and_opponents(commands):
    assert "--game and --against" in await commands.fails("play", "--game", "goofspiel")
