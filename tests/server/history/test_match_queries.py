"""The history lists finished matches in stable pages, and shows a reader only its own secrets."""

import pytest

from tests.support.scenarios import find_match_ids
from tests.support.wire import concede, play_match, start_match


async def test_finished_matches_come_newest_first_and_are_filtered(server):
    one, two = await server.pair()
    three = await server.connect("three")
    await start_match(one, two)
    a = await concede(one, two, "arcomage")
    b = await concede(one, three, "token-battle", rated=True)
    c = await concede(two, three, "arcomage", rated=True)
    assert (
        await find_match_ids(server)
        == await find_match_ids(server, "player=&game=&ladder=&limit=&cursor=")
        == [c, b, a]
    )
    assert await find_match_ids(server, "player=ONE") == [b, a]
    assert await find_match_ids(server, "game=arcomage") == [c, a]
    assert await find_match_ids(server, "ladder=arcomage-open") == [c]
    assert await find_match_ids(server, "player=three&game=token-battle") == [b]
    assert (
        await find_match_ids(server, "player=nobody")
        == await find_match_ids(server, "player=' OR 1=1 --")
        == []
    )


async def test_pages_stay_put_while_matches_finish(server):
    players = await server.pair()
    finished = [await concede(*players) for _ in range(4)][::-1]
    for query in ("limit=2", "limit=2&player=one"):
        first = await server.get(f"/matches?{query}")
        newer = await concede(*players)
        second = await server.get(f"/matches?{query}&cursor={first['next']}")
        assert [match["id"] for match in first["matches"] + second["matches"]] == finished[:4]
        assert (second["next"] is None) == (len(finished) == 4)
        finished.insert(0, newer)


async def test_a_running_match_has_no_secret_and_a_finished_one_only_the_reader_s(server):
    (mover, other), (state, _) = await start_match(*await server.pair(), deck="random")
    await mover.move(state)
    path = f"/matches/{state['match']}"
    running = await server.get(path, by=mover.name)
    assert (running["result"], running["seed"], running["decks"]) == (None, None, [None, None])
    assert running["moves"] == state["legal"][:1]
    await other.must("resign", match=state["match"])
    assert (await server.get(path, by=mover.name))["decks"] == state["view"]["stacks"]
    finished = await server.get(path)
    assert finished["decks"] == [None, None] and finished["seed"]


@pytest.mark.on_nodes
async def test_a_match_s_states_are_those_that_its_reader_was_or_would_have_been_sent(server):
    sent, _ = await play_match(*await server.pair(), "arcomage", clock=None)
    path = f"/matches/{sent[0]['match']}/states"
    assert (await server.get(path, by=sent[0]["players"][0]))["states"] == sent
    assert "'hand'" not in str(await server.get(path))
