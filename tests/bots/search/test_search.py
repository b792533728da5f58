from dataclasses import replace
from random import Random

import pytest

from duelhall.jobs import decide
from duelhall_bots import Mcts, Minimax
from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.tree_search import TreeSearch
from duelhall_games import Evaluator, FastChance, State, load_game
from tests.support.nim import NimState, NoOpinion
from tests.support.playing import arcomage_position, losing_line, playthrough, turn_at

AMPLE_TIME_S = 1e6
ARCOMAGE = load_game("arcomage")


def plain_minimax(state, evaluator, seat, depth, chance):
    """Minimax without pruning, table or ordering, as the reference for alpha-beta."""
    if state.result is not None or (depth <= 0 and state.is_quiet()):
        return evaluator.value(state, seat)
    values = []
    for move in state.moves():
        after = state.copy()
        after.play(move, chance)
        values.append(plain_minimax(after, evaluator, seat, depth - 1, chance))
    return max(values) if state.to_move == seat else min(values)


class Tree(State):
    """Two moves at every turn. `path` numbers the node within its level."""

    def __init__(self, path=0, turn=0):
        self.path, self.turn, self.to_move, self.result = path, turn, turn % 2, None

    def moves(self):
        return [0, 1]

    def play(self, move, chance, events=None):
        self.__init__(2 * self.path + move, self.turn + 1)

    def copy(self):
        return Tree(self.path, self.turn)


class Leaves(Evaluator):
    def __init__(self, values):
        self.values, self.visited = values, []

    def value(self, state, seat):
        self.visited.append(state.path)
        return self.values[state.path]


@pytest.mark.parametrize(("last_four", "visits"), [([6, 2, -6, -10], 8), ([-6, -10, 6, 2], 6)])
def test_the_worked_tree_is_worth_2_and_its_order_decides_the_pruning(last_four, visits):
    leaves = Leaves([10, -10, 2, -2, *last_four])
    assert max(AlphaBeta(leaves, FastChance(0)).values(Tree(), [0, 1], 3, 0)) == 2
    assert len(leaves.visited) == visits
    assert plain_minimax(Tree(), OutcomeEvaluator(leaves), 0, 3, FastChance(0)) == 2
    assert len(leaves.visited) == visits + 8


@pytest.mark.parametrize(
    ("game_id", "depth", "turns"),
    [
        ("arcomage", 3, slice(24, 36, 3)),
        ("token-battle", 2, slice(24, 36, 3)),
        ("checkers", 5, slice(10, 50, 9)),
        ("tic-tac-toe", 6, slice(2, 5)),
    ],
)
def test_pruning_ordering_and_the_table_change_no_value(game_id, depth, turns):
    game = load_game(game_id)
    evaluator, states = OutcomeEvaluator(game.evaluator()), list(playthrough(game, 2))[:-1][turns]
    assert states
    for state, *_ in states:
        result = AlphaBeta(game.evaluator(), FastChance(0)).search(state, AMPLE_TIME_S, depth)
        (after := state.copy()).play(result.move, FastChance(0))
        for start, left in [(state, result.depth), (after, result.depth - 1)]:
            assert result.value == plain_minimax(
                start, evaluator, state.to_move, left, FastChance(0)
            )


@pytest.mark.parametrize("bot", [Minimax, Mcts])
def test_a_search_follows_extra_turns(bot):
    position = arcomage_position(["ruby", "gem-spear", "smoky-quartz"], enemy={"tower": 6})
    turn = replace(turn_at(ARCOMAGE, position), nodes=3000)
    assert decide(bot(), turn).move == "play:smoky-quartz"


def test_a_game_in_plain_python_is_searched_to_its_end():
    for sticks in (5, 6, 7, 11):
        result = AlphaBeta(NoOpinion(), FastChance(0)).search(
            NimState(sticks, 0, 0), AMPLE_TIME_S, 64
        )
        assert result.move == sticks % 4 and result.depth <= sticks


def test_random_playouts_alone_find_the_winning_move():
    for sticks in (5, 6, 7):
        samples = SampledStates(iter([NimState(sticks, 0, 0)] * 4))
        result = TreeSearch(None, FastChance(0), Budget(0, 5000)).search(samples, [1, 2, 3])
        assert result.move == sticks % 4 and result.win_probability > 0.8


def test_deepening_stops_where_the_game_does():
    game = load_game("tic-tac-toe")
    state = game.from_position({"cells": {"b2": "x"}, "to_move": 1}, {})
    result = AlphaBeta(game.evaluator(), FastChance(0)).search(state, AMPLE_TIME_S, 64)
    assert (result.value, result.depth) == (0, 8)


@pytest.mark.parametrize("bot", [Minimax, Mcts])
@pytest.mark.parametrize("game_id", ["arcomage", "checkers", "token-battle"])
def test_a_node_budget_is_kept_and_repeats_and_no_time_still_gives_a_move(bot, game_id):
    game = load_game(game_id)
    state, *_ = next(playthrough(game, 1))
    first, second = (replace(turn_at(game, state.position()), nodes=3000) for _ in range(2))
    assert bot().choose(first) == (choice := bot().choose(second))
    if bot is Minimax:
        assert 3000 <= int(choice.note.split()[2]) < 3300
    assert bot().choose(turn_at(game, state.position(), budget=0)).move in state.legal()


def test_an_evaluator_plugs_in():
    class WallLead(Evaluator):
        def value(self, state, seat):
            return state.castles.numbers(seat)["wall"] - state.castles.numbers(1 - seat)["wall"]

    class WallBuilder(Minimax):
        max_depth = 1

        def evaluator(self, game):
            return WallLead()

    turn = replace(turn_at(ARCOMAGE, arcomage_position(["spell-weavers", "basic-wall"])), nodes=999)
    assert WallBuilder().choose(turn).move == "play:basic-wall"
    assert Minimax().choose(turn).move == "play:spell-weavers"


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_minimax_never_loses_tic_tac_toe(seat):
    def choices(turn):
        return [Minimax().choose(replace(turn, nodes=100_000)).move]

    assert losing_line(seat, choices) is None


def test_one_move_ahead_breaks_ties_at_random():
    state = NimState(9, 0, 0)
    assert {best_next_move(state, NoOpinion(), FastChance(seed)) for seed in range(30)} == {1, 2, 3}


@pytest.mark.slow
@pytest.mark.parametrize("game_id", ["arcomage", "token-battle"])
def test_the_chance_in_minimax_s_note_hardly_depends_on_its_samples_or_its_budget(game_id):
    game = load_game(game_id)
    state, *_ = list(playthrough(game, 1))[4]
    turn = turn_at(game, state.position())
    turns = [replace(turn, rng=Random(n), nodes=15_000 + 2_000 * n) for n in range(12)]
    chances = [float(Minimax().choose(each).note.split()[-1]) for each in turns]
    assert max(chances) - min(chances) < 0.08
