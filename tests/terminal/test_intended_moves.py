"""The terminal makes the move that was meant, and says how a match stands."""

from duelhall_terminal.app import Duelhall
from duelhall_terminal.match import MatchScreen
from tests.support.endings import ending_at
from tests.support.house import edited_games, start_with_orc_and_gift
from tests.support.wire import moving_first, start_match
from tests.terminal.test_play import SIZE, screen_text, shows


async def test_a_double_press_plays_one_play_again_card(start_server, monkeypatch):
    monkeypatch.setattr(MatchScreen, "REPEAT_SECONDS", 600)
    games = edited_games(lambda card: {"cost": 0, "effect": "self.wall +1; again"})
    server = await start_server(games=games)
    one, two = await server.pair()
    match = await start_with_orc_and_gift(one, two)
    app = Duelhall(server.url, server.tokens["one"], match)
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "Your move")
        await pilot.press("enter")
        await shows(app, "  1 one ")
        await pilot.press("enter", "d")
        second = await two.expect("state", match=match, turn=2)
    assert second["last"]["move"].startswith("discard:")


async def test_no_move_is_taken_while_reconnecting(server):
    state, name, rival = await moving_first(server, "token-battle")
    app = Duelhall(server.url, server.tokens[name], state["match"])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "Your move")
        await server.stop()
        await shows(app, "You can move when the server is back.")
        await pilot.press("up", "up", "1", "enter")  # A cell in the middle may be taken.
        await server.start()
        rival = await server.connect(rival.name)
        await shows(app, "Your move")
        await pilot.press("2", "enter")
        assert (await rival.expect("state", turn=1))["last"]["move"] == "2:c6"


async def test_the_lobby_says_that_it_is_your_move(server):
    _, name, rival = await moving_first(server, "tic-tac-toe")
    app = Duelhall(server.url, server.tokens[name])
    async with app.run_test(size=SIZE, notifications=True):
        await shows(app, f"Your move against {rival.name}.", "(your move)")


async def test_a_close_token_battle_says_who_won_and_why(start_server):
    server = await start_server(games=[ending_at(1017, 1016)])
    (first, second), (state, _) = await start_match(*await server.pair())
    await first.move(state, "1:a1")
    app = Duelhall(server.url, server.tokens[second.name], state["match"])
    async with app.run_test(size=SIZE):
        await shows(app, f"{first.name} has the higher score, 1017 to 1016.", "Game over")
        assert "moves left" not in screen_text(app)
