"""The terminal client against a real server, read off its screen."""

import asyncio

import pytest
from textual.widget import Widget

from duelhall_terminal.app import Duelhall
from duelhall_terminal.match import MatchScreen
from duelhall_terminal.sign_in import guest_token
from tests.support.house import edited_games, house_bot, start_with_orc_and_gift
from tests.support.nim import Nim
from tests.support.wire import GAMES, Socket, eventually, start_match

SIZE = (100, 32)


def screen_text(app):
    """Return the text that the widgets draw within the screen, one widget after another."""
    lines = []
    for widget in app.screen.walk_children(Widget):
        visible = widget.region.intersection(app.screen.region)
        if visible.area:
            lines += widget.render_lines(visible.translate(-widget.region.offset))
    return "\n".join(line.text for line in lines).replace("\N{NO-BREAK SPACE}", " ")


async def shows(app, *texts):
    async def shown():
        return all(text in screen_text(app) for text in texts)

    try:
        await eventually(shown)
    except TimeoutError:
        pytest.fail(f"{texts} is not in:\n{screen_text(app)}")


async def stops_showing(app, text):
    async def is_gone():
        return text not in screen_text(app)

    await eventually(is_gone)


async def choose(pilot, label):
    await shows(pilot.app, label)
    choices = pilot.app.screen.query_one("OptionList")
    choices.highlighted = next(i for i, o in enumerate(choices.options) if label in str(o.prompt))
    await pilot.press("enter")


def keys_for(state, cursor):
    """Return the keys that make the first legal move, and update `cursor`."""
    if state["game"] in ("checkers", "tic-tac-toe"):
        return ["enter"]
    verb, what = state["legal"][0].split(":")
    if state["game"] == "arcomage":
        place = state["view"]["players"][state["seat"]]["hand"].index(what)
        return [str(place + 1), "enter" if verb == "play" else "d"]
    column, row = "abcdef".index(what[0]), 6 - int(what[1])
    across, down = column - cursor[0], row - cursor[1]
    cursor[:] = column, row
    arrows = ["right"] * across + ["left"] * -across + ["down"] * down + ["up"] * -down
    return [verb, *arrows, "enter"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
async def test_a_guest_finishes_a_game_against_a_house_bot(server, tmp_path, game, monkeypatch):
    monkeypatch.setattr(MatchScreen, "REPEAT_SECONDS", 0)
    app = Duelhall(
        server.url, await asyncio.to_thread(guest_token, server.url, tmp_path / "guests.json")
    )
    async with house_bot(server), app.run_test(size=SIZE) as pilot:
        await choose(pilot, f"{server.application.catalog.current(game).title}: play house-novice")
        cursor, answered = [2, 2], -1

        async def next_state():
            state = isinstance(app.screen, MatchScreen) and app.screen.state
            return (
                state
                and (state["result"] or (state["legal"] and state["turn"] > answered))
                and state
            )

        while not (state := await eventually(next_state))["result"]:
            answered = state["turn"]
            await pilot.press(*keys_for(state, cursor))
        headlines = {None: "No winner.", state["seat"]: "You win!"}
        await shows(app, headlines.get(state["result"]["winner"], "house-novice wins. "))
    assert (await server.get("/matches"))["matches"][0]["result"] == state["result"]


async def test_a_guest_is_the_same_next_time(server, tmp_path):
    file = tmp_path / "new" / "guests.json"
    first = await asyncio.to_thread(guest_token, server.url, file)
    assert (
        await asyncio.to_thread(guest_token, server.url + "/", file) == first
        and file.stat().st_mode & 0o077 == 0
    )
    server.sql("DELETE FROM tokens")
    assert await asyncio.to_thread(guest_token, server.url, file) != first


@pytest.mark.parametrize("game", GAMES)
async def test_watching_a_match_to_its_end(server, game):
    sockets, states = await start_match(*await server.pair(), game)
    app = Duelhall(server.url, await server.account("watcher"))
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "No house bot is online")
        await choose(pilot, "Watch ")
        await shows(app, f"{sockets[0].name} is to move")
        (*_, last), _ = await asyncio.gather(*map(Socket.play_out, sockets, states))
        await shows(app, f"{last['turn']:>3} {last['players'][last['last']['seat']]} ")
        assert app.screen.state["result"] == last["result"]


async def test_a_challenge_is_accepted_and_outlasts_a_restart_in_a_game_with_no_board(start_server):
    server = await start_server(games=[Nim()])
    app = Duelhall(server.url, await server.account("one"))
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "You are one")
        await (await server.connect("two")).must("challenge", opponent="one", game="nim")
        await choose(pilot, "Accept two's challenge")
        await shows(app, '"sticks": 13')
        await server.stop()
        await shows(app, "Reconnecting")
        await server.start()
        rival = await server.connect("two")
        if (state := await rival.expect("state"))["legal"]:
            await rival.move(state)
        await shows(app, "Your move")
        await pilot.press("right", "enter")
        await shows(app, " one 2")
        await pilot.press("r", "r")
        await shows(app, "two wins. You resigned.")


async def test_a_queue_is_left_and_a_challenge_withdrawn(server):
    rival = await server.connect("two")
    app = Duelhall(server.url, await server.account("one"))
    async with app.run_test(size=SIZE) as pilot:
        await choose(pilot, "Arcomage: find an opponent (10 min + 5 s, rated)")
        await shows(app, "Waiting for an opponent", "Leave the queue for Arcomage")
        assert (await server.get("/lobby"))["queued"]["arcomage"] == 1
        await choose(pilot, "Leave the queue")
        await stops_showing(app, "Leave the queue")
        assert (await server.get("/lobby"))["queued"]["arcomage"] == 0
        await choose(pilot, "Arcomage: play two")
        offer = await rival.expect("challenged")
        await choose(pilot, "Withdraw the challenge to two")
        await rival.expect("challenge_closed", challenge=offer["challenge"], reason="withdrawn")


async def test_a_new_hello_ends_a_challenge_and_renews_a_place_in_the_queue(server):
    await server.connect("two")
    app = Duelhall(server.url, await server.account("one"))
    async with app.run_test(size=SIZE) as pilot:
        await choose(pilot, "Arcomage: play two")
        await shows(app, "Withdraw the challenge")
        await server.restart()
        await stops_showing(app, "Waiting for an opponent")
        elsewhere, rival = await server.pair()
        await start_match(elsewhere, rival)
        await shows(app, "Resume Token Battle")  # It was not asked for here, so it does not open.

        await choose(pilot, "Arcomage: find an opponent (10 min + 5 s, rated)")
        await shows(app, "Leave the queue")
        await server.restart()
        await (await server.connect("two")).must("queue", game="arcomage")
        await shows(app, "Raise your tower to 50.")


async def test_under_changed_rules_it_shows_the_right_text_preview_and_legality(start_server):
    server = await start_server(games=edited_games())
    one, two = await server.pair()
    match = await start_with_orc_and_gift(one, two)
    app = Duelhall(server.url, server.tokens["one"], match)
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "x Orc", "90 recruits 13 damage.", "[b]Gift[/b]")
        hand = app.screen.state["view"]["players"][0]["hand"]
        await pilot.press(str(hand.index("orc") + 1), "enter", str(hand.index("gift") + 1))
        await shows(app, "This would do: +9 tower, -2 enemy wall.")
        assert (await server.get(f"/matches/{match}"))["moves"] == []
        await pilot.press("escape")
        await choose(pilot, "Token Battle: sandbox")
        await shows(app, "Row Spawn (7)", "diagonally beside it", "<b>Titan</b> (12)")
        await shows(app, "Reaches d5 d3 b3 b5. Income: one +11.")


async def test_play_without_a_server_or_with_a_wrong_token_fails_in_one_line(server, commands):
    assert "revoked" in await commands.fails("play", "--url", server.url, "--token", "dh_wrong")
    await server.stop()
    assert "cannot reach" in await commands.fails("play", "--url", server.url, "--token", "dh_x")
