"""A game that cannot be played slows its ladder or tournament down, and the operator is told."""

import pytest

from duelhall_server.ladders import backoff
from tests.support.nim import Nim, NimState
from tests.support.wire import from_now


def crash(*_):
    raise ZeroDivisionError("a bug in the rules")


async def reported_trouble(server):
    return (await server.get("/ladders/nim/entries"))["trouble"]


async def move_in_next_match(bots):
    for bot in bots:
        state = await bot.expect("state", result=None, turn=0)
        if state["legal"]:
            mover, match = bot, state["match"]
    await mover.ask("move", match=match, turn=0, move="1")
    return match


@pytest.mark.parametrize("broken", [(Nim, "new_state"), (NimState, "play")], ids=["deal", "move"])
async def test_three_failures_slow_a_ladder_until_a_match_ends(start_server, monkeypatch, broken):
    server = await start_server(games=[Nim()])
    monkeypatch.setattr(backoff, "_FIRST_WAIT_MS", 600_000)
    bots = await server.bot("one"), await server.bot("two")
    with monkeypatch.context() as bug:
        bug.setattr(*broken, crash)
        for bot in bots:
            await bot.must("join_ladder", ladder="nim")
        for _ in range(3 if "play" in broken else 0):
            await move_in_next_match(bots)
        notice = (await bots[0].expect("notice", code="waiting"))["message"]
    await server.application.scheduler.pairing.run_now()
    assert (await server.get("/lobby"))["matches"] == []
    assert "last 3 matches of the ladder nim" in notice and await reported_trouble(server) == notice
    (logged,) = (await server.admin("GET", "/actions"))["actions"]
    assert (logged["action"], logged["subject"]) == ("ladder failing", "nim")

    now = server.application.scheduler.backoff._now
    monkeypatch.setattr(server.application.scheduler.backoff, "_now", lambda: now() + 600_000)
    await bots[0].must("resign", match=await move_in_next_match(bots))
    assert await reported_trouble(server) is None


async def test_a_tournament_that_cannot_deal_backs_off(start_server, monkeypatch, caplog):
    server = await start_server(games=[Nim()])
    director, players = server.application.director, await server.pair()
    monkeypatch.setattr(backoff, "_FIRST_WAIT_MS", 600_000)
    cup = {"name": "cup", "game": "nim", "starts_at": from_now(600)}
    await server.admin("POST", "/tournaments", cup)
    for player in players:
        await player.must("check_in", tournament="cup")
    with monkeypatch.context() as bug:
        bug.setattr(Nim, "new_state", crash)
        await server.admin("POST", "/tournaments/cup/start", {})
        for _ in range(10):
            await director.directing.run_now()
    assert caplog.messages.count("the tournament cup cannot start a match") == 3
    assert "every 600 seconds" in (await players[0].expect("notice", code="waiting"))["message"]
    logged = (await server.admin("GET", "/actions"))["actions"][0]
    assert logged["sentence"].startswith("The server slowed the tournament cup")

    now = director._backoff._now
    monkeypatch.setattr(director._backoff, "_now", lambda: now() + 600_000)
    assert (await players[0].expect("state"))["tournament"] == "cup"


async def test_the_queue_lets_go_of_players_whose_game_cannot_be_dealt(start_server, monkeypatch):
    server = await start_server(games=[Nim()])
    monkeypatch.setattr(Nim, "new_state", crash)
    for player in (players := await server.pair()):
        await player.must("queue", game="nim")
    for player in players:
        assert "cannot start" in (await player.expect("notice", code="dismissed"))["message"]
