"""The real judge runs in a child at a low priority, and the server outlives its faults."""

import asyncio
import os

import pytest

from duelhall_games import Replay, load_game
from duelhall_ops.serve.judge_process import ProcessJudge
from duelhall_protocol import Refusal
from duelhall_server.reviews.judge import JudgeError
from tests.support.reviews import review_answer, reviewed_turns, short_match
from tests.support.wire import Site, start_match, until

pytestmark = pytest.mark.slow

# Only the centre answers a corner, so the second move loses a drawn game.
MOVES = ["a1", "a2", "b2", "c3"]


async def test_plain_serve_reviews_a_match_and_gives_a_hint(commands):
    async with Site(await commands.start("serve", "--port", "0").url()) as site:
        person, bot = await site.connect("one"), await site.bot("bot")
        match, _ = await short_match(person, bot, moves=MOVES)
        turns = await reviewed_turns(site, match)
        assert [turn["verdict"] for turn in turns] == [None, "blunder", None, None]
        assert (turns[1]["best"], turns[1]["chance"], turns[2]["chance"]) == ("b2", 0.5, 1)
        while (started := await start_match(person, bot, "tic-tac-toe"))[0][1] is not person:
            pass
        await bot.move(started[1][0], "a1")
        assert (await person.must("hint", match=started[1][0]["match"], turn=1))["move"] == "b2"


async def test_a_child_that_hangs_or_dies_is_replaced(start_server, caplog):
    judge, game = ProcessJudge(), load_game("tic-tac-toe")
    server = await start_server(judge=judge)
    match, _ = await short_match(*await server.pair(), moves=MOVES)
    await server.get(f"/matches/{match}/review")
    (await until(lambda: judge._reviewer._child)).kill()
    answer = await review_answer(server, match)
    assert answer.status_code == 503 and "the review has failed" in answer.text
    assert "process died" in caplog.text

    def review(rules=game.rules, seats=2):
        fields = {"options": {}, "seed": b"", "moves": ["a1"], "result": None, "end": {}}
        replay = Replay(rules=rules, players=["a"] * seats, decks=[None] * seats, **fields)
        return judge.review(replay, lambda _: None)

    with pytest.raises(JudgeError, match="Traceback"):
        await review({"game": "unknown", "engine": 1})
    with pytest.raises(Refusal, match="one player"):
        await review(seats=1)
    assert len((await review()).turns) == 1
    child = judge._reviewer._child
    assert os.getpriority(os.PRIO_PROCESS, child.pid) > os.getpriority(os.PRIO_PROCESS, 0)
    child.pause()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(review(), 0.05)
    assert not child.is_alive()
