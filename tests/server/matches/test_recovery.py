"""Restarts, crashes in the rules, and a database that fails."""

import asyncio
import copy
import time

import pytest

from duelhall_games import game_from_rules, load_game
from tests.support.nim import Nim
from tests.support.wire import Site, Socket, start_match

pytestmark = pytest.mark.on_nodes(also_alone=True)  # A lone server restarts in another way.

ABORTED = {"winner": None, "reason": "aborted", "ranks": [1, 1]}


async def test_after_kill_9_every_acknowledged_move_stands_and_play_goes_on(commands, db_url):
    serve = ("serve", "--port", 0, "--db", db_url)
    process = commands.start(*serve)
    acknowledged, enough = {}, asyncio.Event()

    async def play_until_cut_off(socket, state):
        while True:
            if state["legal"]:
                # Discarding keeps a game of Arcomage from ending first.
                await socket.move(state, state["legal"][-1])
                acknowledged[state["match"], state["turn"]] = state["legal"][-1]
                if len(acknowledged) == 24:
                    enough.set()
            state = await socket.expect("state")

    async with Site(await process.url()) as site:
        players = []
        for game in ("arcomage", "token-battle"):
            pair = [await site.connect(f"{game}-{number}") for number in (1, 2)]
            players += zip(*await start_match(*pair, game), strict=True)
        playing = asyncio.gather(*(play_until_cut_off(*p) for p in players), return_exceptions=True)
        await enough.wait()
        process.kill()
        await playing
        await process.wait_for_exit()

        site.url = await commands.start(*serve).url()
        for (match, turn), move in acknowledged.items():
            assert (await site.get(f"/matches/{match}"))["moves"][turn] == move
        sockets = [await site.connect(socket.name) for socket, _ in players]
        heard = [await socket.rest() for socket in sockets]
        states = [[each for each in own if each["type"] == "state"][-1] for own in heard]
        assert all(min(state["clocks"]) > 590_000 for state in states)
        await asyncio.gather(*map(Socket.play_out, sockets, states))
        assert len((await site.get("/matches"))["matches"]) == 2


async def test_a_restart_pauses_a_match_with_the_clocks_of_its_last_move(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    await mover.move(state)
    before = await mover.expect("state")
    await server.restart()
    assert await other.close_code() == 1012

    waiting = await server.connect(mover.name)
    paused = await waiting.expect("state", paused=True)
    assert paused["clocks"] == [before["clocks"][0], 600_000]
    assert all(paused[field] == before[field] for field in ("view", "seen", "last", "commitment"))
    (back,) = await (await server.connect(other.name)).rest()
    assert "paused" not in back and before["seq"] < paused["seq"] < back["seq"]
    await waiting.expect("state", seq=back["seq"])


async def test_a_match_that_nobody_returns_to_ends(start_server):
    server = await start_server(restart_pause_ms=50)
    clock = {"initial_ms": 1000, "increment_ms": 0}
    _, (state, _) = await start_match(*await server.pair(), clock=clock)
    await server.restart()
    await (spectator := await server.connect()).must("watch", match=state["match"])
    assert (await spectator.ending(state["match"]))["result"] == {
        "winner": 1,
        "reason": "timeout",
        "ranks": [2, 1],
    }


async def test_a_match_goes_on_under_its_own_rules_after_a_balance_change(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    rules = copy.deepcopy(load_game("token-battle").rules)
    for card in rules["cards"]:
        card["value"] = 50
    server.games = [game_from_rules(rules)]
    await server.restart()
    await (mover := await server.connect(mover.name)).move(state, "1:a1")
    assert (await mover.expect("state", turn=1))["view"]["board"]["a1"]["value"] == 2
    _, (new, _) = await start_match(*await server.pair())
    assert new["rules"] != state["rules"]


async def test_a_crash_in_the_rules_aborts_that_match_unrated_and_no_other(start_server):
    server = await start_server(games=[Nim(crash_at=1), load_game("token-battle")])
    players = await server.pair()
    healthy = await start_match(*players)
    (first, second), (state, _) = await start_match(*players, "nim", rated=True)
    await first.move(state)
    assert await second.refused("move", match=state["match"], turn=1, move="1") == "internal"
    assert (await first.ending(state["match"]))["result"] == ABORTED
    assert not (await server.get(f"/matches/{state['match']}"))["rated"]
    assert (await server.get("/ladders/nim-open"))["standings"] == []
    await asyncio.gather(*map(Socket.play_out, *healthy))


async def test_a_match_that_no_longer_replays_is_aborted_at_a_restart(start_server):
    server = await start_server(games=[Nim()])
    players = await server.pair()
    _, (healthy, _) = await start_match(*players, "nim")
    (first, _), (broken, _) = await start_match(*players, "nim")
    await first.move(broken)
    server.games = [Nim(crash_at=0)]
    await server.restart()
    one = await server.connect("one")
    assert {state["match"] for state in await one.rest()} == {healthy["match"]}
    await one.must("watch", match=broken["match"])
    assert (await one.expect("state"))["result"] == ABORTED


async def test_a_move_that_cannot_be_stored_is_unheard_of_and_can_be_retried(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    move = {"match": state["match"], "turn": 0, "move": state["legal"][0]}
    with server.without_table("moves"):
        assert await mover.refused("move", **move) == "unavailable"
        assert await other.rest() == []
    await mover.must("move", **move)
    assert (await other.expect("state"))["turn"] == 1


async def test_a_commit_that_hangs_costs_no_clock_in_any_match(server):
    players, began = await server.pair(), time.monotonic()
    (player, _), (waiting, _) = await start_match(*players)
    await server.application.database.write(lambda _: time.sleep(1))
    await player.move(waiting)
    spent = 605_000 - (await player.expect("state", turn=1))["clocks"][0]
    assert spent < (time.monotonic() - began) * 1000 - 500


async def test_a_result_and_its_ratings_are_one_transaction(server):
    (mover, _), (state, _) = await start_match(*await server.pair(), rated=True)
    with server.without_table("ratings"):
        assert await mover.refused("resign", match=state["match"]) == "unavailable"
    assert (await server.get("/matches"))["matches"] == []


async def test_a_server_that_has_lost_a_match_s_epoch_cannot_append(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    server.sql("UPDATE matches SET epoch = epoch + 1")
    move = {"match": state["match"], "turn": 0, "move": state["legal"][0]}
    assert await mover.refused("move", **move) == "unavailable"
    assert await mover.refused("resign", **move) == "unavailable"
    assert server.sql("SELECT * FROM moves") == []
