"""Scripts, saved games, parameter files, deck files and rosters."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import tomlkit

from duelhall import BotError
from duelhall.deck_files import read_deck
from duelhall_bots.rulebase.bot import from_file
from duelhall_bots.rulebase.check import check
from duelhall_bots.rulebase.parser import GRAMMAR
from duelhall_bots.tunable import bot_from_file, load_tunable
from duelhall_games import FastChance, dump_replay, game_ids, load_game
from duelhall_games.checkers.pdn import NUMBERINGS
from duelhall_games.contract import hash_of_rules
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.replays import display
from duelhall_lab.replays.files import parse_games
from duelhall_lab.replays.pdn import to_pdn
from duelhall_protocol import DuelhallError
from tests.fuzz.mutation import can_be_shown, fuzz, garbled, mutated
from tests.fuzz.scripts import HEAD, any_rule
from tests.support.playing import playthrough, turn_at
from tests.support.rosters import read_roster

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
EACH_GAME = pytest.mark.parametrize("game", [*map(load_game, game_ids())], ids=game_ids())


tunable = cache(load_tunable)


@cache
def turns(game):
    return [turn_at(game, s.position()) for s, _, _ in playthrough(game, 0) if not s.result]


def ask(bot, game, rng):
    for _ in range(2):
        bot.choose(replace(rng.choice(turns(game)), nodes=50, memory={}))


@EACH_GAME
def test_a_script_is_refused_by_line_or_can_be_checked_and_run(game):
    manual = (ROOT / "docs/bot-authors/rule-language.md").read_text()
    examples = [re.sub(r"\(game .*", "", text) for text in re.findall("```lisp([^`]*)", manual)]
    assert examples
    words = [*re.findall(r"(?<=[(\"`])[a-z#:][a-z-]+", manual + GRAMMAR), *game.facts()]
    vocabulary = [word.encode() for word in words]

    def script(rng):
        if rng.random() < 0.6:
            text = "\n".join([HEAD, *(any_rule(game, rng) for _ in range(rng.choice([1, 2, 4])))])
            should_garble = rng.random() < 0.2
        else:
            text, should_garble = re.sub(";.*", "", rng.choice([game.script(), *examples])), True
        content = f"(game {game.id})\n{text}".encode()
        return garbled(content, rng, vocabulary) if should_garble else content

    def use(content, rng):
        _, problems = check(content)
        assert all(can_be_shown(problem.line("file")) for problem in problems), problems
        bot = from_file(Path("file"), content)
        assert all(problem.severity == "warning" for problem in problems)
        if game.id in (bot.games or [game.id]):
            ask(bot, game, rng)

    fuzz(150, script, use, BotError)


def played(game, moves):
    table = LocalMatch(game, game.options(), [None, None], b"seed")
    table.play_opening(moves, FastChance(moves))
    return table.replay(["one", "two"], {0: "a note"})


def show(content, name):
    for saved in parse_games(content, name):
        last = len(saved.replay.moves)
        "\n".join(display.lines(saved, last, boards=True)).encode()
        json.dumps(display.as_json(saved, last))
        if saved.game.id == "checkers":
            (again,) = parse_games(display.as_pdn(saved).encode(), "again.pdn")
            assert again.replay.moves == saved.replay.moves


@EACH_GAME
def test_a_replay_is_refused_or_can_be_shown(game):
    good = json.loads(dump_replay(played(game, 6)))
    rules = good.pop("rules_document")
    start = LocalMatch(game, game.options(), [None, None], b"seed").state.position()

    def file(rng):
        changed = {"rules_document": rules} | good | rng.choice([{}, {"start": start}])
        if (roll := rng.random()) < 0.1:
            return garbled(json.dumps(changed).encode(), rng)
        if roll < 0.3:
            other = mutated(rules, rng)
            changed |= {"rules_document": other, "rules": hash_of_rules(other)}
        else:
            changed = {"rules_document": changed.pop("rules_document")} | mutated(changed, rng)
        return json.dumps(changed).encode()

    fuzz(200, file, lambda content, _: show(content, "game.json"), DuelhallError)


def test_pdn_is_refused_or_can_be_shown_and_written_again():
    checkers = load_game("checkers")
    games = [to_pdn(played(checkers, 30), numbering) for numbering in NUMBERINGS]
    games.append('[FEN "W:W18,K24:B14,K1"]\n[Turn "3"]\n1. 18x9 {a note} (1. 24-20) 1-5 $1 1-0\n')
    files = [*games, "\n".join(games)]

    def file(rng):
        return garbled(rng.choice(files).encode(), rng)

    fuzz(1000, file, lambda content, _: show(content, "games.pdn"), DuelhallError)


@EACH_GAME
def test_a_parameter_file_is_refused_or_makes_a_bot_that_plays(game):
    def file(rng):
        name = rng.choice(["minimax", "mcts", *["scorer"] * 2 * (game.id == "arcomage")])
        declared = tunable(name).declared(game)
        numbers = {
            name: rng.choice([not one.default] if type(one.default) is bool else extremes)
            for name, one in declared.items()
            if rng.random() < 0.3
        }
        text = tomlkit.dumps({"bot": name, "game": game.id, "parameters": numbers}).encode()
        return garbled(text, rng) if rng.random() < 0.6 else text

    def use(content, rng):
        bot = bot_from_file(Path("bot.toml"), content)
        ask(bot, load_game(bot.games[0]), rng)

    extremes = [0, -1, 1, 0.5, 1e-300, 1_000_000, -1_000_000]
    fuzz(150, file, use, BotError)


def test_a_deck_file_is_refused_or_is_stacks_of_names(tmp_path):
    deck = load_game("token-battle").decks.starter()
    files = [json.dumps(deck), "# mine\n" + "\n".join(map(", ".join, deck))]

    def use(content, _):
        (tmp_path / "deck.txt").write_bytes(content)
        assert all(
            type(card) is str for cards in read_deck(tmp_path / "deck.txt") for card in cards
        )

    fuzz(500, lambda rng: garbled(rng.choice(files).encode(), rng), use, DuelhallError)


def test_a_roster_is_refused_or_can_be_stored():
    good = (
        b'First name,Surname,Email,Student ID\nA,One,a@example.org,1\n"B, C",Two,b@example.org,2\n'
    )

    def use(content, _):
        for person in read_roster(content):
            assert b"\0" not in "".join(vars(person).values()).encode()

    fuzz(1000, lambda rng: garbled(good, rng), use, DuelhallError)
