"""`duelhall up` and `duelhall house`: the house bots play, and end with their command."""

import asyncio
import signal

import psutil
import pytest

from duelhall_ops.serve import house as house_module
from duelhall_ops.serve.house import BOTS, FIRST_MATCHES
from tests.support.commands import wait_until_ended
from tests.support.house import check_that_the_house_plays, prepare_small_house
from tests.support.wire import Site, eventually, house_has_played


async def test_up_plays_rated_matches_of_every_game_and_serves_a_new_bot(commands, tmp_path):
    prepare_small_house(tmp_path)  # The wheel's test in tests/install runs the whole house.
    up = commands.start("up", env={"DUELHALL_PORT": "0"})
    async with Site(await up.url()) as site:
        await check_that_the_house_plays(site)
        token = await site.bot_account("newcomer")
        arguments = ("--url", site.url, "--token", token, "--ladder", "token-battle")
        bot = commands.start("bot", "run", "greedy", *arguments, "--deck", "random")
        await bot.wait_for_output("(beat|lost to|drew with) house-")
        bot.send_signal(signal.SIGINT)
        assert await bot.wait_for_exit() == 0
    descendants = psutil.Process(up.pid).children(recursive=True)
    up.send_signal(signal.SIGINT)
    assert await up.wait_for_exit() == 0 and "Traceback" not in up.output + bot.output
    await wait_until_ended(descendants)
    assert len(descendants) > 5


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
async def test_no_bot_outlives_up(commands, tmp_path, how):
    prepare_small_house(tmp_path)
    up = commands.start("up", "--port", 0)
    async with Site(await up.url()) as site:
        await house_has_played(site)
    descendants = psutil.Process(up.pid).children(recursive=True)
    assert sum("spawn_main" in " ".join(each.cmdline()) for each in descendants) >= 2  # The bots.
    up.send_signal(how)
    assert await up.wait_for_exit() == (0 if how == signal.SIGTERM else -how)
    await wait_until_ended(descendants)


@pytest.mark.slow
async def test_house_plays_on_a_running_server_with_new_decks_and_then_rests(server, commands):
    house = commands.start("house", "--db", server.db, "--url", server.url)

    for bot in BOTS:
        await house.wait_for_output(f"house-{bot} is online")

    async def all_rest():
        ladders = server.application.scheduler._joins.values()
        return all(join.contender.rest_ms for joins in ladders for join in joins.values())

    async def every_ladder_has_a_match():
        played = server.sql(
            "SELECT DISTINCT name FROM ladders JOIN seasons ON ladder_id = ladders.id "
            "JOIN matches ON season_id = seasons.id"
        )
        return {name for (name,) in played} == {each.name for each in scheduled}

    scheduled = [ladder for ladder in server.application.ladders.all() if ladder.clock]
    await eventually(all_rest)
    await eventually(every_ladder_has_a_match)
    entered = (await server.get("/ladders/token-battle-4/entries"))["entries"]
    assert len(entered) == 5 and "house-novice" not in str(entered)
    decks = server.sql("SELECT deck FROM seats WHERE deck IS NOT NULL")
    assert len(set(decks)) == len(decks) >= 4 * FIRST_MATCHES
    successor = commands.start("house", "--db", server.db, "--url", server.url)
    await successor.wait_for_output("house-axes is online")
    assert await house.wait_for_exit() == 1
    assert server.sql("SELECT count(*) FROM tokens WHERE revoked_at IS NULL") == [(len(BOTS),)]

    for bot in BOTS:  # One that is not yet online cannot resign the matches that it has inherited.
        await successor.wait_for_output(f"house-{bot} is online")
    person = await server.connect("person")
    await person.must("challenge", opponent="house-random", game="tic-tac-toe", clock=None)
    state = await person.expect("state")
    successor.terminate()
    await successor.wait_for_output("taking no new match, and finishing")
    assert (await person.play_out(state))[-1]["result"]["reason"] not in ("resignation", "timeout")

    async def resigns_the_rest():
        successor.terminate()  # Two that come at once count as one.
        return "resigning" in successor.output or successor.poll() is not None

    await eventually(resigns_the_rest)
    await successor.wait_for_exit()
    assert "Traceback" not in successor.output
    assert server.sql("SELECT id FROM matches WHERE finish IS NULL") == []


@pytest.mark.slow
async def test_the_house_plays_an_openspiel_game_only_while_an_operator_asks(server, monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.setattr(house_module, "BOTS", ("random", "mcts"))
    monkeypatch.setattr(house_module, "_LADDER_POLL_S", 0.1)
    server.sql("UPDATE ladders SET house = false")
    await server.restart()
    person, game = await server.connect("person"), "spiel-tic_tac_toe"
    running = asyncio.create_task(house_module.run_house(server.db, server.url))

    async def is_online():
        return len((await server.get("/lobby"))["house"]) == 2

    async def is_rated():
        return (await server.get("/ladders/noughts"))["standings"]

    async def has_left():
        entries = (await server.get("/ladders/noughts/entries"))["entries"]
        return [entry["joined"] for entry in entries] == [False, False]

    try:
        await eventually(is_online)
        await person.must("challenge", opponent="house-random", game=game)
        assert "operator" in str(await person.expect("challenge_closed", reason="declined"))
        await server.admin("POST", "/ladders", {"name": "noughts", "game": game, "house": True})
        await eventually(is_rated)
        await person.must("challenge", opponent="house-random", game=game, rated=True)
        await person.expect("state", ladder=f"{game}-open")
        await server.admin("PATCH", "/ladders/noughts", {"house": False})
        await eventually(has_left)
    finally:
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
