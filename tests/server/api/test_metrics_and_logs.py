"""What the metrics count, and what the log holds from the start to a graceful stop."""

import json

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.wire import Site, start_match


async def test_metrics_count_what_happens(server):
    players = await server.pair()
    await start_match(*players)
    (mover, other), (state, _) = await start_match(*players, "tic-tac-toe")
    await mover.move(state)
    await mover.refused("move", match=state["match"], turn=1, move="b2")
    await other.must("resign", match=state["match"])
    async with httpx.AsyncClient(trust_env=False) as prometheus:
        text = (await prometheus.get(f"{server.url}/metrics")).text
    families = text_string_to_metric_families(text)
    found = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert found.items() >= {
        (("duelhall_connections",), 2),
        (("duelhall_matches_running",), 1),
        (("duelhall_matches_finished_total", "tic-tac-toe", "resignation"), 1),
        (("duelhall_move_seconds_count",), 1),
        (("duelhall_refusals_total", "not_your_turn"), 1),
        (("duelhall_http_answers_total", "201"), 2),
    }


async def test_json_logs_hold_no_secret_and_sigterm_loses_no_match(server, commands, exits):
    await server.operator()
    await server.stop()
    env = {"DUELHALL_LOG_FORMAT": "json", "DUELHALL_LOG_LEVEL": "debug"}
    process = commands.start("serve", "--port", 0, "--db", server.db, env=env)
    site = await exits.enter_async_context(Site(await process.wait_for_output(r"http://[\d.:]+")))
    site.tokens = server.tokens
    players = await site.pair()
    _, (ended, _) = await start_match(*players)
    await site.http("POST", f"/admin/matches/{ended['match']}/abort", {"reason": "x"}, by="boss")
    await site.account("forgetful")
    reset = await site.http("POST", "/admin/accounts/forgetful/password", by="boss")
    (mover, _), (state, _) = await start_match(*players)
    await mover.move(state)
    process.terminate()
    assert (await mover.close_code(), await process.wait_for_exit()) == (1012, 0)

    lines = [json.loads(line) for line in process.output.splitlines() if "uncompiled" not in line]
    assert [line["event"] for line in lines] == [
        "started",
        "match_ended",
        "action",
        "action",
        "stopping",
    ]
    await server.start()
    assert len((await server.get(f"/matches/{state['match']}"))["moves"]) == 1
    seeds = [seed for (seed,) in server.sql("SELECT seed FROM matches")]
    for secret in ["long enough", reset.json()["password"], *site.tokens.values(), *seeds]:
        assert secret not in process.output
