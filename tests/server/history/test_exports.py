"""Exports and replay files hold every match once, and no secret that their reader may not see."""

import csv
import json

from duelhall_games import game_from_rules, load_replay
from duelhall_server.history import exports
from tests.support.wire import concede, play_match, start_match


async def test_an_export_streams_every_page_once(server, monkeypatch):
    for method in (exports.Export.first_page, exports.Export.page):
        monkeypatch.setattr(method, "__defaults__", (2,))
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
