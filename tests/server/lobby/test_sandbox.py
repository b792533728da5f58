"""A sandbox is a match for one player, which no list shows."""

import pytest

from duelhall_ops.audit.replays import check_replays

pytestmark = pytest.mark.on_nodes


async def test_a_sandbox_has_one_player_and_stays_out_of_the_lists(server):
    one = await server.connect("one")
    assert await one.refused("sandbox", game="arcomage") == "not_found"
    left = (await one.must("sandbox", game="token-battle"))["match"]
    assert (await server.get("/lobby"))["matches"] == []
    await one.must("resign", match=left)
    assert (await one.ending(left))["result"] == {
        "winner": None,
        "reason": "resignation",
        "ranks": [1],
    }
    match = (await one.must("sandbox", game="token-battle", deck="random"))["match"]
    last = (await one.play_out(await one.expect("state", match=match)))[-1]
    assert (last["players"], last["result"]["winner"]) == (["one"], 0)
    assert (await server.get("/matches"))["matches"] == []
    with server.engine.connect() as db:
        assert check_replays(db).startswith("2 stored")
