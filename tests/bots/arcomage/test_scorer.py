import re
from random import Random

import pytest

from benchmarks.scorer_games import chooser_with
from duelhall_bots.arcomage.axes import Axes, point_of
from duelhall_bots.arcomage.card_outcomes import hand_outcomes
from duelhall_bots.arcomage.scorer.bot import Scorer
from duelhall_bots.arcomage.scorer.parameters import SWITCHES, declared
from duelhall_bots.arcomage.scorer.situation import ViewReader
from duelhall_games import game_from_rules, load_game
from duelhall_games.arcomage.threats import Threats
from tests.support.playing import arcomage_position, playthrough, turn_at

ARCOMAGE = load_game("arcomage")

# Our hand and numbers, the enemy's numbers, and the move with the switch and without it.
SWITCH_CASES = {
    "change": (["ruby", "ogre"], {"tower": 30}, {}, "ogre", "ruby"),
    "weights": (["ruby", "ogre"], {"tower": 40}, {"wall": 0, "tower": 8}, "ruby", "ogre"),
    "opponent": (["gem-spear", "ruby"], {}, {"gems": 20}, "gem-spear", "ruby"),
    "walls": (["big-wall", "amethyst"], {}, {"tower": 8}, "big-wall", "amethyst"),
    "generators": (
        ["spell-weavers", "ruby"],
        {"tower": 36, "gems": 3},
        {"gems": 3},
        "spell-weavers",
        "discard:spell-weavers",
    ),
    "chains": (["lucky-cache", "ruby"], {"tower": 8}, {}, "lucky-cache", "ruby"),
    "plans": (["rainbow", "diamond", "amethyst"], {"tower": 40}, {}, "rainbow", "amethyst"),
    "safety": (["ruby", "ogre"], {"tower": 8}, {}, "ruby", "ogre"),
    "shift": (["basic-wall", "amethyst"], {"gems": 3, "tower": 36}, {}, "basic-wall", "amethyst"),
    "saving": (["dragons-eye", "ruby", "orc"], {"gems": 15}, {}, "orc", "ruby"),
    "discards": (["discord", "dragon"], {}, {"wall": 3}, "discard:dragon", "discord"),
    "bargains": (["orc", "slasher"], {}, {"tower": 30}, "orc", "slasher"),
    "position": (["gem-spear", "ruby"], {"tower": 36}, {}, "ruby", "gem-spear"),
}


def scores_in_note(choice):
    """Destroy, build, hoard and score, for each card in hand."""
    lines = choice.note.splitlines()[1:]
    return [[float(number) for number in re.findall(r"\d\.\d+", line)] for line in lines]


def turns(seed, tavern="capital"):
    for state, *_ in list(playthrough(ARCOMAGE, seed, {"tavern": tavern}))[-2::-3]:
        yield turn_at(ARCOMAGE, state.position(), {"tavern": tavern})


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_changes_a_move(switch):
    hand, own, enemy, *expected = SWITCH_CASES[switch]
    turn = turn_at(ARCOMAGE, arcomage_position(hand, own, enemy))
    bots = [Scorer(), Scorer().tune(ARCOMAGE, {switch: False})]
    assert [bot.choose(turn).move.removeprefix("play:") for bot in bots] == expected


def test_a_wall_far_above_theirs_counts_against_it_while_they_may_hold_shift():
    def worth_of_a_stone(hand, **fields):
        """On the destroy axis, which a swap would set back."""
        points = []
        for wall in (20, 60):
            position = arcomage_position(
                ["lodestone", *hand], {"wall": wall}, {"wall": 0}, **fields
            )
            points.append(scores_in_note(Scorer().choose(turn_at(ARCOMAGE, position)))[0])
        return points[1][0] - points[0][0]

    assert worth_of_a_stone([]) < 0
    assert worth_of_a_stone(["shift"]) == worth_of_a_stone([], discards=["shift"]) == 0


@pytest.mark.parametrize("tavern", ["capital", "mm7-harmondale"])
def test_with_every_switch_off_it_is_axes(tavern):
    plain = Scorer().tune(ARCOMAGE, dict.fromkeys(SWITCHES, False))
    for turn in turns(1, tavern):
        choice, hand = plain.choose(turn), hand_outcomes(turn)
        for card, shown in zip(hand, scores_in_note(choice), strict=True):
            assert shown[:3] == pytest.approx(point_of(card), abs=0.0011)
        if not any(card.ends for card in hand):
            assert choice.move == Axes().choose(turn).move


def test_a_score_is_1_for_a_win_or_a_winning_chain_and_0_for_a_loss():
    hand = ["quartz", "amethyst", "ruby", "discord"]
    position = arcomage_position(hand, {"tower": 46, "gems": 9}, {"tower": 30})
    choice = Scorer().choose(turn_at(ARCOMAGE, position))
    assert [card[3] == 1 for card in scores_in_note(choice)] == [True, False, True, False]
    assert [card[1] == 1 for card in scores_in_note(choice)] == [False, False, True, False]
    assert choice.move == "play:ruby"
    losing = arcomage_position(["power-burn", "orc"], {"tower": 5})
    assert [card[3] > 0 for card in scores_in_note(Scorer().choose(turn_at(ARCOMAGE, losing)))] == [
        False,
        True,
    ]


def test_under_any_parameters_it_moves_and_stays_in_the_cube():
    rng = Random(0)
    numbers = declared().keys() - SWITCHES.keys()
    for turn in turns(2):
        extreme = {name: rng.choice([0, -1, 1e-9, 1, 1e6, -1e6]) for name in sorted(numbers)}
        extreme |= {name: rng.random() < 0.8 for name in SWITCHES}
        choice = Scorer().tune(ARCOMAGE, extreme).choose(turn)
        assert choice.move in turn.legal
        assert [len(card) for card in scores_in_note(choice)] == [4] * 6
        assert all(0 <= share <= 1 for card in scores_in_note(choice) for share in card)


def situation_at(hand, own=None, enemy=None, game=ARCOMAGE, tavern="capital"):
    position = arcomage_position(hand, own or {}, enemy or {})
    return ViewReader(game).read(position, 0, game.pool.taverns[tavern])


def test_following_a_plan_scores_as_the_search_that_found_it():
    situation = situation_at(["prism", "quartz", "diamond"], {"gems": 13})
    chooser = chooser_with(ARCOMAGE, {})
    moves = chooser.ranked_moves(situation)
    scores = [move.score for move in moves]
    assert chooser.rescore(situation, moves) == scores
    assert len({move.plan for move in moves}) > 1
    assert chooser_with(ARCOMAGE, {"patience": 0.1}).rescore(situation, moves) != scores


def test_a_chain_counts_the_discard_that_comes_with_it():
    situation = situation_at(["prism", "quartz"], {"gems": 2})

    def plays(**parameters):
        moves = chooser_with(ARCOMAGE, parameters | {"plans": False}).ranked_moves(situation)
        return [move.name(situation) for move in moves if move.plays]

    assert plays(**{"free-discard": 1})[0] == "play:prism"
    assert plays(**{"free-discard": 0})[0] == "play:quartz"
    assert plays(**{"free-discard": 1, "chains": False})[0] == "play:quartz"


@pytest.mark.parametrize(
    ("effect", "own", "enemy", "tavern"),
    [
        ("self.tower +20; self.tower +9", {}, {"tower": 21}, "capital"),
        ("enemy damage 30", {"tower": 30, "wall": 0}, {"tower": 5}, "capital"),
        ("self.tower = self.wall", {"tower": 45}, {"tower": 5, "wall": 50}, "capital"),
        ("self.gems +4", {"tower": 45}, {"tower": 5, "gems": 146}, "mm7-erathia"),
    ],
)
def test_safety_sees_a_card_of_another_pool_that_only_just_wins(effect, own, enemy, tavern):
    card = {"id": "new", "name": "New", "resource": "bricks", "cost": 0, "copies": 1, "flags": []}
    cards = [*ARCOMAGE.rules["cards"], card | {"effect": effect}]
    game = game_from_rules(ARCOMAGE.rules | {"cards": cards})
    situation = situation_at(["ruby"], own, enemy, game, tavern)
    position = arcomage_position(["ruby"], own, enemy)
    every_card_tried = Threats(game.pool, position["players"][0]["hand"] + position["discards"])
    risk = situation.threats.risk(situation.castles, 1)
    assert risk == every_card_tried.risk(situation.castles, 1) > 0
