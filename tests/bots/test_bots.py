import pytest

from duelhall.jobs import decide
from duelhall.loader import load_bot
from duelhall_bots import imagine
from duelhall_games import FastChance, load_game
from duelhall_lab import duel
from tests.support.playing import arcomage_position, playthrough, turn_at

ARCOMAGE, TOKEN_BATTLE = load_game("arcomage"), load_game("token-battle")
STRONG_BOTS = ["greedy", "rulebase", "minimax", "mcts", "learned", "axes", "scorer"]


def turn_with_hand(hand, own=None, enemy=None):
    return turn_at(ARCOMAGE, arcomage_position(hand, own, enemy))


def move_of(name, turn):
    return decide(load_bot(name), turn).move


@pytest.mark.parametrize(
    ("game", "name"),
    [(ARCOMAGE, name) for name in STRONG_BOTS] + [(TOKEN_BATTLE, name) for name in STRONG_BOTS[:5]],
    ids=lambda value: getattr(value, "id", value),
)
def test_each_bot_beats_random(game, name):
    assert duel(game, name, "random", games=5, nodes=100, jobs=0).wins[0] >= 4


@pytest.mark.parametrize("name", STRONG_BOTS)
def test_each_bot_takes_a_win_and_avoids_a_loss(name):
    winning = turn_with_hand(["quartz", "spell-weavers", "gemstone-flaw"], enemy={"tower": 3})
    assert move_of(name, winning) == "play:gemstone-flaw"
    assert (
        move_of(name, turn_with_hand(["power-burn", "dragon"], {"tower": 5})) != "play:power-burn"
    )


@pytest.mark.parametrize("game", [ARCOMAGE, TOKEN_BATTLE], ids=lambda game: game.id)
def test_novice_loses_even_to_random(game):
    assert duel(game, "novice", "random", games=10, jobs=0).wins[1] >= 7


def test_imagine_guesses_the_secrets_anew_and_keeps_the_view():
    state, *_ = next(playthrough(ARCOMAGE, 0))
    turn = turn_at(ARCOMAGE, state.position())
    first, second = imagine(turn).position(), imagine(turn).position()
    assert first["players"][1]["hand"] != second["players"][1]["hand"]
    assert ARCOMAGE.view(first, 0, turn.options) == turn.view


def test_greedy_leaves_the_best_income_difference_in_token_battle():
    def gap(state, move):
        after = state.copy()
        after.apply(move, FastChance(0))
        incomes = after.info()["incomes"]
        return incomes[state.to_move] - incomes[1 - state.to_move]

    for state, *_ in list(playthrough(TOKEN_BATTLE, 4))[:-1:4]:
        chosen = move_of("greedy", turn_at(TOKEN_BATTLE, state.position()))
        assert gap(state, chosen) == max(gap(state, move) for move in state.legal())
