import copy
import csv
from importlib.resources import files

import pytest

from duelhall_games import BadPosition, BadRules, FastChance, game_from_rules, load_game
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.constants import GENERATORS, RESOURCES, STATS
from duelhall_games.arcomage.pool import stat_values
from tests.support.playing import arcomage_position, deal, playthrough, vectors

GAME = load_game("arcomage")
CAPITAL = GAME.options()


@pytest.mark.parametrize("example", vectors("arcomage_examples"), ids=lambda e: e["name"])
def test_example(example):
    state = GAME.from_position(example["position"], {"tavern": example["tavern"]})
    state.apply(example["move"], FastChance(0))
    assert state.position() == example["after"]
    assert (state.result and state.result._asdict()) == example["result"]


@pytest.mark.parametrize("mover", [0, 1])
def test_every_effect_vector(mover):
    effects = vectors("arcomage_effects")
    assert len(effects) == 650 and {effect["card"] for effect in effects} == set(GAME.pool.cards)
    for effect in effects:
        sides = [stat_values(effect["me"]), stat_values(effect["enemy"])]
        castles = Castles(GAME.pool.taverns["capital"], sides[mover], sides[1 - mover])
        GAME.pool.cards[effect["card"]].act(castles, mover)
        after = (castles.numbers(mover), castles.numbers(1 - mover))
        assert after == (effect["me_after"], effect["enemy_after"]), effect["card"]


def test_the_deck_has_123_cards_of_102_kinds():
    assert (len(GAME.pool.deck), len(GAME.pool.cards)) == (123, 102)


def test_every_tavern_sets_the_start_and_the_goals_and_seat_0_produces():
    rows = list(csv.DictReader((files("duelhall_games.arcomage") / "taverns.csv").open()))
    assert len(rows) == 25 and CAPITAL == {"tavern": "capital"}
    for row in rows:
        state = deal(GAME, FastChance(0), {"tavern": row["id"]})
        first, second = state.position()["players"]
        assert {stat: str(second[stat]) for stat in STATS}.items() <= row.items()
        for maker, made in zip(GENERATORS, RESOURCES, strict=True):
            assert first[made] == second[made] + second[maker]
        goals = ("win_tower", "win_resources", "resource_victory")
        assert [str(state.info()[goal]) for goal in goals] == [row[goal] for goal in goals]
        assert len(first["hand"]) == len(second["hand"]) == 6


def test_legal_moves_are_plays_then_discards_in_hand_order_without_repeats():
    hand = ["orc", "dragon", "lodestone", "orc", "quartz"]
    discards = ["discard:orc", "discard:dragon", "discard:quartz"]
    plays = ["play:orc", "play:lodestone", "play:quartz"]
    assert GAME.from_position(arcomage_position(hand), CAPITAL).legal() == plays + discards
    assert GAME.from_position(arcomage_position(hand, phase="discard"), CAPITAL).legal() == discards


def test_an_empty_deck_is_refilled_from_the_discards_with_the_card_just_used():
    discards = ["ruby", "imp", "thief", "gnome"]
    drawn = set()
    for seed in range(40):
        state = GAME.from_position(arcomage_position(["orc"], deck=[], discards=discards), CAPITAL)
        events = state.apply("discard:orc", FastChance(seed))
        after = state.position()
        assert after["discards"] == [] and "reshuffle" in [event["type"] for event in events]
        assert sorted(after["deck"] + after["players"][0]["hand"]) == sorted([*discards, "orc"])
        drawn.update(after["players"][0]["hand"])
    assert drawn == {*discards, "orc"}


def test_events_alone_keep_the_numbers_right_and_name_no_card_but_the_one_used():
    for seed in range(10):
        (start, *_), *rest = playthrough(GAME, seed)
        numbers = [{stat: p[stat] for stat in STATS} for p in start.position()["players"]]
        for state, events, _ in rest:
            for event in events[1:]:
                assert "card" not in event
                if "stat" in event:
                    numbers[event["seat"]][event["stat"]] += event["change"]
                    assert numbers[event["seat"]][event["stat"]] == event["value"]
            assert numbers == GAME.view(state.position(), None, CAPITAL)["players"]


def test_a_view_has_one_hand_and_only_the_size_of_the_deck():
    position = deal(GAME, FastChance(0)).position()
    view = GAME.view(position, 1, CAPITAL)
    assert "hand" not in view["players"][0] and view["players"][1] == position["players"][1]
    assert set(view) == set(position) - {"deck"} | {"deck_size"} and view["deck_size"] == 111


def test_a_position_that_no_game_reaches_is_played_all_the_same():
    position = arcomage_position(["orc"] * 100, {"wall": 1_000_000, "quarry": 1_000_000})
    state = GAME.from_position(position, CAPITAL)
    state.apply("discard:orc", FastChance(0))
    state.apply("discard:miners", FastChance(0))
    assert state.position()["players"][0]["bricks"] == 1_000_010


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (arcomage_position(["orc"] * 111), "124 cards, and the game has 123"),
        (arcomage_position(["ork"]), "no card 'ork'"),
        (arcomage_position(["orc"], {"gems": -1}), "players.0.gems"),
        (arcomage_position(["orc"], {"tower": 1_000_001}), "1000000"),
        (arcomage_position(["orc"], {"tower": "20"}), "players.0.tower"),
        (arcomage_position(["orc"], phase="draw"), "phase"),
        (arcomage_position(["orc"], to_move=True), "to_move"),
    ],
)
def test_a_malformed_position_is_refused_by_cause(position, cause):
    with pytest.raises(BadPosition, match=cause):
        GAME.from_position(position, CAPITAL)


def test_cards_are_data():
    rules = copy.deepcopy(GAME.rules)
    orc = next(card for card in rules["cards"] if card["id"] == "orc")
    orc["effect"] = "if enemy.wall >= 5 then enemy damage 25 & self.gems +1"
    state = game_from_rules(rules).from_position(arcomage_position(["orc"]), CAPITAL)
    state.apply("play:orc", FastChance(0))
    assert state.result == (0, "destruction")
    orc["effect"] = "enemy explodes"
    with pytest.raises(BadRules, match=r"orc.*'enemy explodes'"):
        game_from_rules(rules)
