"""`lab prices`: the fitted prices, and the claims about cards."""

import json
from importlib.resources import files

import pytest

from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import game_from_rules, load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_lab.arcomage.claims import judge_claims, measure_gains
from duelhall_lab.arcomage.prices import (
    bargains,
    fit_prices,
    payback,
    paybacks,
    undetermined_effects,
)

ARCOMAGE = load_game("arcomage")
SHIPPED = files("duelhall_bots.arcomage.scorer").joinpath("scorer.toml").read_text("utf-8")


def pool_of(*cards):
    row = {"name": "", "resource": "gems", "copies": 6, "flags": []}
    rows = [{**row, "id": name, "cost": cost, "effect": effect} for name, cost, effect in cards]
    return game_from_rules({**ARCOMAGE.rules, "cards": rows}).pool


def test_the_worked_payback():
    assert round(payback(662.5, 0.23)) == 2880


def test_least_squares_finds_the_prices_behind_the_costs():
    pool = pool_of(
        ("high", 6, "self.tower +3"),
        ("both", 7, "self.tower +1; enemy damage 5"),
        ("mine", 18, "self.quarry +2; self.tower +2"),
    )
    prices = fit_prices(pool)
    found = {effect: price for effect, price in prices.items() if abs(price) > 1e-9}
    assert found == pytest.approx({"tower": 2, "direct-damage": 1, "generators": 7})
    assert paybacks(pool, prices) == pytest.approx({"mine": 7})
    assert set(undetermined_effects(pool)) == prices.keys() - found and not undetermined_effects(
        ARCOMAGE.pool
    )
    usual = dict.fromkeys(prices, 5)
    assert fit_prices(pool, usual) == pytest.approx(usual | found)


def test_bargains_run_from_undervalued_to_overvalued():
    pool = pool_of(("dear", 6, "self.wall +4"), ("cheap", 2, "self.wall +4"))
    found = bargains(pool, fit_prices(pool))
    assert list(found) == ["cheap", "dear"] and list(found.values()) == pytest.approx([2, -2])


def test_the_shipped_prices_are_the_fitted_ones():
    shipped = ParameterFile.read(SHIPPED.encode(), "scorer.toml").parameters
    for effect, price in fit_prices(ARCOMAGE.pool).items():
        assert shipped[f"price-{effect}"] == round(price, 3)


@pytest.mark.slow
def test_the_command_agrees_with_the_shipped_file_and_follows_an_edited_pool(commands, tmp_path):
    report = commands.run("lab", "prices", "--games", 400, "--jobs", 1).stdout
    assert all(words in report for words in ("undervalued", "pay back", "direct over wall damage"))
    files = [(tmp_path / "prices/scorer.toml").read_bytes(), SHIPPED.encode()]
    again, shipped = (ParameterFile.read(content, "").parameters for content in files)
    assert again == pytest.approx(shipped, abs=0.06)
    (tmp_path / "mine.csv").write_text(pool_text(ARCOMAGE).replace("Ruby,gems,3", "Ruby,gems,40"))
    found = json.loads(
        commands.run(
            "lab", "prices", "--games", 10, "--jobs", 1, "--cards", "mine.csv", "--json"
        ).stdout
    )
    assert list(found["bargains"])[-1] == "ruby"
    assert (
        commands.run(
            "duel", "arcomage", "prices/scorer.toml", "random", "--games", 2, "--jobs", 1
        ).returncode
        == 0
    )


def test_a_claim_is_settled_by_what_the_cards_do():
    def playing_gains(effect):
        card = {**ARCOMAGE.rules["cards"][0], "effect": effect, "copies": 30}
        game = game_from_rules({**ARCOMAGE.rules, "cards": [card, {**ruby, "copies": 9}]})
        return judge_claims(measure_gains(game, range(40)))["playing over discarding"].gain

    ruby = next(card for card in ARCOMAGE.rules["cards"] if card["id"] == "ruby")
    assert playing_gains("self.tower +9") > 0 > playing_gains("self.tower -19")
