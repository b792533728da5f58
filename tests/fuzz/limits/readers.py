"""Input of any size for each reader. As a program it tries them all, under a cap."""

import asyncio
import base64
import json
from pathlib import Path

import httpx
import psutil

from duelhall.deck_files import read_deck
from duelhall.loader import load_bot, snapshot_source
from duelhall.position_files import read_position
from duelhall_games import GameError, dump_replay, game_from_rules, load_game, load_replay
from duelhall_games.cards.pool_files import pool_text, read_pool
from duelhall_games.checkers.pdn.splitter import split_games
from duelhall_games.contract import hash_of_rules
from duelhall_games.rules_query import answer, game_from_file
from duelhall_lab.analysis.game_files import open_new_game
from duelhall_lab.analysis.server import create_app
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.replays.files import parse_games, read_games
from duelhall_protocol import DuelhallError
from tests.fuzz.limits.table import cap, check, sizes_to_try
from tests.support.rosters import read_roster
from tests.support.workbooks import inflated, with_last_row, workbook

MIB = 2**20
HUGE = 8 * 2**30

ARCOMAGE, TOKEN_BATTLE = load_game("arcomage"), load_game("token-battle")
TABLES = {g: LocalMatch(g, g.options(), [None, None], b"") for g in (ARCOMAGE, TOKEN_BATTLE)}
REPLAY = json.loads(dump_replay(TABLES[ARCOMAGE].replay(["one", "two"], {})))
RULE = "(game checkers) (defrule {} => (play))"
ACCENTS = "\u0301\u0316" * 65_000
PARAMETERS = 'bot = "minimax"\ngame = "checkers"\n'
NEEDS = ["match", "game", "players", "options", "rules", "seat", "turn", "to_move", "view", "legal"]
POSITION = {
    "format": 1,
    "seed": 0,
    "budget": 1,
    "state": dict.fromkeys(NEEDS),
    "rules_document": {},
}


def file(name, text, size=0):
    """Write a file, padded to `size` with blank lines, or past 100 MiB with a sparse hole."""
    with Path(name).open("wb") as opened:
        opened.write(text.encode().ljust(size if size < 100 * MIB else 0, b"\n"))
        opened.truncate(size or None)
    return Path(name)


def deep(holder, levels):
    """Return `holder` as JSON, with its `"deep"` replaced by lists to make so many levels."""
    return json.dumps(holder).replace('"deep"', "[" * (levels - 1) + "0" + "]" * (levels - 1))


def line(game, text):
    if error := answer(load_game(game), text.encode()).get("error"):
        raise GameError(error)


def position(game, **changes):
    line(game.id, json.dumps({"position": TABLES[game].state.position() | changes}))


def rules(cards=(), **changes):
    """Load Arcomage's rules with the shipped cards changed, or with more of them."""
    shipped = ARCOMAGE.rules["cards"]
    edited = [shipped[0] | {"id": f"card-{n}"} | card for n, card in enumerate(cards)]
    game_from_rules(ARCOMAGE.rules | {"cards": edited + shipped[len(edited) :]} | changes)


def script(text):
    load_bot(str(file("bot.rules", text)))


def script_of_terms(terms):
    uses, ones = divmod(terms - 103, 101)
    total = f"(+ {'a ' * uses}{'1 ' * ones})"
    script(f"(deffact a (+ {'1 ' * 99}))" + RULE.format(f"({total} > 0)"))


def script_of_levels(levels):
    chain = "".join(f"(deffact a{n + 1} a{n})" for n in range(levels - 2))
    script(f"(deffact a0 (true)) {chain}" + RULE.format(f"(a{levels - 2})"))


def ask_the_page(question, body, size=0):
    checkers = load_game("checkers")
    transport = httpx.ASGITransport(create_app(checkers, open_new_game(checkers)))
    asking = httpx.AsyncClient(transport=transport, trust_env=False).post(
        f"http://localhost/api/{question}",
        content=json.dumps(body).ljust(size),
        headers={"Content-Type": "application/json"},
    )
    # No game of checkers is as long as the page allows.
    if (answered := asyncio.run(asking)).is_error and "not a legal move" not in answered.text:
        raise DuelhallError(answered.json()["message"])


def open_games(games):
    content = base64.b64encode(b'[A ""]\n\n' * games).decode()
    ask_the_page("read-game", {"name": "games.pdn", "content": content})


def scan(pdn):
    for sheet in split_games(pdn):
        if sheet.fault:
            raise sheet.fault


ONE_ID = [["id"], [1]]

# For each: input of size n, and a size far past the limit.
ATTEMPTS = {
    "A line for `duelhall rules`": (
        lambda n: line("checkers", '{"position": {"fen": "B:W5:B1"}}'.ljust(n)),
        50 * MIB,
    ),
    "A rules document for `duelhall rules`": (
        lambda n: game_from_file(file("rules.json", json.dumps(ARCOMAGE.rules), n)),
        HUGE,
    ),
    "Nesting in a line or a replay": (
        lambda n: load_replay(deep(REPLAY | {"other": "deep"}, n)),
        4_000_000,
    ),
    "A number in a position": (lambda n: position(ARCOMAGE, turn=n), 10**4000),
    "Cards in an Arcomage position": (
        lambda n: position(ARCOMAGE, deck=["orc"] * (n - 12)),
        100_000,
    ),
    "Cards of a Token Battle player": (
        lambda n: position(TOKEN_BATTLE, stacks=[[["repeller"] * n, [], [], []], [[]] * 4]),
        80_000,
    ),
    "A FEN": (
        lambda n: line("checkers", json.dumps({"position": {"fen": "B:W5:B1".ljust(n)}})),
        1_000_000,
    ),
    "A pool file": (
        lambda n: read_pool(ARCOMAGE, pool_text(ARCOMAGE).encode().ljust(n, b"\n")),
        50 * MIB,
    ),
    "Cards in a pool": (lambda n: rules([{}] * n), 50_000),
    "A card's id": (lambda n: rules([{"id": "x" * n}]), 8 * MIB),
    "A card's name": (lambda n: rules([{"name": "x" * n}]), 8 * MIB),
    "Copies of a card": (lambda n: rules([{"copies": n}]), 10**12),
    "Cards, counting copies": (
        lambda n: rules([{"copies": n // 250 + (card < n % 250)} for card in range(250)]),
        25_000,
    ),
    "An effect": (lambda n: rules([{"effect": "again".ljust(n)}]), 8 * MIB),
    "Taverns": (lambda n: rules(taverns=ARCOMAGE.rules["taverns"][:1] * n), 30_000),
    "A bot's file": (lambda n: snapshot_source(str(file("bot.py", "", n))), HUGE),
    "A rule script": (lambda n: script(RULE.format("").ljust(n)), 16 * MIB),
    "Nesting in a script": (
        lambda n: script(RULE.format("(not " * (n - 2) + "(true)" + ")" * (n - 2))),
        10_000,
    ),
    "Terms in a script": (script_of_terms, 3_000_000),
    "Nesting of terms": (script_of_levels, 2000),
    "A parameter file": (lambda n: load_bot(str(file("bot.toml", PARAMETERS, n))), 16 * MIB),
    "A line of a parameter file": (
        lambda n: load_bot(str(file("bot.toml", PARAMETERS + "#" * n))),
        60_000,
    ),
    "A deck file": (lambda n: read_deck(file("deck.txt", "orc", n)), HUGE),
    "A saved position": (lambda n: read_position(file("p.json", json.dumps(POSITION), n)), HUGE),
    "Nesting in a saved position": (
        lambda n: read_position(file("p.json", deep(POSITION | {"other": "deep"}, n))),
        4_000_000,
    ),
    "A replay or PDN file": (lambda n: read_games(file("game.json", json.dumps(REPLAY), n)), HUGE),
    "Moves in a replay": (
        lambda n: load_replay(json.dumps(REPLAY | {"moves": [{"move": ""}] * n})),
        200_000,
    ),
    "A replay's move": (
        lambda n: load_replay(json.dumps(REPLAY | {"moves": [{"move": "x" * n}]})),
        8 * MIB,
    ),
    "Games in a PDN file": (lambda n: sum(1 for _ in split_games('[A ""]\n\n' * n)), 1_000_000),
    "Moves in a PDN game": (lambda n: scan("1-5\n" * n), 2_000_000),
    "A line of PDN": (lambda n: scan('[Event "'.ljust(n - 2, "x") + '"]'), 8 * MIB),
    "Nesting of PDN variations": (
        lambda n: scan("9-13" + "(\n" * n + ")\n" * n),
        2_000_000,
    ),
    "A question from the analysis page": (lambda n: ask_the_page("welcome", {}, n), 50 * MIB),
    "Games on the analysis page": (open_games, 1000),
    "Moves on the analysis page": (
        lambda n: ask_the_page(
            "position", {"record": {"options": {}, "seed": "", "moves": [""] * n}}
        ),
        1_000_000,
    ),
    "People in a roster": (
        lambda n: read_roster("\n".join(["id", *map(str, range(n))]).encode()),
        150_000,
    ),
    "A roster's cell": (lambda n: read_roster(b"name\n" + b"x" * n), 130_000),
    "Columns in a roster": (lambda n: read_roster(b"id" + b",x" * (n - 1) + b"\n1"), 500_000),
    "A workbook, unpacked": (lambda n: read_roster(inflated(workbook(ONE_ID), n)), 200 * MIB),
    "Sheets in a workbook": (lambda n: read_roster(workbook(ONE_ID, *[[]] * (n - 1))), 500),
    "Cells in a sheet": (lambda n: read_roster(with_last_row(workbook(ONE_ID), n)), 10**12),
}


def with_bad_cards(count):
    document = ARCOMAGE.rules | {"cards": [{}] * count}
    return json.dumps(REPLAY | {"rules_document": document, "rules": hash_of_rules(document)})


# Within every limit of size, and each built to cost far more than its size.
COSTLY = {
    "a dotted key": lambda: load_bot(str(file("bot.toml", "a." * 32_000 + "a = 1"))),
    "dotted keys": lambda: load_bot(
        str(file("bot.toml", "".join(f"{n}{'.a' * 495}=1\n" for n in range(65))))
    ),
    "lists in lists": lambda: load_bot(str(file("bot.toml", "a = " + "[\n" * 30_000))),
    "one long move": lambda: parse_games(b"1-" * 4_000_000 + b"1", "games.pdn"),
    "comments that are never closed": lambda: parse_games(b"{\n" * 500_000, "games.pdn"),
    "accents": lambda: read_roster(
        "\n".join(["id,notes", *(f"{n},{ACCENTS}" for n in (1, 2, 3, "1.2E+15"))]).encode()
    ),
    "bad cards in a position": lambda: position(ARCOMAGE, deck=[0] * 340_000),
    "bad tokens": lambda: position(TOKEN_BATTLE, board={n: {} for n in range(80_000)}),
    "bad cards in a deck": lambda: load_replay(
        json.dumps(REPLAY | {"players": [{"name": "", "deck": [[0] * 2_500_000]}]})
    ),
    "bad cards in the rules": lambda: parse_games(with_bad_cards(300_000).encode(), "game.json"),
}


def refusal_of(attempt, *size):
    cap(psutil.Process())
    try:
        attempt(*size)
    except (GameError, DuelhallError) as refusal:
        return str(refusal)
    return None


if __name__ == "__main__":
    for name, (attempt, far) in ATTEMPTS.items():
        print(name, flush=True)
        for size in sizes_to_try(name, far):
            check(name, size, refusal_of(attempt, size))
    for name, attempt in COSTLY.items():
        print(name, flush=True)
        assert refusal_of(attempt), name
