"""Draws, aborts, rematches, absences, correspondence, hints and reviews in the terminal."""

import re

import pytest

from duelhall_terminal.app import Duelhall
from duelhall_terminal.players_line import players_line
from tests.support.house import house_bot
from tests.support.wire import moving_first, until
from tests.terminal.test_play import choose, screen_text, shows, stops_showing

SIZE = (80, 24)


@pytest.mark.slow
async def test_two_people_draw_play_a_rematch_and_abort_it(server):
    state, name, rival = await moving_first(server, "checkers", rated=True)
    match = state["match"]
    app = Duelhall(server.url, server.tokens[name], match)
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "Your move", f"{name} (1500?)", "Offer draw", "Abort")
        await pilot.press("o", "right", "o")  # Another key between the two makes no offer.
        assert not app.screen.state["draw_offers"]
        await pilot.press("o")
        await shows(app, f"You offer a draw to {rival.name}.")
        await rival.must("decline_draw", match=match)
        await stops_showing(app, "You offer")
        await rival.must("offer_draw", match=match)
        await shows(app, f"{rival.name} offers a draw. Y accepts, N declines.")
        await pilot.press("y")
        await shows(app, "The players agreed to a draw.", "Rematch")

        await pilot.press("m")
        offer = await rival.expect("challenged", rematch=match)
        await shows(app, "Waiting for an answer to the rematch.")
        await pilot.press("n")
        await rival.expect("challenge_closed", challenge=offer["challenge"], reason="withdrawn")
        await rival.must("rematch", match=match)
        await shows(app, f"{rival.name} wants a rematch.")
        await pilot.press("y")
        await shows(app, f"Score after game 1: {name} 0.5, {rival.name} 0.5.", "Abort")
        assert app.screen.state["seat"] == 1

        await rival.socket.close()
        await shows(app, f"{rival.name} has gone, and loses in ")
        await server.connect(rival.name)
        await stops_showing(app, "has gone")
        await pilot.press("a", "a")
        await shows(app, "The match was called off.", "Score after game 1:")


@pytest.mark.slow
async def test_correspondence_goes_on_while_nobody_is_connected(server):
    token, _ = await server.account("one"), await server.account("two")
    app = Duelhall(server.url, token, game="checkers", opponents=["two"], days=1)
    async with app.run_test(size=SIZE) as pilot:
        await choose(pilot, "Withdraw the challenge to two: Checkers, 1 day a move")
        await stops_showing(app, "Withdraw")
        await choose(pilot, "Start a correspondence game")
        await shows(app, "Each move")
        await pilot.press("t", "w", "enter")
        await shows(app, "Not sent: ")
        await pilot.press("o", "enter")
        await shows(app, "Withdraw the challenge to two: Arcomage, 3 days a move")

    app = Duelhall(server.url, server.tokens["two"])
    async with app.run_test(size=SIZE) as pilot:
        await choose(pilot, "Accept one's challenge: Arcomage, 3 days a move")
        await shows(app, "You can leave, and the game goes on.", "2d 23h", "3 days")
        state = app.screen.state

    mover, other = state["players"]
    app = Duelhall(server.url, server.tokens[mover])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "It is your turn in 1 game.")
        await choose(pilot, f"Resume Arcomage against {other} (your move), 2d 23h left")
        await shows(app, "Your move")
        await pilot.press("d")
        await shows(app, f"{other} is to move.")
        await pilot.press("escape")
        await stops_showing(app, "It is your turn")
        await shows(app, f"Resume Arcomage against {other}")


@pytest.mark.slow
async def test_a_hint_is_played_and_a_bot_declines_a_draw_and_accepts_a_rematch(server):
    app = Duelhall(server.url, await server.account("one"))
    async with house_bot(server), app.run_test(size=SIZE, notifications=True) as pilot:
        await choose(pilot, "Token Battle: play house-novice (beginner)")
        await shows(app, "Your move")
        await pilot.press("o", "o")
        await shows(app, "The draw is off.")
        await pilot.press("h")
        hint = (await until(lambda: re.search(r"Hint: (.+ on \w\d)\.", screen_text(app))))[1]
        await pilot.press("enter")
        await shows(app, f"one plays {hint}")
        await pilot.press("r", "r")
        await shows(app, "You resigned.")
        await pilot.press("m")
        await shows(app, "Score after game 1: one 0, house-novice 1.")


@pytest.mark.slow
async def test_the_review_names_the_move_that_lost(server):
    state, name, rival = await moving_first(server, "tic-tac-toe")
    sockets = [await server.connect(name), rival]
    for turn, move in enumerate(["b2", "a2", "a1", "c3", "c1", "b1", "a3"]):
        await sockets[turn % 2].must("move", match=state["match"], turn=turn, move=move)
    app = Duelhall(server.url, server.tokens[rival.name], state["match"])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "Review")
        await pilot.press("v")
        await shows(app, "Your chances", "1 blunder", f"  7 {name} a3")
        (row,) = (line.split() for line in screen_text(app).splitlines() if "% to " in line)
        assert row[:3] == ["2", "a2", "blunder"] and row[-1] in ("a1", "a3", "c1", "c3")
        await pilot.press("v")
        await stops_showing(app, "Your chances")


@pytest.mark.parametrize(
    ("clock", "left_ms", "face"),
    [
        ({"initial_ms": 600_000}, 247_900, "4:06"),
        ({"initial_ms": 600_000}, 60_000, "0:59 !"),
        ({"initial_ms": 60_000}, 30_000, "0:29"),
        ({"initial_ms": 60_000}, 8_450, "0:07.4 !"),
        ({"initial_ms": 60_000}, 500, "0:00.0 !"),
        ({"days": 3}, 18_800_000, "5h 13m"),
        ({"days": 3}, 3_000_000, "49:59 !"),
    ],
)
def test_a_running_clock_a_second_after_its_state(clock, left_ms, face):
    state = {"players": ["one"], "seat": 0, "movers": [0], "result": None}
    line = players_line("Nim", state | {"clock": clock, "clocks": [left_ms]}, 1000)
    assert line.plain.split() == ["Nim", "one", *face.split()]
