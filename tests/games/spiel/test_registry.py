"""Finding OpenSpiel's games, with it installed, missing or in another version."""

import json
import subprocess
import sys

import pytest

from duelhall_games import (
    BadRules,
    UnknownGame,
    all_game_ids,
    game_from_rules,
    game_ids,
    load_game,
    spiel,
)
from duelhall_games.registry import RetiredRules, rules_for_reading
from duelhall_games.spiel import library
from duelhall_games.spiel.table import read_table

pyspiel = pytest.importorskip("pyspiel")

RULES = {"game": "spiel-nim", "engine": 1, "open_spiel": pyspiel.__version__}


def test_the_table_accounts_for_every_game_of_the_installed_version():
    table = read_table()
    assert table.version == pyspiel.__version__
    assert set(pyspiel.registered_names()) <= {*table.games, *table.refused}
    assert len(table.games) >= 60


def test_they_are_listed_only_on_request():
    assert not any(each.startswith("spiel-") for each in game_ids())
    assert {"arcomage", "spiel-chess", "spiel-hearts"} <= set(all_game_ids())
    assert not load_game("spiel-chess").is_featured
    assert spiel.sampled_ids() == [each for each in spiel.spiel_ids() if load_game(each).can_sample]


def test_listing_and_describing_them_does_not_import_openspiel():
    code = (
        "import sys, duelhall_games as g;"
        "[g.load_game(each).guide() for each in g.all_game_ids()];"
        "sys.exit('pyspiel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("go_fish", "observation shows more than that seat may know"),
        ("python_iterated_prisoners_dilemma", "no observation for each seat"),
        ("quoridor", "prints to the terminal"),
        ("bridge_uncontested_bidding", "too long"),
        ("efg_game", "from a file"),
        ("blackjack", "one player"),
        ("mfg_garnet", "mean-field"),
        ("kuhn-poker", "did you mean spiel-kuhn_poker"),
        ("go(board_size=999)", "there is no game"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_by_cause(name, cause):
    with pytest.raises(UnknownGame, match=cause):
        load_game(f"spiel-{name}")


def test_rules_of_another_version_can_be_read_but_not_played():
    assert load_game("spiel-nim").rules == rules_for_reading(RULES).rules == RULES
    older = RULES | {"open_spiel": "1.4"}
    assert rules_for_reading(older) == RetiredRules(older, None)
    assert rules_for_reading(older).name == "engine 1 of spiel-nim on OpenSpiel 1.4"
    with pytest.raises(BadRules, match=r"for OpenSpiel 1\.4"):
        game_from_rules(older)


@pytest.mark.parametrize(
    ("version", "advice"), [(None, r"duelhall\[openspiel\]"), ("9.0", "pip install open-spiel==")]
)
def test_without_the_tested_version_nothing_is_offered(monkeypatch, version, advice):
    if version:
        monkeypatch.setattr(library, "_installed_version", lambda: version)
    else:
        monkeypatch.setitem(sys.modules, "pyspiel", None)
    assert all_game_ids() == game_ids()
    assert rules_for_reading(RULES) == RetiredRules(RULES, None)
    with pytest.raises(UnknownGame, match=advice):
        game_from_rules(RULES)


@pytest.mark.slow
def test_the_command_lists_games_options_and_refusals(commands):
    listed = json.loads(commands.run("games", "--all", "--json").stdout)
    assert [game["id"] for game in listed["games"]] == all_game_ids()
    assert {each["id"]: each["cause"] for each in listed["refused"]} == spiel.refusals()
    shown = commands.run("games", "spiel-goofspiel").stdout
    assert "2 to 8" in shown and "imp_info: false (default), true" in shown
