import pytest

from duelhall.jobs import decide
from duelhall.loader import load_bot
from duelhall_bots.arcomage.axes import falling, point_of, rising, score
from duelhall_bots.arcomage.card_outcomes import hand_outcomes
from duelhall_bots.arcomage.linear import worth
from duelhall_games import load_game
from tests.support.playing import arcomage_position, turn_at


def turn_with_hand(hand, own=None, enemy=None, tavern="capital"):
    return turn_at(load_game("arcomage"), arcomage_position(hand, own, enemy), {"tavern": tavern})


def test_ramps_are_linear_and_clamped():
    assert falling(40, 0, 50) == pytest.approx(0.2)
    assert (falling(60, 0, 50), falling(0, 0, 50), rising(25, 50), rising(70, 50)) == (0, 1, 0.5, 1)


def test_a_card_is_a_point_and_scores_its_highest_axis():
    stocks = {"bricks": 30, "gems": 64, "recruits": 90}
    (spear,) = hand_outcomes(turn_with_hand(["gem-spear"], stocks, {"tower": 45}))
    assert point_of(spear) == pytest.approx((0.2, 0.4, 0.4))
    (spear,) = hand_outcomes(turn_with_hand(["gem-spear"], stocks, {"tower": 45}, "mm7-erathia"))
    assert score(spear) == point_of(spear).hoard == pytest.approx(0.6)


def test_a_card_scores_1_exactly_when_it_wins():
    hand = hand_outcomes(
        turn_with_hand(["gem-spear", "discord", "power-burn"], {"tower": 5}, {"tower": 5})
    )
    assert [score(card) for card in hand] == [1, 0, 0]


def test_axes_discards_its_lowest_card_and_the_first_of_equals():
    turn = turn_with_hand(["lodestone", "dragon", "great-wall", "mondo-wall"], {"gems": 0})
    assert decide(load_bot("axes"), turn).move == "discard:great-wall"


def test_greedy_weighs_an_arcomage_card_by_the_published_coefficients():
    hand = hand_outcomes(
        turn_with_hand(["orc", "quartz", "miners", "prism", "lodestone", "dragons-eye"])
    )
    assert [worth(card) for card in hand] == pytest.approx(
        [
            1.08 * 5 * 2.02 - 3 * 1.05,
            3.67 - 1.28 + 46,
            18 - 3,
            27.6 - 2 * 1.28,
            3 * 3.67 - 5 * 1.28 + 2.03,
            20 * 3.67 - 21 * 1.28,
        ]
    )
