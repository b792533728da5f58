"""The `rules` command, which answers one JSON line with another."""

import json

import pytest

from duelhall_games import load_game
from tests.support.playing import arcomage_position, vectors


def ask(commands, game, *lines):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    done = commands.run("rules", game, stdin=text)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("game", ["arcomage", "token-battle"])
def test_every_example_through_the_filter(commands, game):
    examples = vectors(f"{game.replace('-', '_')}_examples")
    lines = [{**e, "options": {"tavern": e["tavern"]} if "tavern" in e else {}} for e in examples]
    for example, answer in zip(examples, ask(commands, game, *lines), strict=True):
        assert (answer["position"], answer["result"]) == (example["after"], example["result"])
        assert bool(answer["legal"]) == (answer["result"] is None)


def test_checkers_takes_a_bare_fen_and_its_option(commands):
    line = {"position": {"fen": "W:W22:B18,11"}}
    lines = [line, {**line, "options": {"forced_capture": False}}, {**line, "move": "22x15x8"}]
    forced, free, won, bad = ask(commands, "checkers", *lines, {"position": {"fen": "W:W33:B1"}})
    assert (forced["legal"], free["legal"]) == (["22x15x8"], ["22x15x8", "22-17"])
    assert won == {
        "position": {"fen": "B:W8:B", "turn": 1, "quiet_moves": 0},
        "movers": [],
        "legal": [],
        "ranks": [2, 1],
        "result": {"winner": 1, "reason": "no-pieces"},
    }
    assert "no square 33" in bad["error"]


def test_tic_tac_toe_through_the_filter(commands):
    position = {"cells": {"a1": "x", "b2": "x"}, "to_move": 0}
    (answer,) = ask(commands, "tic-tac-toe", {"position": position, "move": "c3"})
    assert answer["result"] == {"winner": 0, "reason": "line"}


def test_each_bad_line_gets_its_own_error_and_the_next_is_answered(commands):
    position = arcomage_position(["orc"])
    bad = {
        "not JSON": "{",
        "limit on nesting": "[" * 100_000,
        "1048576 bytes": "1" * 3_000_000,
        "line must be an object": "[]",
        "line.position": {"move": "play:orc"},
        "position.players": {"position": {**position, "players": []}},
        "not a legal move": {"position": position, "move": "play:dragon"},
        "tavern cannot be": {"position": position, "options": {"tavern": "inn"}},
    }
    good = "\ufeff" + json.dumps({"position": position}) + "\r"
    *errors, answer = ask(commands, "arcomage", *bad.values(), good)
    for cause, error in zip(bad, errors, strict=True):
        assert list(error) == ["error"] and cause in error["error"]
    legal = ["play:orc", "discard:orc"]
    assert answer == {"position": position, "movers": [0], "legal": legal, "result": None}


def test_the_seed_decides_a_reshuffle(commands):
    position = arcomage_position(["orc"])
    position["deck"], position["discards"] = [], position["deck"]
    lines = [{"position": position, "move": "play:orc", "seed": seed} for seed in (1, 1, 2, "x")]
    first, again, *others = ask(commands, "arcomage", *lines)
    assert first == again and first not in others


def test_a_match_s_own_rules_come_from_the_flag_or_the_environment(commands, tmp_path):
    shipped = load_game("arcomage")
    game = shipped.with_cards([card | {"cost": 99} for card in shipped.rules["cards"]])
    (tmp_path / "match.json").write_text(json.dumps(game.rules))
    view = game.view(arcomage_position(["orc"]), 0, game.options())
    line = json.dumps({"rules": game.rules_hash, "view": view})
    by_flag = commands.run("rules", "arcomage", "--rules", "match.json", stdin=line)
    by_variable = commands.run("rules", stdin=line, env={"DUELHALL_RULES": "match.json"})
    assert by_flag.stdout == by_variable.stdout
    assert json.loads(by_flag.stdout)["legal"] == ["discard:orc"]


async def test_it_needs_a_game_or_that_game_s_rules(commands, tmp_path):
    (tmp_path / "match.json").write_text(json.dumps(load_game("checkers").rules))
    neither = commands.run("rules", stdin="")
    assert neither.returncode == 2 and "name a game" in neither.stderr
    refusal = await commands.fails("rules", "arcomage", "--rules", "match.json")
    assert "the rules of checkers, not of arcomage" in refusal
