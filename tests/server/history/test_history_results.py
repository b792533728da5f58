"""No plain reading of the history gives a wrong result, and a search takes what the page shows."""

import csv
import json

import pytest

from tests.support.scenarios import play_row_strike
from tests.support.wire import concede, start_match

WHY = {"reason": "a test"}


async def test_a_void_or_aborted_match_is_neither_a_win_nor_a_draw(server):
    one, two = await server.pair()
    counted, voided = [await concede(one, two, rated=True) for _ in range(2)]
    ended = (await server.get(f"/matches/{voided}"))["result"]
    await server.admin("POST", f"/matches/{voided}/void", WHY)
    _, (state, _) = await start_match(one, two)
    await server.admin("POST", f"/matches/{state['match']}/abort", WHY)

    lines = (await server.http("GET", "/history/export")).text.splitlines()
    for match in (
        await server.get(f"/matches/{voided}"),
        (await server.get("/matches"))["matches"][1],
        json.loads(lines[1]),
    ):
        assert match["result"] == {"winner": None, "reason": "void"}
        assert match["voided_result"] == ended and ended["winner"] is not None
    sheet = (await server.http("GET", "/history/export?format=csv&moves=true")).text
    *uncounted, won = csv.DictReader(sheet.splitlines())
    assert [
        [row[c] for c in ("winner", "reason", "outcome_0", "outcome_1")] for row in uncounted
    ] == [
        ["", "aborted", "aborted", "aborted"],
        ["", "void", "void", "void"],
    ]
    assert won[f"outcome_{won['winner']}"] == "win"
    for query in ("", "&player=one", "&opponent=one"):
        assert await found(server, f"reason=resignation{query}") == [counted]
        assert await found(server, f"reason=void{query}") == [voided]


async def found(server, query):
    return [match["id"] for match in (await server.get(f"/matches?{query}"))["matches"]]


async def test_a_card_or_a_reason_is_found_as_the_page_writes_it(server):
    match = await play_row_strike(server)
    for card in ("strike-row", "Row Strike", "row strike", "STRIKE-ROW"):
        assert await found(server, f"card={card}") == [match]
    assert await found(server, "card=Turret") == await found(server, "card=Nothing") == []
    server.sql("UPDATE matches SET reason = 'score-limit'")
    for reason in ("score-limit", "score limit", "Score Limit"):
        assert await found(server, f"reason={reason}") == [match]


@pytest.fixture
async def half_indexed(server):
    """As release 0.1.0 left it after pruning three of four matches. Returns the fourth."""
    for _ in range(2):
        await play_row_strike(server)
    await concede(*await server.pair(), "checkers")
    server.sql("DELETE FROM cards_played")
    server.sql("INSERT INTO policies VALUES ('cards_unindexed_through', '3')")
    return await play_row_strike(server)


async def test_a_search_by_card_counts_the_matches_that_it_cannot_look_into(server, half_indexed):
    page = await server.get("/matches?card=strike-row")
    assert ([match["id"] for match in page["matches"]], page["unsearched"]) == ([half_indexed], 2)
    assert (await server.get("/history/summary?card=strike-row&player=one"))["unsearched"] == 2
    export = await server.http("GET", "/history/export?card=strike-row")
    assert export.headers["Duelhall-Unsearched"] == "2"
    for query in ("", "card=strike-row&game=checkers", "card=strike-row&player=nobody"):
        assert (await server.get(f"/matches?{query}"))["unsearched"] == 0
