"""Bots that have joined a ladder are paired for as long as they stay."""

import pytest

pytestmark = pytest.mark.on_nodes


async def test_joined_bots_are_paired_again_and_again_for_rated_matches(server):
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="arcomage")
    for _ in range(3):
        state = await one.expect("state", result=None)
        assert state["clock"] == {"initial_ms": 60_000, "increment_ms": 1000}
        assert await one.rest() == []
        await one.must("resign", match=state["match"])
        await one.ending(state["match"])
    standings = (await server.get("/ladders/arcomage"))["standings"]
    assert [(row["name"], row["games"]) for row in standings] == [("two", 3), ("one", 3)]
    assert (await server.get("/ladders/arcomage-open"))["standings"] == []
    assert all(m["rated"] for m in (await server.get("/matches?ladder=arcomage"))["matches"])


async def test_a_join_is_refused_for_a_person_an_open_or_unknown_ladder_or_no_concurrency(server):
    person, bot = await server.connect("person"), await server.bot("robot")
    assert await person.refused("join_ladder", ladder="arcomage") == "forbidden"
    assert await bot.refused("join_ladder", ladder="arcomage-open") == "forbidden"
    assert await bot.refused("join_ladder", ladder="chess") == "not_found"
    assert await bot.refused("join_ladder", ladder="arcomage", concurrency=0) == "bad_message"


async def test_a_join_ends_with_leaving_or_with_its_connection(server):
    left, replaced = await server.bot("left"), await server.bot("replaced")
    await left.must("join_ladder", ladder="arcomage")
    await left.must("leave_ladder", ladder="arcomage")
    await replaced.must("join_ladder", ladder="arcomage")
    await server.bot("replaced")
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="arcomage")
    assert sorted((await one.expect("state"))["players"]) == ["one", "two"]


async def test_a_stalling_bot_does_not_stop_the_others(server):
    stalling, host, late = [await server.bot(name) for name in ("stalling", "host", "late")]
    await stalling.must("join_ladder", ladder="arcomage")
    await host.must("join_ladder", ladder="arcomage", concurrency=2)
    await stalling.expect("state")
    await late.must("join_ladder", ladder="arcomage")
    assert "host" in (await late.expect("state"))["players"]


async def test_a_random_deck_is_new_for_each_match(server):
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="token-battle", deck="random", concurrency=3)
    states = [await one.expect("state") for _ in range(3)]
    assert len({str(state["view"]["stacks"][state["seat"]]) for state in states}) == 3
