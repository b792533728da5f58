"""Exports and replay files hold every match once, and no secret that their reader may not see."""

import csv
import json
from datetime import datetime

from duelhall_games import game_from_rules, load_replay
from duelhall_games.spreadsheets import csv_lines
from duelhall_server.history import exports
from tests.support.wire import concede, play_match, start_match


async def test_an_export_streams_every_page_once(server, monkeypatch):
    monkeypatch.setattr(exports.Export, "page_size", 2)
    players = await server.pair()
    finished = [await concede(*players) for _ in range(4)][::-1]
    answer = await server.http("GET", "/history/export?format=csv")
    rows = list(csv.DictReader(answer.text.splitlines()))
    assert [row["id"] for row in rows] == finished and "content-length" not in answer.headers
    assert rows[0][f"player_{rows[0]['winner']}"] == "two" and rows[0]["reason"] == "resignation"
    lines = (await server.http("GET", "/history/export")).text.splitlines()
    assert [json.loads(line) for line in lines] == (await server.get("/matches"))["matches"]


def csv_values(match):
    """Return the values that the CSV is to have for a match of the JSON export, by column."""
    values = {**match, **match["result"], "seats": len(match["seats"])}
    values |= {name: datetime.fromisoformat(match[name]) for name in ("started_at", "finished_at")}
    for number, seat in enumerate(match["seats"]):
        values |= {f"{name}_{number}": value for name, value in seat.items()}
        values[f"player_{number}"] = seat["name"]
    return values | {"options": json.dumps(match["options"])}


async def test_the_csv_has_the_values_of_the_json_written_as_in_any_other_sheet(server):
    odd = await server.bot("odd", version='+é, "a"'), await server.bot("plain")
    people = await server.pair()
    first, _, voided, last = [
        await concede(*players, rated=rated)
        for players, rated in [(odd, True), (people, False), (odd, True), (odd, True)]
    ]
    await server.admin("POST", f"/matches/{voided}/void", {"reason": "a test"})
    for match, before, after, time in [
        (first, 1500.0, -0.00001, "2025-12-31 23:59:59.999999"),
        (last, 1200.03125, -12.1, "2026-01-01 00:00:00.000000"),
    ]:
        ratings = f"rating_before = {before}, rating_after = {after}"
        server.sql(f"UPDATE seats SET {ratings} WHERE match_id = '{match}'")
        server.sql(f"UPDATE matches SET started_at = '{time}' WHERE id = '{match}'")
    for filters, count in [("", 4), ("player=odd", 3), ("player=nobody", 0)]:
        lines = (await server.http("GET", f"/history/export?{filters}")).text.splitlines()
        text = (await server.http("GET", f"/history/export?format=csv&{filters}")).text
        names = text.splitlines()[0].split(",")
        rows = [[csv_values(json.loads(line))[name] for name in names] for line in lines]
        assert len(rows) == count and text == csv_lines([names, *rows])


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
