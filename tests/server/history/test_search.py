"""The history's filters, summaries and exports."""

import csv
import json
import random
from collections import Counter
from itertools import combinations

from duelhall_games import game_from_rules, load_replay
from duelhall_server.history import exports
from tests.support.wire import concede, from_now, play_match, start_match


async def varied_history(server):
    """Newest first, each with the cards that its seats played, as its states showed them."""
    rng, cards = random.Random(3), {}
    for number in range(24):
        names = rng.sample(["ann", "bob", "cat"], 2)
        bots = [await server.bot(name, version=rng.choice(["v1", "v2"])) for name in names]
        game = rng.choice(["arcomage", "token-battle", "tic-tac-toe"])
        sockets, states = await start_match(*bots, game, rated=number % 4 > 0)
        match, played = states[0]["match"], [set(), set()]
        while states[0]["turn"] < (9 if game == "tic-tac-toe" else 4) and not states[0]["result"]:
            seat = states[0]["to_move"]
            await sockets[seat].move(states[seat], rng.choice(states[seat]["legal"]))
            states = [await socket.expect("state", match=match) for socket in sockets]
            events = states[0]["last"]["events"]
            played[seat] |= {e["card"] for e in events if e["type"] in ("play", "place")}
        if number == 5 and not states[0]["result"]:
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
    winner, reason = match["result"].values()
    if match["void"] or reason == "aborted":
        return "void" if match["void"] else "aborted"
    return "draw" if winner is None else "win" if winner == seat else "loss"


def fits(match, asked):
    """The manual's words, as a program."""
    subject = asked.get("player") or asked.get("opponent")
    seats = [
        seat
        for seat in (0, 1)
        if asked.get("player") in (None, match["players"][seat])
        and asked.get("opponent") in (None, match["players"][1 - seat])
    ]
    own = [s for s in seats if asked.get("version") in (None, match["seats"][s]["version"])]
    judged = own if subject or "version" in asked else [0]
    return (
        own
        and all(asked.get(name) in (None, match[name]) for name in ("game", "ladder", "season"))
        and asked.get("reason") in (None, match["result"]["reason"])
        and asked.get("result") in (None, *(outcome(match, seat) for seat in judged))
        and asked.get("card") in (None, *(card for s in seats for card in match["cards"][s]))
        and asked.get("since", "") <= match["finished_at"] < asked.get("until", "9")
    )


async def all_pages(server, asked):
    found, cursor = [], ""
    while cursor is not None:
        page = await server.get("/matches", params={**asked, "limit": 7, "cursor": cursor})
        found, cursor = found + [match["id"] for match in page["matches"]], page["next"]
    return found


async def test_every_filter_and_pair_of_filters_finds_just_what_fits(start_server):
    server = await start_server(no_rate_limits=True)
    history = await varied_history(server)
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
        asked = dict(chosen)
        expected = [match["id"] for match in history if fits(match, asked)]
        assert await all_pages(server, asked) == expected, asked
        assert len(chosen) > 1 or 0 < len(expected) < 24, f"{asked} would pass whatever it did"
        if len(chosen) == 1 or asked.keys() & {"player", "opponent"}:
            assert (await server.get("/history/summary", params=asked))["matches"] == len(expected)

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


async def test_an_export_streams_every_page_once(server, monkeypatch):
    monkeypatch.setattr(exports.Export.page, "__defaults__", (2,))
    players = await server.pair()
    finished = [await concede(*players) for _ in range(4)][::-1]
    answer = await server.http("GET", "/history/export?format=csv")
    rows = list(csv.DictReader(answer.text.splitlines()))
    assert [row["id"] for row in rows] == finished and "content-length" not in answer.headers
    assert rows[0][f"player_{rows[0]['winner']}"] == "two" and rows[0]["reason"] == "resignation"
    lines = (await server.http("GET", "/history/export")).text.splitlines()
    assert [json.loads(line) for line in lines] == (await server.get("/matches"))["matches"]


async def test_text_that_begins_like_a_formula_stays_text(server):
    await concede(
        await server.bot("-sum", version='=HYPERLINK("x")'),
        await server.bot("two", version=" @a"),
        rated=True,
    )
    for path in ("/history/export?format=csv", "/ladders/token-battle-open/export"):
        rows = csv.reader((await server.http("GET", path)).text.splitlines())
        assert {"'-sum", '\'=HYPERLINK("x")', "' @a"} <= {cell for row in rows for cell in row}


async def test_only_an_operator_exports_decks_and_even_then_no_notes(server):
    (mover, other), states = await start_match(*await server.pair(), deck="random")
    await mover.move(states[0], note="my plan")
    await other.must("resign", match=states[0]["match"])
    path = "/history/export?decks=true&moves=true"
    assert (await server.http("GET", path, by="one")).status_code == 403
    assert "decks" not in await server.get("/history/export?moves=true", by=await server.operator())
    exported = await server.get(path, by="boss")
    assert exported["decks"] == [state["view"]["stacks"][state["seat"]] for state in states]
    assert (exported["moves"], exported["notes"]) == (states[0]["legal"][:1], [])
    assert (await server.admin("GET", "/actions"))["actions"][0]["action"] == "export decks"


async def test_a_replay_file_verifies_and_gives_no_hidden_deck_away(server):
    players = await server.pair()
    for game, options, reader in [
        ("arcomage", {}, None),
        ("token-battle", {"stacks": "open"}, None),
        ("token-battle", {}, await server.operator()),
    ]:
        (*_, last), _ = await play_match(*players, game, options=options)
        path = f"/matches/{last['match']}/replay"
        replay = load_replay((await server.http("GET", path, by=reader)).text)
        assert len(replay.verified(game_from_rules(replay.rules))) == last["turn"] + 1
    _, (running, _) = await start_match(*players, "arcomage")
    for refused, reader in [
        (path, None),
        (path, "one"),
        (f"/matches/{running['match']}/replay", "boss"),
    ]:
        assert (await server.http("GET", refused, by=reader)).status_code == 403
