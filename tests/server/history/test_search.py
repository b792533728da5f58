"""The history's filters find exactly the matches that fit, and its summaries count them."""

import random
from collections import Counter
from itertools import combinations

import pytest

from tests.support.scenarios import find_match_ids, play_row_strike
from tests.support.wire import concede, from_now, start_match


async def play_varied_history(server):
    """Play 24 varied matches. Return them newest first, with the cards that each seat played."""
    # Deals and seats are random, so the choice of players draws on a generator of its own.
    rng, players_rng, cards = random.Random(3), random.Random(3), {}
    for number in range(24):
        names = players_rng.sample(["ann", "bob", "cat"], 2)
        bots = [await server.bot(name, version=players_rng.choice(["v1", "v2"])) for name in names]
        game = ["arcomage", "token-battle", "tic-tac-toe"][number % 3]
        sockets, states = await start_match(*bots, game, rated=number % 4 > 0)
        match, played = states[0]["match"], [set(), set()]
        while states[0]["turn"] < (9 if game == "tic-tac-toe" else 4) and not states[0]["result"]:
            seat = states[0]["to_move"]
            await sockets[seat].move(states[seat], rng.choice(states[seat]["legal"]))
            states = [await socket.expect("state", match=match) for socket in sockets]
            events = states[0]["last"]["events"]
            played[seat] |= {e["card"] for e in events if e["type"] in ("play", "place")}
        if number == 7:
            await server.admin("POST", f"/matches/{match}/abort", {"reason": "a test"})
        elif not states[0]["result"]:
            await rng.choice(sockets).must("resign", match=match)
        if number == 9:
            await server.admin("POST", f"/matches/{match}/void", {"reason": "a test"})
            await server.admin("POST", "/ladders/arcomage-open/seasons", {})
        cards[match] = played
    sandbox = await bots[0].must("sandbox", game="token-battle")
    await bots[0].must("resign", match=sandbox["match"])
    return [m | {"cards": cards[m["id"]]} for m in (await server.get("/matches"))["matches"]]


def outcome(match, seat):
    winner, reason = match["result"]["winner"], match["result"]["reason"]
    if match["void"] or reason == "aborted":
        return "void" if match["void"] else "aborted"
    return "draw" if winner is None else "win" if winner == seat else "loss"


def fits(match, query):
    """Whether the match fits the query, by the description of the filters in the manual."""
    subject = query.get("player") or query.get("opponent")
    seats = [
        seat
        for seat in (0, 1)
        if query.get("player") in (None, match["players"][seat])
        and query.get("opponent") in (None, match["players"][1 - seat])
    ]
    own = [s for s in seats if query.get("version") in (None, match["seats"][s]["version"])]
    judged = own if subject or "version" in query else [0]
    return (
        own
        and all(query.get(name) in (None, match[name]) for name in ("game", "ladder", "season"))
        and query.get("reason") in (None, match["result"]["reason"])
        and query.get("result") in (None, *(outcome(match, seat) for seat in judged))
        and query.get("card") in (None, *(card for s in seats for card in match["cards"][s]))
        and query.get("since", "") <= match["finished_at"] < query.get("until", "9")
    )


async def all_pages(server, query):
    found, cursor = [], ""
    while cursor is not None:
        page = await server.get("/matches", params={**query, "limit": 7, "cursor": cursor})
        found, cursor = found + [match["id"] for match in page["matches"]], page["next"]
    return found


async def test_every_filter_and_pair_of_filters_finds_just_what_fits(start_server):
    server = await start_server(no_rate_limits=True)
    history = await play_varied_history(server)
    card, _ = Counter(
        c for m in history for played in m["cards"] for c in sorted(played)
    ).most_common(1)[0]
    filters = [("player", "ann"), ("opponent", "bob"), ("version", "v2"), ("game", "token-battle")]
    filters += [
        ("ladder", "arcomage-open"),
        ("season", 1),
        ("reason", "resignation"),
        ("card", card),
    ]
    filters += [("since", history[15]["finished_at"]), ("until", history[4]["finished_at"])]
    filters += [("result", result) for result in ("win", "loss", "void", "aborted")]
    assert len(history) == 24
    for chosen in [
        *combinations(filters, 1),
        *combinations(filters, 2),
        filters[:3],
        filters[7:11],
    ]:
        query = dict(chosen)
        expected = [match["id"] for match in history if fits(match, query)]
        assert await all_pages(server, query) == expected, query
        assert len(chosen) > 1 or 0 < len(expected) < 24, f"{query} would pass whatever it did"
        if len(chosen) == 1 or query.keys() & {"player", "opponent"}:
            assert (await server.get("/history/summary", params=query))["matches"] == len(expected)

    summary = await server.get("/history/summary?player=ann")
    own = Counter(
        (m["players"].index("ann"), outcome(m, m["players"].index("ann")))
        for m in history
        if "ann" in m["players"]
    )
    assert [(s["wins"], s["losses"]) for s in summary["seats"]] == [
        (own[n, "win"], own[n, "loss"]) for n in (0, 1)
    ]
    facing = await server.get("/history/summary?opponent=ann")
    assert [(s["losses"], s["wins"]) for s in facing["seats"]] == [
        (own[n, "win"], own[n, "loss"]) for n in (1, 0)
    ]
    summary = await server.get("/history/summary")
    reasons = Counter(
        m["result"]["reason"] for m in history if outcome(m, 0) in ("win", "draw", "loss")
    )
    assert {name: sum(counts.values()) for name, counts in summary["reasons"].items()} == reasons
    assert (summary["uncounted"], summary["seats"][0]["wins"]) == (2, summary["seats"][1]["losses"])


async def test_a_date_alone_takes_in_its_whole_day_and_a_bad_one_is_refused(server):
    await concede(*await server.pair())
    today = (await server.get("/matches"))["matches"][0]["finished_at"][:10]
    assert len(await all_pages(server, {"since": today, "until": today})) == 1
    assert await all_pages(server, {"since": from_now(60)}) == []
    for query in ("since=01/02/2027", "until=9999-12-31", "result=won", "season=0", "cursor=x"):
        answer = await server.http("GET", f"/matches?{query}")
        assert answer.status_code == 400 and answer.json()["message"].startswith(
            query.partition("=")[0]
        )


async def test_a_card_or_a_reason_is_found_as_the_page_writes_it(server):
    match = await play_row_strike(server)
    for card in ("strike-row", "Row Strike", "row strike", "STRIKE-ROW"):
        assert await find_match_ids(server, f"card={card}") == [match]
    assert (
        await find_match_ids(server, "card=Turret")
        == await find_match_ids(server, "card=Nothing")
        == []
    )
    server.sql("UPDATE matches SET reason = 'score-limit'")
    for reason in ("score-limit", "score limit", "Score Limit"):
        assert await find_match_ids(server, f"reason={reason}") == [match]


@pytest.fixture
async def only_indexed_match(server):
    """The last of four matches, of which release 0.1.0 has pruned the first three."""
    for _ in range(2):
        await play_row_strike(server)
    await concede(*await server.pair(), "checkers")
    server.sql("DELETE FROM cards_played")
    server.sql("INSERT INTO policies VALUES ('cards_unindexed_through', '3')")
    return await play_row_strike(server)


async def test_a_search_by_card_counts_the_matches_that_it_cannot_look_into(
    server, only_indexed_match
):
    page = await server.get("/matches?card=strike-row")
    assert ([match["id"] for match in page["matches"]], page["unsearched"]) == (
        [only_indexed_match],
        2,
    )
    assert (await server.get("/history/summary?card=strike-row&player=one"))["unsearched"] == 2
    export = await server.http("GET", "/history/export?card=strike-row")
    assert export.headers["Duelhall-Unsearched"] == "2"
    for query in ("", "card=strike-row&game=checkers", "card=strike-row&player=nobody"):
        assert (await server.get(f"/matches?{query}"))["unsearched"] == 0
