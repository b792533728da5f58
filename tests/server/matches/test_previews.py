"""A player can preview moves without making them."""

import pytest

from tests.support.wire import GAMES, start_match

pytestmark = pytest.mark.on_nodes


async def test_a_preview_says_what_the_move_then_does_and_changes_nothing(server):
    players = await server.pair()
    for game in GAMES:
        (mover, other), (state, _) = await start_match(*players, game)
        asked = {"match": state["match"], "turn": 0, "moves": state["legal"][:36]}
        assert await other.refused("preview", **asked) == "not_your_turn"
        assert await mover.refused("preview", **asked | {"moves": ["x"]}) == "illegal_move"
        previews = (await mover.must("preview", **asked))["previews"]
        assert [preview["move"] for preview in previews] == asked["moves"]
        await mover.move(state)
        after = await mover.expect("state", match=state["match"])
        assert (after["last"]["events"], after["info"]) == (
            previews[0]["events"],
            previews[0]["info"],
        )
