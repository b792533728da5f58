"""The server publishes each game's rules under their hash, with a guide to them."""

import hashlib
import json
import re

import pytest

from duelhall_ops.serve.house import BOTS


async def test_a_rules_document_is_named_by_its_hash(server):
    for game in (await server.get("/games"))["games"]:
        document = await server.get(f"/rules/{game['rules']}")
        canonical = json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert hashlib.sha256(canonical.encode()).hexdigest() == game["rules"]


async def test_each_game_says_how_many_it_seats(server):
    games = {game["id"]: game for game in (await server.get("/games"))["games"]}
    assert games["checkers"]["seats"] == {"least": 2, "most": 2}
    assert games["goofspiel"]["seats"] == {"least": 2, "most": 4}
    assert await server.get("/games/goofspiel") == games["goofspiel"]


async def test_each_game_s_levels_are_numbered_and_played_by_house_bots(server):
    house = {f"house-{bot}" for bot in BOTS}
    for game in (await server.get("/games"))["games"]:
        levels = game["levels"]
        assert levels and [each["level"] for each in levels] == list(range(1, len(levels) + 1))
        assert all(each["bot"] == each["bots"][0] and {*each["bots"]} <= house for each in levels)


@pytest.mark.on_nodes
async def test_a_guide_has_text_for_every_card_and_ending(server):
    for game in (await server.get("/games"))["games"]:
        guide = await server.get(f"/rules/{game['rules']}/guide")
        cards = (await server.get(f"/rules/{game['rules']}")).get("cards", [])
        assert list(guide["cards"]) == [card["id"] for card in cards]
        assert not [c for c in guide["cards"].values() if re.search(r"self|[{;&<>=]", c["text"])]
        assert {"resignation", "timeout", "aborted"} < set(guide["endings"])
        for name, values in game["options"].items():
            assert list(guide["options"].pop(name)) == [json.dumps(v).strip('"') for v in values]
        assert guide["options"] == {}
