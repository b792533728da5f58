"""A ladder's standings by season, as of a deadline, and after a withdrawal."""

import pytest

from tests.support.ladders import join_bots
from tests.support.wire import concede, from_now, lose_next, start_match

pytestmark = pytest.mark.on_nodes


async def test_a_new_season_starts_afresh_and_keeps_the_old(server):
    one, two = await server.pair()
    old = await concede(one, two, rated=True)
    _, (straddling, _) = await start_match(one, two, rated=True)
    await server.admin("POST", "/ladders/token-battle-open/seasons", {})
    await one.must("resign", match=straddling["match"])
    assert (await server.get("/ladders/token-battle-open"))["standings"] == []
    new = await concede(two, one, rated=True)
    for season, leader, games, matches in [
        (1, "two", 2, [straddling["match"], old]),
        (2, "one", 1, [new]),
    ]:
        top = (await server.get(f"/ladders/token-battle-open?season={season}"))["standings"][0]
        listed = (await server.get(f"/matches?ladder=token-battle-open&season={season}"))["matches"]
        assert (top["name"], top["games"], [m["id"] for m in listed]) == (leader, games, matches)
    assert len((await server.get("/matches?ladder=token-battle-open"))["matches"]) == 3
    assert (await server.http("GET", "/ladders/token-battle-open?season=3")).status_code == 404


async def test_standings_as_of_a_deadline_are_those_that_stood_then(server):
    one, two = await server.pair()
    for _ in range(2):
        await concede(one, two, rated=True)
    then, deadline = await server.get("/ladders/token-battle-open"), from_now(0)
    await concede(two, await server.connect("late"), rated=True)
    assert await server.get("/ladders/token-battle-open", params={"until": deadline}) == then
    assert (await server.get("/ladders/token-battle-open?until=2001-01-01"))["standings"] == []


async def test_a_withdrawn_bot_leaves_the_standings(server):
    one, two = await join_bots(server, "arcomage", "one", "two")
    await lose_next(one, two)
    before = from_now(0)
    (
        await server.http("DELETE", "/ladders/arcomage/entries/two", by="two-owner")
    ).raise_for_status()
    await two.expect("notice", code="dismissed")
    assert [row["name"] for row in (await server.get("/ladders/arcomage"))["standings"]] == ["one"]
    then = await server.get("/ladders/arcomage", params={"until": before})
    assert len(then["standings"]) == 2
    await server.admin("POST", "/ladders/arcomage/seasons", {})
    await two.must("join_ladder", ladder="arcomage")
    assert len((await server.get("/ladders/arcomage?season=1"))["standings"]) == 1
