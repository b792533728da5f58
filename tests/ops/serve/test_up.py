"""`duelhall up` and `duelhall house`: the house bots play, and end with their command."""

import signal

import psutil
import pytest

from duelhall.loader import load_bot
from duelhall_ops.serve.house import BOTS, FIRST_MATCHES
from tests.support.commands import wait_until_ended
from tests.support.wire import GAMES, Site, eventually, house_has_played


async def test_up_plays_rated_matches_of_every_game_and_serves_a_new_bot(commands, tmp_path):
    up = commands.start("up", env={"DUELHALL_PORT": "0"})
    async with Site(await up.url()) as site:
        matches = await house_has_played(site)
        assert {match["game"] for match in matches} == set(GAMES)
        assert all(m["rated"] and m["players"][0].startswith("house-") for m in matches)
        assert not {m["result"]["reason"] for m in matches} & {"resignation", "timeout", "aborted"}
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
    assert len(descendants) > 5 and (tmp_path / "duelhall.db").exists()


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
async def test_no_bot_outlives_up(commands, how):
    up = commands.start("up", "--port", 0)
    async with Site(await up.url()) as site:
        await house_has_played(site)
    descendants = psutil.Process(up.pid).children(recursive=True)
    up.send_signal(how)
    assert await up.wait_for_exit() == (0 if how == signal.SIGTERM else -how)
    await wait_until_ended(descendants)


async def test_house_plays_on_a_running_server_with_new_decks_and_then_rests(server, commands):
    house = commands.start("house", "--db", server.db, "--url", server.url)

    places = sum(len(load_bot(bot).games or GAMES) for bot in BOTS if bot != "novice")

    async def all_rest():
        joins = [
            j for ladder in server.application.scheduler._joins.values() for j in ladder.values()
        ]
        return len(joins) == places and all(join.contender.rest_ms for join in joins)

    await eventually(all_rest)
    decks = server.sql("SELECT deck FROM seats WHERE deck IS NOT NULL")
    assert len(set(decks)) == len(decks) >= 4 * FIRST_MATCHES
    successor = commands.start("house", "--db", server.db, "--url", server.url)
    await successor.wait_for_output("house-axes is online")
    assert await house.wait_for_exit() == 1
    assert server.sql("SELECT count(*) FROM tokens WHERE revoked_at IS NULL") == [(len(BOTS),)]

    await successor.wait_for_output("house-random is online")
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
