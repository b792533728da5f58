"""A player's profile, rating curve and record by version."""

import pytest

from tests.support.ratings import lose

pytestmark = pytest.mark.on_nodes


async def test_each_version_has_its_own_curve_and_record(server):
    rival = await server.connect("rival")
    await lose(await server.bot("robot", version="v1"), rival, "token-battle")
    for _ in range(2):
        await lose(rival, await server.bot("robot", version="v2"), "token-battle")
    new, old = (await server.get("/players/robot/versions/token-battle-open"))["versions"]
    assert [(v["version"], v["wins"], v["losses"]) for v in (new, old)] == [
        ("v2", 2, 0),
        ("v1", 0, 1),
    ]
    points = (await server.get("/players/robot/ratings/token-battle-open?version=v2"))["points"]
    assert len(points) == 2 and points[-1]["rating"] == new["rating"] > old["rating"]


async def test_a_profile_has_a_record_and_a_rating_curve(server):
    one, robot = await server.connect("one"), await server.bot("robot", owner="maker")
    matches = [await lose(*pair, "token-battle") for pair in [(one, robot)] * 2 + [(robot, one)]]
    profile = await server.get("/players/ROBOT")
    assert (profile["owner"], profile["ladders"]) == ("maker", ["token-battle-open"])
    assert profile["records"] == [{"game": "token-battle", "wins": 2, "draws": 0, "losses": 1}]
    points = (await server.get("/players/robot/ratings/token-battle-open"))["points"]
    assert [point["match"] for point in points] == matches
    assert points[0]["rating"] < points[1]["rating"] > points[2]["rating"]
