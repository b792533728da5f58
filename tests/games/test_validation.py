"""A position or a file of the wrong shape is refused in words that a page can show."""

import pytest

from duelhall_games import BadPosition, BadRules, Ratios, load_game


@pytest.mark.parametrize(
    ("game", "position", "sentence"),
    [
        ("checkers", [], "position must be an object with named fields"),
        ("checkers", {}, "position.fen is missing"),
        ("tic-tac-toe", {"cells": {"z9": "x"}}, "position.cells.z9 is not known here; use 'a1'"),
    ],
)
def test_a_malformed_position_is_refused_in_a_sentence(game, position, sentence):
    game = load_game(game)
    with pytest.raises(BadPosition, match=f"^{sentence}"):
        game.from_position(position, game.options({}))


def test_a_malformed_card_is_refused_in_a_sentence():
    game = load_game("token-battle")
    with pytest.raises(BadRules, match=r"^rules\.cards\.0\.kind must be one of plain, traitor"):
        game.with_cards([card | {"kind": "king"} for card in game.rules["cards"]])


def test_malformed_ratios_are_refused_in_a_sentence():
    with pytest.raises(BadRules, match=r"^ratios\.rules is missing$"):
        Ratios.read(b"{}")
