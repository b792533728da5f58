"""The numbers that a pool may give to abilities and kinds."""

import pytest

from duelhall_games import BadPosition, BadRules, FastChance, load_game
from duelhall_games.cards.pool_files import pool_text, read_pool
from tests.support.token_battle import board_after

GAME = load_game("token-battle")


def game_with(card_id, **fields):
    return GAME.with_cards([c | fields if c["id"] == card_id else c for c in GAME.rules["cards"]])


def token(owner, value, kind="plain", **more):
    return {"owner": owner, "value": value, "kind": kind, **more}


def state_with(game, card, board):
    position = {"board": board, "scores": [0, 0], "turn": 0, "to_move": 0, "extra_turns": [0, 0]}
    return game.from_position({**position, "stacks": [[[card]] * 4] * 2}, game.options())


def play_c3(game, card, board):
    state = state_with(game, card, board)
    events = state.apply("1:c3", FastChance(0))
    assert board_after(board, events) == state.position()["board"]
    assert game.broken_invariant(state) is None
    return state.position()


@pytest.mark.parametrize(
    ("card", "number", "values", "text"),
    [
        ("strike-row", 2, {"c3": 3, "d3": 1, "c4": 4}, "lose 2,"),
        ("volley-plus", 2, {"c3": 3, "d3": 1, "c4": 2}, "lose 2 for each"),
        ("push-row", 2, {"c3": 3, "a3": 1, "d3": 3, "c4": 4}, "of value 2 or less"),
        ("vault-column", 3, {"c3": 3, "b3": 1, "d3": 3, "c4": 4}, "of value 3 or less"),
        ("vault-column", 4, {"c3": 3, "b3": 1, "d3": 3, "c2": 4}, "of value 4 or less"),
        ("capture-plus", 2, {"c3": 2, "b3": 1, "d3": 3, "c4": 4}, "of value 2 or less"),
        ("ignite-column", 3, {"c3": 3, "b3": 1, "d3": 3, "c4": 4}, "of value 3 or less"),
        ("spawn-column", 3, {"c3": 2, "b3": 1, "d3": 3, "c4": 4, "c2": 3}, "plain 3"),
        ("intrigue-plus", 2, {"c3": 5, "b3": 1, "d3": 3, "c4": 4, "c2": 2}, "traitor 2"),
        ("drain-plus", 5, {"c3": 8, "b3": 1, "d3": 3}, "Takes 5"),
        ("purge-plus", 0, {"c3": 4, "b3": 1, "d3": 3, "c4": 4}, "gain 0"),
    ],
)
def test_an_ability_follows_its_number_and_its_text_says_so(card, number, values, text):
    game = game_with(card, ability_number=number)
    after = play_c3(game, card, {"b3": token(1, 1), "d3": token(1, 3), "c4": token(0, 4)})
    assert {cell: each["value"] for cell, each in after["board"].items()} == values
    assert text in game.guide()["cards"][card]["text"]


def test_rush_needs_its_number_of_tokens_and_stall_gives_its_number_of_turns():
    board = {"b3": token(1, 1), "d3": token(1, 3)}
    assert play_c3(game_with("rush-plus", ability_number=2), "rush-plus", board)["to_move"] == 0
    assert play_c3(game_with("rush-plus", ability_number=3), "rush-plus", board)["to_move"] == 1
    stalled = play_c3(game_with("colossus", ability_number=2), "colossus", board)
    assert stalled["extra_turns"] == [0, 2]


def test_a_turret_and_a_repeller_leave_values_above_their_number_alone():
    game = game_with("turret", kind_number=2)
    board = play_c3(game, "turret", {"f3": token(1, 2), "c5": token(1, 3), "c6": token(1, 1)})[
        "board"
    ]
    assert [board[cell]["value"] for cell in ("f3", "c5", "c6")] == [1, 3, 1]
    assert "an enemy of value 2 or less" in game.guide()["cards"]["turret"]["text"]
    assert "an enemy of value 2 or less" in game.guide()["kinds"]["turret"]["by_number"]["2"]
    game = game_with("repeller", kind_number=2)
    board = play_c3(game, "repeller", {"b3": token(1, 2), "d3": token(1, 3)})["board"]
    assert board.keys() == {"a3", "c3", "d3"}


def test_a_token_keeps_its_number_until_it_loses_its_kind():
    turret = token(1, 2, "turret", kind_number=1)
    assert play_c3(GAME, "push-row", {"d3": turret})["board"]["e3"] == turret
    assert play_c3(GAME, "strike-row", {"d3": turret})["board"]["d3"] == turret | {"value": 1}
    assert play_c3(GAME, "capture-plus", {"d3": turret})["board"]["d3"] == turret | {"owner": 0}
    assert play_c3(GAME, "purge-plus", {"d3": turret})["board"]["d3"] == token(1, 3)
    near, far = (
        state_with(GAME, "boulder", {"a1": each, "a4": token(0, 3)})
        for each in (turret, token(1, 2, "turret"))
    )
    assert "o2 tur<=1" in GAME.diagram(near.position())
    assert near.copy().key() == near.key() != far.key()
    assert GAME.evaluator().value(near, 1) < GAME.evaluator().value(far, 1)


def test_a_pool_file_has_a_column_of_numbers_only_if_a_card_gives_one():
    assert "number" not in pool_text(GAME)
    game = game_with("turret", kind_number=2)
    header, first, *_ = (text := pool_text(game)).splitlines()
    assert header.endswith("opener,kind_number") and first.endswith("yes,")
    edited = text.replace("kind_number", "Kind Number").encode()
    assert read_pool(GAME, edited).rules_hash == game.rules_hash
    assert read_pool(GAME, edited.replace(b",\r\n", b"\r\n")).rules_hash == game.rules_hash


def test_a_number_that_means_nothing_is_refused():
    with pytest.raises(BadRules, match="boulder, column ability_number: 'none' takes no number"):
        game_with("boulder", ability_number=2)
    with pytest.raises(BadRules, match="'turret' takes a number from 1 to 99"):
        game_with("turret", kind_number=0)
    with pytest.raises(BadPosition, match=r"a1\.kind_number: 'plain' takes no number"):
        state_with(GAME, "boulder", {"a1": token(0, 1, kind_number=1)})
