"""The lobby shows who is connected, what is being played and who is waiting."""

import pytest

from duelhall_games import game_ids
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
