import pytest

from duelhall.jobs import decide
from duelhall.loading import load_bot
from duelhall_bots import imagine
from duelhall_bots.arcomage.axes import falling, point_of, rising, score
from duelhall_bots.arcomage.card_outcomes import hand_outcomes
from duelhall_bots.arcomage.linear import worth
from duelhall_games import FastChance, load_game
from duelhall_lab import duel
from tests.support.playing import arcomage_position, playthrough, turn_at

ARCOMAGE, TOKEN_BATTLE = load_game("arcomage"), load_game("token-battle")
THINKERS = ["greedy", "rulebase", "minimax", "mcts", "axes", "scorer"]


def holding(hand, own=None, enemy=None, tavern="capital", **fields):
    return turn_at(ARCOMAGE, arcomage_position(hand, own, enemy, **fields), {"tavern": tavern})


def move_of(name, turn):
    return decide(load_bot(name), turn).move


@pytest.mark.parametrize(
    ("game", "name"),
    [(ARCOMAGE, name) for name in THINKERS] + [(TOKEN_BATTLE, name) for name in THINKERS[:4]],
    ids=lambda value: getattr(value, "id", value),
)
def test_each_bot_beats_random(game, name):
    assert duel(game, name, "random", games=5, nodes=100, jobs=0).wins[0] >= 4


@pytest.mark.parametrize("name", THINKERS)
def test_each_bot_takes_a_win_and_avoids_a_loss(name):
    winning = holding(["quartz", "spell-weavers", "gemstone-flaw"], enemy={"tower": 3})
    assert move_of(name, winning) == "play:gemstone-flaw"
    assert move_of(name, holding(["power-burn", "dragon"], {"tower": 5})) != "play:power-burn"


@pytest.mark.parametrize("game", [ARCOMAGE, TOKEN_BATTLE], ids=lambda game: game.id)
def test_novice_loses_even_to_random(game):
    assert duel(game, "novice", "random", games=10, jobs=0).wins[1] >= 7


def test_imagine_guesses_the_secrets_anew_and_keeps_the_view():
    state, *_ = next(playthrough(ARCOMAGE, 0))
    turn = turn_at(ARCOMAGE, state.position())
    first, second = imagine(turn).position(), imagine(turn).position()
    assert first["players"][1]["hand"] != second["players"][1]["hand"]
    assert ARCOMAGE.view(first, 0, turn.options) == turn.view


def test_the_thresholds_of_the_axes():
    assert falling(40, 0, 50) == pytest.approx(0.2)
    assert (falling(60, 0, 50), falling(0, 0, 50), rising(25, 50), rising(70, 50)) == (0, 1, 0.5, 1)


def test_a_card_is_a_point_and_scores_its_highest_axis():
    stocks = {"bricks": 30, "gems": 64, "recruits": 90}
    (spear,) = hand_outcomes(holding(["gem-spear"], stocks, {"tower": 45}))
    assert point_of(spear) == pytest.approx((0.2, 0.4, 0.4))
    (spear,) = hand_outcomes(holding(["gem-spear"], stocks, {"tower": 45}, "mm7-erathia"))
    assert score(spear) == point_of(spear).hoard == pytest.approx(0.6)


def test_a_card_scores_1_exactly_when_it_wins():
    hand = hand_outcomes(
        holding(["gem-spear", "discord", "power-burn"], {"tower": 5}, {"tower": 5})
    )
    assert [score(card) for card in hand] == [1, 0, 0]


def test_axes_discards_its_lowest_card_and_the_first_of_equals():
    turn = holding(["lodestone", "dragon", "great-wall", "mondo-wall"], {"gems": 0})
    assert move_of("axes", turn) == "discard:great-wall"


def test_greedy_weighs_an_arcomage_card_by_the_published_coefficients():
    hand = hand_outcomes(holding(["orc", "quartz", "miners", "prism", "lodestone", "dragons-eye"]))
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


def test_greedy_leaves_the_best_income_difference_in_token_battle():
    def gap(state, move):
        after = state.copy()
        after.apply(move, FastChance(0))
        incomes = after.info()["incomes"]
        return incomes[state.to_move] - incomes[1 - state.to_move]

    for state, *_ in list(playthrough(TOKEN_BATTLE, 4))[:-1:4]:
        chosen = move_of("greedy", turn_at(TOKEN_BATTLE, state.position()))
        assert gap(state, chosen) == max(gap(state, move) for move in state.legal())
