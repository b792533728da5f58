"""Whatever happens, the live ratings are those that the history gives."""

import asyncio
import json
import random
from collections import Counter

from duelhall_server.matches import result_store
from duelhall_server.ratings import recount
from tests.support.ratings import check_chain, lose
from tests.support.wire import Site, eventually, start_match

LADDER = "tic-tac-toe-open"


async def check_against_history(site):
    """Check every rating against one worked out from the public export. Return the matches."""

    async def settled():
        return not (await site.get(f"/ladders/{LADDER}"))["seasons"][0]["recomputing"]

    await eventually(settled)
    lines = (await site.http("GET", f"/history/export?ladder={LADDER}")).text.splitlines()
    history = [json.loads(line) for line in lines[::-1]]
    latest = check_chain(history)
    games = Counter(name for match in history if match["rated"] for name in match["players"])
    standings = (await site.get(f"/ladders/{LADDER}"))["standings"]
    assert {row["name"]: (row["rating"], row["deviation"], row["games"]) for row in standings} == {
        name: (rating.rating, rating.deviation, games[name]) for name, rating in latest.items()
    }
    return history


async def start_many_matches(site, count, rng):
    """Start matches between five bots. Return each one's intended loser and its id."""
    bots = [await site.bot(f"bot{n}", version=f"v{rng.randrange(3)}") for n in range(5)]
    pairs = [rng.sample(bots, 2) for _ in range(count)]
    return [
        (pair[0], (await start_match(*pair, "tic-tac-toe", rated=True))[1][0]["match"])
        for pair in pairs
    ]


async def resign_all(running):
    for loser, match in running:
        await loser.send(type="resign", match=match)


def void(site, match):
    return site.http("POST", f"/admin/matches/{match}/void", {"reason": "a test"}, by="boss")


async def test_a_void_is_as_if_the_match_had_never_been(server):
    one, two = await server.pair()
    await server.operator()
    voided = await lose(await server.connect("three"), one)
    await lose(one, two)
    assert (await void(server, voided)).json() == {"recomputing": False}
    first, second = await check_against_history(server)
    assert first["void"] and [side["rating_before"] for side in second["seats"]] == [1500, 1500]
    assert (await server.get("/players/three"))["records"] == []
    assert "void" in (await void(server, voided)).json()["message"]
    await one.must("watch", match=voided)
    assert not (await one.expect("state", match=voided))["rated"]


async def test_ratings_agree_with_the_history_after_voids_among_simultaneous_endings(
    server, monkeypatch
):
    monkeypatch.setattr(recount, "PAIRS_PER_STEP", 3)
    await server.operator()
    rng, finished = random.Random(1), []
    for _ in range(3):
        running = await start_many_matches(server, 15, rng)
        voids = [void(server, finished.pop(rng.randrange(len(finished)))) for _ in finished[:4]]
        await asyncio.gather(resign_all(running), *voids)
        finished += [(await loser.ending(match))["match"] for loser, match in running]
    history = await check_against_history(server)
    assert (len(history), sum(match["void"] for match in history)) == (45, 8)


async def test_a_recount_that_was_cut_short_is_finished_at_the_next_start(server, monkeypatch):
    monkeypatch.setattr(recount, "PAIRS_PER_STEP", 2)
    players = await server.pair()
    matches = [await lose(*players) for _ in range(7)]
    await server.application.database.write(result_store.void, matches[0])
    (pending,) = await server.application.database.read(recount.pending)
    assert await server.application.database.write(recount.step, pending)
    assert (await server.get(f"/ladders/{LADDER}"))["standings"][0]["games"] == 7
    await server.restart()
    await check_against_history(server)


async def test_ratings_agree_with_the_history_after_a_kill_among_results_and_voids(
    server, commands, exits
):
    await server.operator()
    await server.stop()
    serve = ("serve", "--port", 0, "--db", server.db, "--no-rate-limits")
    process = commands.start(*serve)
    site = await exits.enter_async_context(Site(await process.url()))
    site.tokens, rng = server.tokens, random.Random(2)
    await resign_all(earlier := await start_many_matches(site, 30, rng))
    for loser, match in earlier:
        await loser.ending(match)
    running = await start_many_matches(site, 40, rng)
    voids = asyncio.gather(*(void(site, m) for _, m in earlier[:10]), return_exceptions=True)
    await eventually(lambda: void_matches(site))
    await resign_all(running)
    await running[5][0].ending(running[5][1])
    process.kill()
    await asyncio.gather(process.wait_for_exit(), voids)
    site.url = await commands.start(*serve).url()
    assert any(match["void"] for match in await check_against_history(site))


async def void_matches(site):
    return (await site.get("/matches?result=void"))["matches"]
