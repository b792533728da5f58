"""The lobby shows who is connected, what is being played and who is waiting."""

import pytest

from duelhall_games import game_ids
from tests.support.ratings import lose
from tests.support.wire import start_match

pytestmark = pytest.mark.on_nodes


async def test_the_lobby_lists_who_is_here_what_they_play_and_who_waits(server):
    one, two = await server.pair()
    await server.bot("robot", games=["arcomage"])
    _, (state, _) = await start_match(one, two)
    await one.must("queue", game="arcomage")
    lobby = await server.get("/lobby")
    robot = {"name": "robot", "kind": "bot", "games": ["arcomage"], "hosted": False}
    assert lobby["players"][0] == robot
    assert [match["id"] for match in lobby["matches"]] == [state["match"]]
    assert (lobby["house"], lobby["queued"]) == ([], dict.fromkeys(game_ids(), 0) | {"arcomage": 1})


async def test_the_lobby_names_who_waits_and_shows_only_listed_invitations(server):
    one, two = await server.pair()
    await lose(one, two)

    async def invite(**terms):
        answer = await server.http("POST", "/invitations", {"game": "checkers", **terms}, by="two")
        return answer.raise_for_status().json()["id"]

    async def waiting():
        return {each["invitation"]: each for each in (await server.get("/lobby"))["waiting"]}

    secret, live = await invite(), await invite(listed=True, clock=None)
    await invite(clock={"days": 1})
    await two.must("attend", invitation=secret)
    assert await waiting() == {}, "a listed invitation to a live match needs its host there"
    await two.must("attend", invitation=live)
    await one.must("queue", game="tic-tac-toe")
    stored = [await invite(listed=True, clock={"days": 3}) for _ in range(4)]
    found = await waiting()
    assert list(found) == [None, live, stored[3], stored[2]], "three of one host at most"
    rating = {"rating": 1338, "provisional": True}
    assert found[None]["players"] == [{"name": "one", "kind": "human", "rating": rating}]
    assert found[live]["players"] == [{"name": "two", "kind": "human", "rating": None}]
    assert (found[None]["rated"], found[live]["rated"], found[live]["clock"]) == (True, False, None)
    for invitation in (live, stored[3]):
        await one.must("attend", invitation=invitation)
    assert list(await waiting()) == [None, *stored[2::-1]]


async def test_a_state_has_the_ratings_from_its_start_unless_only_bots_play_unrated(server):
    one, two = await server.pair()
    _, (state, _) = await start_match(one, two, "tic-tac-toe")
    assert "ratings" not in state
    await lose(one, two)
    bots = [await server.bot(name) for name in ("left", "right")]
    await lose(*bots)
    assert "ratings" not in (await start_match(*bots, "tic-tac-toe"))[1][0]
    _, (state, _) = await start_match(two, await server.connect("new"), "tic-tac-toe")
    by_name = dict(zip(state["players"], state["ratings"], strict=True))
    assert by_name == {"two": {"rating": 1662, "provisional": True}, "new": None}
    await lose(two, one)
    await server.restart()
    await (await server.connect("new")).expect("state", ratings=state["ratings"])
