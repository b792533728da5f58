import copy
from collections import Counter

import pytest

from duelhall_games import (
    BadPosition,
    BadRules,
    FastChance,
    IllegalDeck,
    game_from_rules,
    load_game,
)
from tests.support.playing import deal, playthrough, vectors
from tests.support.token_battle import board_after

GAME = load_game("token-battle")
HIDDEN = GAME.options()
EXAMPLES = vectors("token_battle_examples")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_example(example):
    state = GAME.from_position(example["position"], HIDDEN)
    events = state.apply(example["move"], FastChance(0))
    assert state.position() == example["after"]
    assert (state.result and state.result._asdict()) == example["result"]
    assert board_after(example["position"]["board"], events) == example["after"]["board"]


def test_events_alone_keep_a_board_and_scores_right():
    for seed in range(30):
        (start, *_), *rest = playthrough(GAME, seed)
        board = start.position()["board"]
        for state, events, _ in rest:
            board, position = board_after(board, events), state.position()
            assert board == position["board"]
            assert [e["score"] for e in events if e["type"] == "score"] == position["scores"]


def test_the_pool_has_67_cards_and_the_starter_deck_is_legal():
    assert len(GAME.rules["cards"]) == 67
    assert GAME.decks.problems(GAME.decks.starter()) == []


def test_the_second_player_starts_with_a_2_on_any_centre_cell():
    boards = [deal(GAME, FastChance(seed)).position()["board"] for seed in range(200)]
    cells = Counter(cell for board in boards for cell in board)
    assert set(cells) == {"c3", "c4", "d3", "d4"} and min(cells.values()) > 30
    assert all([*b.values()] == [{"owner": 1, "value": 2, "kind": "plain"}] for b in boards)


def test_the_sandbox_has_one_player_who_takes_every_turn():
    state = GAME.new_state(HIDDEN, [GAME.decks.starter()], FastChance(0))
    assert (state.position()["board"], state.position()["scores"]) == ({}, [0])
    while not state.result:
        assert state.to_move == 0
        state.apply(state.legal()[0], FastChance(0))
    assert state.result.winner == 0


@pytest.mark.parametrize(
    ("break_deck", "problem"),
    [
        (lambda deck: deck.pop(), "4 stacks, not 3"),
        (lambda deck: deck[1].__delitem__(slice(1, None)), "stack 2 needs 2 to 5 cards, not 1"),
        (lambda deck: deck[0].extend(["turret", "shell", "beacon"]), "stack 1 .* not 6"),
        (lambda deck: deck[3].append("spawn-row"), "spawn-row is in the deck 2 times"),
        (lambda deck: deck[3].append("dragon"), "there is no card 'dragon'"),
    ],
)
def test_an_illegal_deck_says_why_and_cannot_be_played(break_deck, problem):
    deck = GAME.decks.starter()
    break_deck(deck)
    assert len(GAME.decks.problems(deck)) == 1
    with pytest.raises(IllegalDeck, match=problem):
        GAME.new_state(HIDDEN, [GAME.decks.starter(), deck], FastChance(0))


def test_random_decks_are_legal_open_with_openers_and_have_every_size():
    decks = [GAME.decks.random(FastChance(seed)) for seed in range(300)]
    openers = {card["id"] for card in GAME.rules["cards"] if card["opener"]}
    assert not any(GAME.decks.problems(deck) for deck in decks)
    assert {card for deck in decks for card in deck[0]} == openers
    sizes = Counter(len(stack) for deck in decks for stack in deck)
    assert set(sizes) == {2, 3, 4, 5} and min(sizes.values()) > 250


def test_hidden_stacks_hide_the_other_deck_and_open_stacks_nothing():
    position = deal(GAME, FastChance(0)).position()
    assert GAME.view(position, 1, HIDDEN) == {**position, "stacks": [None, position["stacks"][1]]}
    assert GAME.view(position, None, HIDDEN)["stacks"] == [None, None]
    assert GAME.view(position, None, {"stacks": "open"}) == position


def test_a_sample_puts_the_cards_that_were_seen_where_they_are():
    known = 0
    for state, _, seen in playthrough(GAME, 3):
        position = state.position()
        sample = GAME.sample(GAME.view(position, 0, HIDDEN), seen, HIDDEN, FastChance(1))
        deck = sample.position()["stacks"][1]
        assert GAME.decks.problems(deck) == []
        for played, true, sampled in zip(
            seen["played"][1] if seen else [], position["stacks"][1], deck, strict=False
        ):
            if len(played) > len(true):
                known += 1
                assert sampled == true
            elif played:
                assert sampled[-len(played) :] == true[-len(played) :]
    assert known


TOKEN = {"owner": 0, "value": 1, "kind": "plain"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"board": {"g1": TOKEN}}, "'g1' is not a cell"),
        ({"board": {"a1": {**TOKEN, "kind": "king"}}}, "a1.kind"),
        ({"board": {"a1": {**TOKEN, "value": 0}}}, "a1.value"),
        ({"board": {"a1": {**TOKEN, "value": 1_000_001}}}, "1000000"),
        ({"scores": [0]}, "one entry a player"),
        ({"stacks": [[["turret"] * 68, [], [], []]] * 2}, "the game has 67"),
        ({"stacks": [[["orc"], [], [], []]] * 2}, "no card 'orc'"),
    ],
)
def test_a_malformed_position_is_refused_by_cause(change, cause):
    with pytest.raises(BadPosition, match=cause):
        GAME.from_position({**EXAMPLES[0]["position"], **change}, HIDDEN)


def test_the_largest_numbers_do_not_overflow():
    giant = {"owner": 1, "value": 1_000_000, "kind": "beacon"}
    board = {f"{file}{rank}": giant for file in "abcdef" for rank in range(1, 7)}
    del board["c3"]
    stacks = [[["capture-plus"], [], [], []]] * 2
    state = GAME.from_position(
        {**EXAMPLES[0]["position"], "board": board, "stacks": stacks}, HIDDEN
    )
    assert state.legal() == ["1:c3"]
    state.apply("1:c3", FastChance(0))
    assert state.position()["board"]["c3"]["value"] == 4_000_001
    assert [score // 1_000_000 for score in state.position()["scores"]] == [4, 35]


def test_cards_are_data():
    rules = copy.deepcopy(GAME.rules)
    next(card for card in rules["cards"] if card["id"] == "boulder")["value"] = 40
    edited = game_from_rules(rules)
    state = edited.from_position(EXAMPLES[0]["position"], HIDDEN)
    assert state.apply("1:a1", FastChance(0))[0]["token"]["value"] == 40
    assert edited.rules_hash != GAME.rules_hash
    rules["cards"][3]["area"] = "square"
    with pytest.raises(BadRules, match=r"cards\.3\.area"):
        game_from_rules(rules)
