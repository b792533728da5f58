import re
from random import Random

import pytest

from duelhall_bots.arcomage.axes import Axes, point_of
from duelhall_bots.arcomage.card_outcomes import hand_outcomes
from duelhall_bots.arcomage.scorer.bot import Scorer
from duelhall_bots.arcomage.scorer.parameters import SWITCHES, declared
from duelhall_games import load_game
from tests.support.playing import arcomage_position, playthrough, turn_at

ARCOMAGE = load_game("arcomage")

# Our hand and numbers, the enemy's numbers, and the move with the switch and without it.
SWITCH_CASES = {
    "change": (["ruby", "ogre"], {"gems": 20}, {"tower": 8}, "ogre", "ruby"),
    "weights": (
        ["emerald", "ogre"],
        {"wall": 0, "tower": 30},
        {"wall": 3, "tower": 8},
        "emerald",
        "ogre",
    ),
    "opponent": (["gem-spear", "ruby"], {}, {"gems": 20}, "gem-spear", "ruby"),
    "walls": (["big-wall", "gnome"], {"tower": 8}, {}, "big-wall", "gnome"),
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
    "bargains": (["orc", "werewolf"], {"tower": 40}, {}, "orc", "werewolf"),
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
