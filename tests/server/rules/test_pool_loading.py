"""A pool loads from any file that a spreadsheet saves, and replaces another only when asked."""

import csv
from base64 import b64encode

from duelhall_games import Ratios, load_game
from duelhall_games.cards.pool_files import pool_text, read_pool
from tests.support.workbooks import workbook

BATTLE = load_game("token-battle")
CARDS = pool_text(BATTLE).lstrip("\ufeff").replace("Row Strike", "Coup d\u2019épée")
EDITED = read_pool(BATTLE, CARDS.encode())
POOL = "/pools/token-battle/spring"


async def loaded_rules_hash(server):
    games = (await server.get("/games"))["games"]
    return next(game["pools"]["spring"] for game in games if game["id"] == "token-battle")


async def test_a_pool_reads_the_same_as_a_workbook_or_as_windows_text(server):
    typed = {"yes": True, "no": False} | {str(number): number for number in range(100)}
    rows = [[typed.get(cell, cell) for cell in row] for row in csv.reader(CARDS.splitlines())]
    for content in (workbook([["Notes"]], rows), CARDS.encode("cp1252"), CARDS.encode("utf-16")):
        effect = await server.admin("PUT", POOL, {"file": b64encode(content).decode()})
        assert effect["rules"] == EDITED.rules_hash
    assert EDITED.rules["cards"][0]["name"] == "Coup d\u2019épée"


async def test_a_load_names_the_code_page_and_takes_another(server):
    body = {"file": b64encode(CARDS.replace("épée", "Erő").encode("cp1250")).decode()}
    for code_page, name in [("windows-1252", "Erõ"), ("windows-1250", "Erő")]:
        answer = await server.admin("PUT", POOL, body | {"code_page": code_page, "replace": True})
        assert answer["code_page"] == code_page
        assert name in (await server.http("GET", "/games/token-battle/cards?pool=spring")).text
    assert (await server.admin("PUT", POOL, {"cards": CARDS, "replace": True}))["code_page"] is None


async def test_neither_cards_nor_ratios_are_replaced_unasked(server):
    ids = [card["id"] for card in EDITED.rules["cards"]]
    measured = {"cards": CARDS, "ratios": Ratios.even(EDITED.rules_hash, ids).model_dump()}
    for harmless in ({"cards": CARDS}, measured, measured):
        await server.admin("PUT", POOL, harmless)
    for cards in (CARDS, pool_text(BATTLE)):
        answer = await server.try_admin("PUT", POOL, {"cards": cards})
        assert answer.status_code == 409 and "already has a pool called spring" in answer.text
    assert await loaded_rules_hash(server) == EDITED.rules_hash
    await server.admin("PUT", POOL, {"cards": pool_text(BATTLE), "replace": True})
    assert await loaded_rules_hash(server) == BATTLE.rules_hash
