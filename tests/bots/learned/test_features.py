"""What the card games tell a network about a state."""

from array import array
from collections import Counter

import pytest

from duelhall_bots.learned.inputs import features_of
from duelhall_games import SparseVector, Unsupported, load_game
from duelhall_games.features import between_knots
from tests.support.playing import arcomage_position, playthrough

ARCOMAGE, TOKEN_BATTLE = load_game("arcomage"), load_game("token-battle")
TRAITS = {game: game.features().traits() for game in (ARCOMAGE, TOKEN_BATTLE)}


def traits_of(game, position):
    """Return the sum of the traits of all the inputs that a position has."""
    inputs, total = SparseVector(256), Counter()
    game.features().write(game.from_position(position, game.options()), inputs)
    indexes, amounts = map(array, "if", inputs.to_bytes())
    for index, amount in zip(indexes, amounts, strict=True):
        total.update({name: amount * each for name, each in TRAITS[game][index].items() if each})
    return total


def board_position(tokens, own, rival="boulder"):
    board = {
        cell: {"owner": owner, "value": value, "kind": kind}
        for cell, (owner, value, kind) in tokens.items()
    }
    stacks = [[[card], [], [], []] for card in (own, rival)]
    totals = {"scores": [0, 0], "extra_turns": [0, 0], "turn": 4, "to_move": 0}
    return {"board": board, "stacks": stacks, **totals}


def test_a_number_is_shared_between_the_two_nearest_knots():
    assert between_knots("x", 5, (0, 4, 8)) == {"x 4": 0.75, "x 8": 0.25, "x": 0.5}
    assert between_knots("x", -9, (0, 4, 8)) == {"x 0": 1, "x 4": 0, "x": -2}
    assert between_knots("x", 99, (0, 4, 8)) == {"x 4": 0, "x 8": 1, "x": 2}


def test_arcomage_says_how_near_the_best_card_comes_to_a_win():
    position = arcomage_position(["gemstone-flaw", "dragon"], enemy={"tower": 5})
    traits = traits_of(ARCOMAGE, position)
    assert traits["rival tower 5"] == traits["mover enemy after best card 2"] == 1
    assert traits["mover holds gemstone-flaw, ready"] > traits["mover holds dragon, ready"]


@pytest.mark.parametrize("game", TRAITS, ids=lambda game: game.id)
def test_the_seats_may_be_swapped(game):
    for state, *_ in list(playthrough(game, 3))[:-1:9]:
        position = state.position()
        swapped = position | {"to_move": 1 - position["to_move"]}
        for name in position.keys() & {"players", "scores", "extra_turns", "stacks"}:
            swapped[name] = position[name][::-1]
        if "board" in position:
            swapped["board"] = {
                cell: token | {"owner": 1 - token["owner"]}
                for cell, token in position["board"].items()
            }
        assert traits_of(game, swapped) == traits_of(game, position)


@pytest.mark.parametrize(
    ("card", "side", "gain"),
    [
        ("strike-row", "mover", "strike gain 2"),  # From c3, both enemies.
        ("strike-plus", "mover", "strike gain 1"),  # From c3 it would hit its own token too.
        ("capture-plus", "mover", "capture gain 7"),
        ("capture-plus", "rival", "capture gain 2"),
        ("spawn-row", "rival", "spawn gain 2"),
    ],
)
def test_token_battle_finds_the_most_that_a_top_card_can_gain(card, side, gain):
    tokens = {"b3": (1, 3, "plain"), "d3": (1, 4, "plain"), "c4": (0, 2, "plain")}
    cards = (card, "boulder") if side == "mover" else ("boulder", card)
    traits = traits_of(TOKEN_BATTLE, board_position(tokens, *cards))
    name, number = f"{side} {gain}".rsplit(" ", 1)
    expected = between_knots(name, int(number), (-3, 0, 2, 4, 7, 12))
    assert {each: 2 * traits[each] for each in expected} == expected


def test_a_turret_s_line_ends_at_a_friend():
    tokens = {"a1": (0, 1, "turret"), "a3": (1, 2, "plain"), "a4": (1, 3, "plain")}
    tokens |= {"a5": (0, 1, "plain"), "a6": (1, 1, "plain")}
    traits = traits_of(TOKEN_BATTLE, board_position(tokens, "boulder"))
    assert traits["mover line with targets of 5"] == traits["mover line of 1 empty"] == 0.25
    assert traits["mover line with targets of 0"] == 0.75


def test_too_many_inputs_are_refused():
    inputs = SparseVector(1)
    inputs.add(0, 1)
    with pytest.raises(IndexError, match="most_active"):
        inputs.add(0, 1)


def test_a_game_without_an_encoding_is_refused(monkeypatch):
    game = load_game("tic-tac-toe")
    monkeypatch.setattr(type(game), "encoding", lambda *_: None)
    with pytest.raises(Unsupported, match="no `encoding`"):
        features_of(game, {})
