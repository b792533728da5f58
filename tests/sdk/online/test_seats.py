"""Bots online in matches of three seats that move at once."""

import asyncio
import logging

from duelhall import Client
from tests.support.wire import until

LEARNER = """
    def choose(self, turn):
        turn.memory["turns"] = [*turn.memory.get("turns", []), turn.turn]
        return Resign() if turn.turn == LAST else turn.legal[0]

    def after_match(self, ending):
        learnt = ending.ranks[ending.seat], ending.points, ending.memory["turns"]
        pathlib.Path(__file__).with_name("learnt").write_text(repr(learnt))
"""


async def play_out(person, state):
    """Make the last legal move of each turn until the match ends."""
    moved = -1
    while not state["result"]:
        if state["legal"] and state["turn"] > moved:
            moved = state["turn"]
            await person.must("move", match=state["match"], turn=moved, move=state["legal"][-1])
        state = await person.expect("state", match=state["match"])


async def test_a_bot_that_is_out_is_free_at_once_and_learns_at_the_end(
    server, go_online, write_bot, tmp_path, caplog
):
    caplog.set_level(logging.INFO, "duelhall")
    await go_online(server, write_bot(LEARNER.replace("LAST", "2")), max_matches=1)
    one, two = await server.connect("one"), await server.connect("two")
    offer = await one.must("challenge", opponents=["robot", "two"], game="goofspiel", clock=None)
    await two.must("accept", challenge=offer["challenge"])
    for turn in range(3):
        states = [await person.expect("state", turn=turn) for person in (one, two)]
        for person, state in zip((one, two), states, strict=True):
            await person.must("move", match=state["match"], turn=turn, move=state["legal"][-1])
    states = [await person.expect("state", turn=3) for person in (one, two)]
    assert [each["rank"] for each in states[0]["out"]] == [3]

    third = await server.connect("third")
    offer = await third.must("challenge", opponent="robot", game="tic-tac-toe")
    await third.expect("state", challenge=offer["challenge"])
    assert not (tmp_path / "learnt").exists()

    await asyncio.gather(*map(play_out, (one, two), states))
    await until(lambda: (tmp_path / "learnt").exists() and (tmp_path / "learnt").read_text())
    assert (tmp_path / "learnt").read_text() == "(3, 0.0, [0, 1, 2])"
    rivals = " and ".join(name for name in states[0]["players"] if name != "robot")
    assert f"took rank 3 of 3 against {rivals} at goofspiel" in caplog.text


async def test_a_challenge_that_another_declines_holds_no_place(server, go_online):
    await go_online(server, "random", max_matches=1)
    other = await server.connect("other")
    async with Client(server.url, await server.bot_account("asker")) as client:
        challenge = await client.challenge(["robot", "other"], "goofspiel")
        assert (await client.receive())["accepted"] == ["robot"]
        await other.must("decline", challenge=challenge)
        assert (await client.receive())["type"] == "challenge_closed"
        await client.challenge("robot", "tic-tac-toe")
        assert (await client.receive())["type"] == "state"
