"""Ladders of three or more seats, and which ladders a game has."""

import asyncio

import pytest

from tests.support.hosting import FakeRunner
from tests.support.ladders import gets_no_match, join_bots
from tests.support.wire import eventually

TRIO = "goofspiel-3"


async def resign_in_order(*bots):
    """End the bots' next match by resigning all but the last, and return its id."""
    states = [await bot.expect("state", result=None, turn=0) for bot in bots]
    match = states[0]["match"]
    for bot in bots[:-1]:
        await bot.must("resign", match=match)
    for bot in bots:
        await bot.ending(match)
        bot.unread = [message for message in bot.unread if message.get("match") != match]
    return match


async def one_match_for(server, *bots, ladder=TRIO):
    """Have the ladder start exactly one match for the bots."""
    for bot in bots:
        await bot.must("join_ladder", ladder=ladder)
    await server.application.scheduler.pairing.run_now()
    for bot in bots:
        await bot.must("leave_ladder", ladder=ladder)


async def standings(server, query=""):
    return {row["name"]: row for row in (await server.get(f"/ladders/{TRIO}{query}"))["standings"]}


async def test_a_featured_game_has_two_ladders_for_each_size_and_no_other_game_has_any(server):
    listed = (await server.get("/ladders"))["ladders"]
    assert not [each for each in listed if each["game"].startswith("spiel-")]
    assert [
        (each["name"], each["seats"], each["house"], each["rating_system"])
        for each in listed
        if each["game"] == "goofspiel"
    ] == [
        ("goofspiel", 2, True, "glicko-2"),
        ("goofspiel-3", 3, True, "openskill"),
        ("goofspiel-3-open", 3, False, "openskill"),
        ("goofspiel-4", 4, True, "openskill"),
        ("goofspiel-4-open", 4, False, "openskill"),
        ("goofspiel-open", 2, False, "glicko-2"),
    ]


async def test_a_ladder_s_seats_must_suit_its_game_and_never_change(server):
    for game, seats, cause in [
        ("checkers", 3, "not 3"),
        ("goofspiel", 5, "not 5"),
        ("goofspiel", 1, "seats"),
    ]:
        terms = {"name": "club", "game": game, "seats": seats}
        answer = await server.try_admin("POST", "/ladders", terms)
        assert answer.is_client_error and cause in answer.text
    assert (await server.try_admin("PATCH", f"/ladders/{TRIO}", {"seats": 4})).is_client_error


async def test_an_operator_s_ladder_gives_an_openspiel_game_its_open_ladder(server):
    pytest.importorskip("pyspiel")
    ladders = server.application.ladders
    assert ladders.open_ladder("spiel-kuhn_poker", 3) is None
    terms = {"name": "kuhn", "game": "spiel-kuhn_poker", "seats": 3}
    assert not (await server.admin("POST", "/ladders", terms))["house"]
    assert ladders.open_ladder("spiel-kuhn_poker", 3) == "spiel-kuhn_poker-3-open"
    assert ladders.open_ladder("spiel-kuhn_poker", 2) is None
    mismatch = await server.try_admin("PATCH", "/ladders/kuhn", {"options": {"players": 2}})
    assert "players is 2" in mismatch.text
    bots = await join_bots(server, "kuhn", "one", "two", "three")
    await asyncio.gather(*[bot.play_out(await bot.expect("state")) for bot in bots])
    assert len((await server.get("/ladders/kuhn"))["standings"]) == 3


@pytest.mark.on_nodes
async def test_a_ladder_waits_for_enough_owners_and_says_why(server):
    owners = {"aaa": "twins", "bbb": "twins", "ccc": "single"}
    bots = [await server.bot(name, owner) for name, owner in owners.items()]
    for bot in bots:
        await bot.must("join_ladder", ladder=TRIO)
    why = f"the ladder {TRIO} needs bots of 3 different owners for a match, and has 2"
    await bots[0].expect("notice", code="waiting", message=why)
    assert (await server.get(f"/ladders/{TRIO}/entries"))["waiting"] == why
    assert await gets_no_match(server, bots[2])
    (last,) = await join_bots(server, TRIO, "ddd")
    state = await last.expect("state", ladder=TRIO, rated=True)
    assert sorted(state["players"])[1:] == ["ccc", "ddd"]
    assert (await server.get(f"/ladders/{TRIO}/entries"))["waiting"] is None


async def test_ranks_move_ratings_and_marks_and_a_recount_after_pruning_gives_the_same(server):
    one, two, three = bots = [await server.bot(name) for name in ("one", "two", "three")]
    await one_match_for(server, *bots)
    state = await three.expect("state")
    await three.must("resign", match=state["match"])
    await asyncio.gather(*[bot.play_out(await bot.expect("state")) for bot in (one, two)])
    await three.rest()
    first = await standings(server)
    assert first["one"]["rating"] + first["two"]["rating"] == pytest.approx(3000)
    assert first["three"]["rating"] < 1400
    assert (await server.get("/ladders/goofspiel"))["standings"] == []

    await one_match_for(server, *bots)
    second = await resign_in_order(one, two, three)
    analysis = await server.get(f"/ladders/{TRIO}/analysis?min_games=1&latest_versions=true")
    assert [row["games"] for row in analysis["standings"]] == [2, 2, 2]
    against_three = [pair for pair in analysis["head_to_head"] if "three" in pair["players"]]
    assert [(pair["wins"], pair["losses"]) for pair in against_three] == [(1, 1)] * 2

    server.sql("DELETE FROM moves")
    await server.admin("POST", f"/matches/{second}/void", {"reason": "a test"})

    async def is_as_before():
        return await standings(server) == first

    await eventually(is_as_before)


@pytest.mark.on_nodes
async def test_a_bot_is_benched_for_timing_out_while_the_others_play_on(start_server):
    server = await start_server(bench_timeouts=1)
    clock = {"initial_ms": 1000, "increment_ms": 60_000}
    terms = {"name": "quick", "game": "goofspiel", "seats": 3, "clock": clock}
    await server.admin("POST", "/ladders", terms)
    slow, *prompt = await join_bots(server, "quick", "slow", "one", "two")
    for bot in prompt:
        await bot.move(await bot.expect("state"))
    await slow.expect("notice", code="benched")
    assert (await server.get("/ladders/quick/entries"))["waiting"].endswith("and has 2")
    assert len((await server.get("/lobby"))["matches"]) == 1


async def test_a_large_match_gets_its_turn_on_a_machine_that_small_ones_would_keep_busy(server):
    machine = {"id": "shared", "seats": 4}
    small = [await server.bot(f"small{number}", machine=machine) for number in range(2)]
    large = [await server.bot(f"large{number}", machine=machine) for number in range(3)]
    for bot in small:
        await bot.must("join_ladder", ladder="tic-tac-toe", concurrency=2)
    running = [await small[0].expect("state") for _ in range(2)]
    for bot in large:
        await bot.must("join_ladder", ladder=TRIO)
    assert await gets_no_match(server, large[0])
    for state in running * 2:
        await small[0].ask("resign", match=state["match"])
    await large[0].expect("state", ladder=TRIO)


async def test_an_idle_machine_takes_one_match_that_is_larger_than_it_is(server):
    bots = [await server.bot(f"bot{n}", machine={"id": "small", "seats": 2}) for n in range(3)]
    for bot in bots:
        await bot.must("join_ladder", ladder=TRIO, concurrency=2)
    await bots[0].expect("state", ladder=TRIO)
    assert await gets_no_match(server, bots[0])


async def test_hosted_bots_fill_a_large_ladder_and_their_logs_show_the_ranks(server):
    runner, names = await FakeRunner.start(server), ("ant", "bee", "cat")
    for name in names:
        await runner.host(name, owner=f"{name}-owner", ladder=TRIO)
    bots = [await runner.connect(name) for name in names]
    match = await resign_in_order(*bots)
    played = await server.get(f"/matches/{match}")
    seat = played["players"].index("bee")
    await runner.must("PUT", f"/logs/{match}/{seat}", {"log": "thinking"})
    log = await server.get(f"/bots/bee/logs/{match}", by="bee-owner")
    assert log["result"] == played["result"] and log["result"]["ranks"][seat] == 2
    rows = await standings(server)
    assert [(name, row["hosted"]) for name, row in rows.items()] == [(n, True) for n in names[::-1]]
