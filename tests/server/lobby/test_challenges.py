"""One player challenges another, who accepts or declines."""

import asyncio

import pytest

from tests.support.ratings import lose
from tests.support.wire import concede, start_match

pytestmark = pytest.mark.on_nodes


async def send_challenge(challenger, opponent="two", **terms):
    answer = await challenger.must("challenge", opponent=opponent, game="arcomage", **terms)
    return answer["challenge"]


async def test_a_challenge_states_its_terms_with_the_defaults(server):
    one, two = await server.pair()
    challenge = await send_challenge(one, "TWO")
    terms = await two.expect("challenged")
    assert (await server.get(f"/rules/{terms.pop('rules')}"))["game"] == "arcomage"
    assert terms == {
        "type": "challenged",
        "challenge": challenge,
        "challenger": "one",
        "players": ["one", "two"],
        "accepted": [],
        "game": "arcomage",
        "options": {"tavern": "capital"},
        "clock": {"initial_ms": 600_000, "increment_ms": 5000},
        "rated": False,
    }
    assert (await (await server.connect("two")).expect("challenged"))["challenge"] == challenge


async def test_an_impossible_challenge_is_refused_by_cause(server):
    one, _ = await server.pair()
    await server.account("offline")
    await server.bot("mine", owner="one")
    for terms, code in [
        ({"opponent": "offline"}, "not_found"),
        ({"opponent": "nobody"}, "not_found"),
        ({"opponent": "one"}, "forbidden"),
        ({"opponent": "mine", "rated": True}, "forbidden"),
        ({"game": "chess"}, "not_found"),
        ({"options": {"stacks": "sideways"}}, "bad_message"),
        ({"clock": None, "rated": True}, "bad_message"),
        ({"deck": "Missing"}, "not_found"),
        ({"deck": [["turret"]]}, "illegal_deck"),
    ]:
        request = {"opponent": "two", "game": "token-battle", **terms}
        assert await one.refused("challenge", **request) == code, terms
    await send_challenge(one, "mine")


@pytest.mark.parametrize("reason", ["declined", "withdrawn", "expired"])
async def test_a_closed_challenge_tells_both_and_is_spent(start_server, reason):
    server = await start_server(challenge_ms=50 if reason == "expired" else 60_000)
    one, two = await server.pair()
    challenge = await send_challenge(one)
    if reason == "declined":
        await two.must("decline", challenge=challenge)
    elif reason == "withdrawn":
        assert await two.refused("withdraw", challenge=challenge) == "forbidden"
        await one.must("withdraw", challenge=challenge)
    for socket in (one, two):
        await socket.expect("challenge_closed", challenge=challenge, reason=reason)
    assert await two.refused("accept", challenge=challenge) == "not_found"


async def test_a_challenge_does_not_outlive_its_connection(server):
    one, two = await server.pair()
    other_tab = await server.connect("one")
    challenge = await send_challenge(one)
    await one.socket.close()
    await two.expect("challenge_closed", challenge=challenge, reason="withdrawn")
    challenge = await send_challenge(other_tab)
    await two.socket.close()
    await other_tab.expect("challenge_closed", challenge=challenge, reason="expired")


async def test_a_refused_accept_leaves_the_challenge_open(server):
    one, two = await server.pair()
    challenge = (await one.must("challenge", opponent="two", game="token-battle"))["challenge"]
    assert await two.refused("accept", challenge=challenge, deck=[]) == "illegal_deck"
    await two.must("accept", challenge=challenge)
    await one.expect("state", challenge=challenge)


async def test_accepting_from_several_tabs_at_once_makes_one_match(server):
    one = await server.connect("one")
    tabs = [await server.connect("two") for _ in range(4)]
    challenge = (await one.must("challenge", opponent="two", game="token-battle"))["challenge"]
    answers = await asyncio.gather(*(tab.ask("accept", challenge=challenge) for tab in tabs))
    assert sorted(answer.get("code", "ok") for answer in answers) == [*["not_found"] * 3, "ok"]
    assert len(await one.rest()) == 1


async def test_seats_are_drawn_at_random(server):
    players = await server.pair()
    firsts = {(await start_match(*players))[0][0].name for _ in range(25)}
    assert firsts == {"one", "two"}


async def test_only_a_rated_challenge_counts_and_only_on_the_open_ladder(server):
    one, two = await server.pair()
    await concede(one, two, "arcomage")
    assert (await server.get("/ladders/arcomage-open"))["standings"] == []
    await lose(one, two, "arcomage")
    standings = (await server.get("/ladders/arcomage-open"))["standings"]
    assert [(row["name"], round(row["rating"]), row["games"]) for row in standings] == [
        ("two", 1662, 1),
        ("one", 1338, 1),
    ]
    assert (await server.get("/ladders/arcomage"))["standings"] == []
