import pytest

from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.beam import BeamSearch
from duelhall_games import FastChance, load_game
from tests.support.playing import playthrough


def values(search, state, depth):
    return search.values(state, state.moves()[:3], depth, 1e10)


def searches(game):
    evaluator = game.evaluator()
    return BeamSearch(evaluator, evaluator, FastChance(0)), AlphaBeta(evaluator, FastChance(0))


@pytest.mark.parametrize("seed", range(8))
def test_with_no_more_moves_than_its_beam_it_is_alpha_beta(seed):
    game = load_game("tic-tac-toe")
    state = [state.copy() for state, *_ in playthrough(game, seed)][4]
    beam, full = searches(game)
    for depth in range(1, 6):
        assert values(beam, state, depth) == values(full, state, depth)


def test_the_shortlist_holds_the_best_of_many_replies():
    game = load_game("token-battle")
    beam, full = searches(game)
    for state in [state.copy() for state, *_ in playthrough(game, 0)][4:30:8]:
        assert values(beam, state, 2) == values(full, state, 2)
