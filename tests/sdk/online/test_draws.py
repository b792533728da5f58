"""Bots offer, accept and decline draws, and take aborts and rematches in their stride."""

import asyncio

import pytest

from duelhall.online.draws import DrawPolicy
from duelhall.online.runner import Runner
from tests.sdk.online.test_runner import bot_notes, challenge
from tests.support.bot_folders import write_program
from tests.support.hosted_bots import after_the_bot_has_moved
from tests.support.wire import start_match, until


async def rematch(person, match):
    offer = await person.must("rematch", match=match)
    return await person.expect("state", challenge=offer["challenge"])


async def test_a_bot_accepts_by_its_hook_and_learns_from_a_draw_but_not_from_an_abort(
    server, go_online, write_bot, tmp_path, caplog
):
    learnt = tmp_path / "learnt"
    body = f"""
        def choose(self, turn):
            turn.memory["moves"] = turn.memory.get("moves", 0) + 1
            return Choice(turn.legal[0], str(turn.memory["moves"]))
        def accepts_draw(self, turn):
            return turn.memory["moves"] > 5
        def after_match(self, ending):
            with open({str(learnt)!r}, "a") as file:
                print(ending.result["reason"], ending.points, file=file)
    """
    await go_online(server, write_bot(body))
    caplog.set_level("INFO", "duelhall")
    person = await server.connect("person")
    state = await challenge(person, "checkers")
    await person.must("abort", match=state["match"])
    await until(lambda: "no result against person at checkers (aborted)" in caplog.text)

    state = await after_the_bot_has_moved(person, await rematch(person, state["match"]))
    match = state["match"]
    await person.must("offer_draw", match=match)
    await person.expect("state", match=match, draw_offers=[state["seat"]])
    state = await person.expect("state", match=match, turn=state["turn"], draw_offers=[])
    while "offer_draw" not in state.get("may", ()):
        await person.move(state)
        state = await person.expect("state", match=match, turn=state["turn"] + 2)
    await person.must("offer_draw", match=match)
    assert (await person.ending(match))["result"]["reason"] == "agreement"
    assert await bot_notes(server, state) == ["1", "2", "3", "4", "5", "6"]
    await until(lambda: learnt.exists() and "agreement 0.5" in learnt.read_text())
    assert "aborted" not in learnt.read_text()
    assert "drew with person at checkers (agreement)" in caplog.text


async def test_a_program_offers_a_draw_and_accepts_one_that_comes_while_it_thinks(
    server, go_online, tmp_path
):
    on_move = f"""
        while moves == 2 and not os.path.exists({str(tmp_path / "go")!r}): time.sleep(0.01)
        print(json.dumps(dict(move=legal[0], draw="offer")), flush=True)
    """
    await go_online(server, write_program(tmp_path / "mine", on_move), move_ms=60_000)
    person = await server.connect("person")
    state = await after_the_bot_has_moved(person, await challenge(person, "checkers", clock=None))
    assert state["draw_offers"] == [1 - state["seat"]]
    await person.move(state)
    await person.must("offer_draw", match=state["match"])
    (tmp_path / "go").touch()
    last = await person.ending(state["match"])
    assert (last["result"]["reason"], last["turn"]) == ("agreement", state["turn"] + 1)


@pytest.mark.parametrize(
    ("stance", "turn", "awaited_turn", "answer"),
    [
        (None, 5, 4, "decline_draw"),
        (None, 7, 4, "decline_draw"),
        ("accept", 5, 4, "accept_draw"),
        ("offer", 5, 4, "accept_draw"),
        ("accept", 6, 4, None),  # A rival has moved since.
        ("accept", 5, 5, None),  # It is thinking.
    ],
)
def test_an_offer_is_answered_once_by_the_last_stance(stance, turn, awaited_turn, answer):
    policy = DrawPolicy(seat=0)
    assert policy.on_decision(stance, 4, may_offer=False) is None
    assert policy.on_offers([1], turn, awaited_turn) == answer
    assert policy.on_offers([1], turn, awaited_turn) is None


def test_a_bot_that_moves_again_takes_back_an_offer_that_it_no_longer_wants():
    policy = DrawPolicy(seat=0)
    assert policy.on_decision("offer", 4, may_offer=True) == "offer_draw"
    assert policy.on_offers([0], 4, 4) is None
    assert policy.on_decision("offer", 5, may_offer=False) is None
    assert policy.on_decision(None, 6, may_offer=False) == "decline_draw"


async def test_a_bot_with_a_persons_token_leaves_their_correspondence_alone(server, tmp_path):
    one, two = await server.pair()
    _, (state, _) = await start_match(one, two, "checkers", clock={"days": 3})
    bot = write_program(tmp_path / "mine")
    runner = Runner(bot, server.url, server.tokens[state["players"][0]])
    running = asyncio.create_task(runner.run())
    await runner.ready.wait()
    runner.interrupt()
    await until(running.done)
    match = await server.get(f"/matches/{state['match']}")
    assert (match["moves"], match["result"]) == ([], None)
