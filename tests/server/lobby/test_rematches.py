"""A rematch is a challenge on the same terms, with the seats rotated and a running score."""

import asyncio

import pytest

from tests.support.wire import concede, start_group_match, start_match

pytestmark = pytest.mark.on_nodes

CLOCK = {"initial_ms": 180_000, "increment_ms": 2000}


async def test_a_series_swaps_seats_and_keeps_its_terms_decks_and_score(server):
    players = await server.connect("one"), await server.bot("robot")
    terms = {"clock": CLOCK, "options": {"stacks": "open"}, "rated": True}
    (first, second), (state, _) = await start_match(*players, **terms, deck="random")
    match = state["match"]
    assert await first.refused("rematch", match=match) == "forbidden"
    await first.must("resign", match=match)
    assert await (await server.connect("other")).refused("rematch", match=match) == "forbidden"
    assert await first.refused("rematch", match="none") == "not_found"

    challenge = (await first.must("rematch", match=match))["challenge"]
    await second.expect("challenged", challenge=challenge, rematch=match, **terms)
    await second.must("accept", challenge=challenge)
    series = {"games": 1, "score": [1, 0]}
    again = await second.expect("state", challenge=challenge, seat=0, series=series, **terms)
    assert (await first.must("rematch", match=match))["match"] == again["match"]

    await server.restart()
    first, second = [await server.connect(each.name) for each in (first, second)]
    await first.expect("state", match=again["match"], series=series)
    await first.must("resign", match=again["match"])
    assert await second.refused("rematch", match=match) == "forbidden"
    decks = [
        (await server.get(f"/matches/{m}", by="one"))["decks"] for m in (match, again["match"])
    ]
    assert decks[0] == decks[1][::-1] and any(decks[0])
    for player in (second, first):
        await player.must("rematch", match=again["match"])
    await first.expect("state", seat=0, series={"games": 2, "score": [0, 2]})


async def test_three_who_ask_at_once_start_one_match_and_each_moves_up_a_seat(server):
    sockets = [await server.connect(name) for name in ("one", "two", "three")]
    (first, second, _), (state, *_) = await start_group_match(sockets, "goofspiel")
    for loser in (first, second):
        await loser.must("resign", match=state["match"])
    tabs = [*sockets, await server.connect("one")]
    answers = await asyncio.gather(*(tab.must("rematch", match=state["match"]) for tab in tabs))
    (challenge,) = {answer["challenge"] for answer in answers}
    again = await first.expect("state", challenge=challenge)
    assert again["players"] == [*state["players"][1:], first.name]
    assert again["series"] == {"games": 1, "score": [0.5, 1, 0]}
    assert [each["id"] for each in (await server.get("/lobby"))["matches"]] == [again["match"]]


async def test_a_rematch_cannot_pester_a_person(server):
    one, two = await server.pair()
    match = await concede(one, two)
    for _ in range(2):
        challenge = (await one.must("rematch", match=match))["challenge"]
    await two.must("decline", challenge=challenge)
    assert await one.refused("rematch", match=match) == "forbidden"
    assert [message["type"] for message in await two.rest()].count("challenged") == 1
    for _ in range(3):
        await two.must("rematch", match=match)
        await two.must("withdraw", challenge=challenge)
    assert await two.refused("rematch", match=match) == "forbidden"

    bot = await server.bot("busy")
    match = await concede(one, bot)
    for _ in range(4):
        await bot.must("decline", challenge=(await one.must("rematch", match=match))["challenge"])


async def test_an_aborted_match_changes_neither_the_score_nor_the_seats(server):
    (first, second), (state, _) = await start_match(*await server.pair(), "tic-tac-toe")
    for ending in ("resign", "abort"):
        await first.must(ending, match=state["match"])
        for player in (first, second):
            challenge = (await player.must("rematch", match=state["match"]))["challenge"]
        state = await first.expect("state", challenge=challenge)
        assert (state["seat"], state["series"]) == (1, {"games": 1, "score": [1, 0]})
