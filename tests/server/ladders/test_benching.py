"""A bot that keeps running out of time is kept off the ladders for a while."""

import pytest

from tests.support.ladders import gets_no_match, join_bots
from tests.support.wire import won_by

pytestmark = pytest.mark.on_nodes

QUICK_LADDER = {"name": "quick", "game": "tic-tac-toe", "clock": {"initial_ms": 1000}}


async def test_a_bot_that_keeps_timing_out_is_benched_and_told_why(start_server):
    server = await start_server(bench_timeouts=2)
    await server.admin("POST", "/ladders", QUICK_LADDER)
    slow, prompt = await join_bots(server, "quick", "slow", "prompt")
    for _ in range(2):
        ended = (await prompt.play_out(await prompt.expect("state")))[-1]
        assert ended["result"] == won_by(ended["seat"], "timeout")
    notice = await slow.expect("notice", code="benched")
    assert "ran out of time in 2 matches in a row" in notice["message"]
    assert await gets_no_match(server, prompt)

    await server.restart()
    slow, prompt = await join_bots(server, "arcomage", "slow", "prompt")
    assert await slow.expect("notice") == notice and await gets_no_match(server, prompt)
    (own,) = (await server.get("/bots", by="slow-owner"))["bots"]
    assert own["benched"]["reason"] in notice["message"]
    await server.admin("DELETE", "/accounts/slow/bench")
    await slow.expect("notice", code="unbenched")
    await slow.expect("state", ladder="arcomage")


async def test_a_benching_for_timeouts_ends_by_itself(start_server):
    server = await start_server(bench_timeouts=1, bench_ms=100)
    await server.admin("POST", "/ladders", QUICK_LADDER)
    slow, prompt = await join_bots(server, "quick", "slow", "prompt")
    await prompt.play_out(await prompt.expect("state"))
    await slow.expect("notice", code="unbenched")
    await prompt.expect("state", result=None)
