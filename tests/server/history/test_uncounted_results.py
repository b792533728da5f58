"""A void or aborted match shows as such wherever the history gives its result."""

import csv
import json

from tests.support.scenarios import find_match_ids
from tests.support.wire import concede, start_match

REASON = {"reason": "a test"}


async def test_a_void_or_aborted_match_is_neither_a_win_nor_a_draw(server):
    one, two = await server.pair()
    counted, voided = [await concede(one, two, rated=True) for _ in range(2)]
    ended = (await server.get(f"/matches/{voided}"))["result"]
    await server.admin("POST", f"/matches/{voided}/void", REASON)
    _, (state, _) = await start_match(one, two)
    await server.admin("POST", f"/matches/{state['match']}/abort", REASON)

    lines = (await server.http("GET", "/history/export")).text.splitlines()
    for match in (
        await server.get(f"/matches/{voided}"),
        (await server.get("/matches"))["matches"][1],
        json.loads(lines[1]),
    ):
        assert match["result"] == {"winner": None, "reason": "void", "ranks": [1, 1]}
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
        assert await find_match_ids(server, f"reason=resignation{query}") == [counted]
        assert await find_match_ids(server, f"reason=void{query}") == [voided]
