from functools import cache

import pytest

from duelhall_games import BadPosition, FastChance, Result, load_game

GAME = load_game("tic-tac-toe")
CHANCE = FastChance(0)


def board(x="", o="", to_move=0):
    cells = dict.fromkeys(x.split(), "x") | dict.fromkeys(o.split(), "o")
    return GAME.from_position({"cells": cells, "to_move": to_move}, {})


def test_it_has_255168_games_and_5478_positions_and_is_a_draw():
    keys = set()

    @cache
    def games_and_value(cells, to_move):
        state = GAME.from_position({"cells": dict(cells), "to_move": to_move}, {})
        keys.add(state.key())
        if state.result:
            return 1, {0: 1, None: 0, 1: -1}[state.result.winner]
        below = []
        for move in state.moves():
            after = state.copy()
            after.play(move, CHANCE)
            below.append(games_and_value(tuple(after.position()["cells"].items()), after.to_move))
        games, values = zip(*below, strict=True)
        return sum(games), min(values) if to_move else max(values)

    assert games_and_value((), 0) == (255_168, 0)
    assert games_and_value.cache_info().currsize == len(keys) == 5_478


def test_the_line_heuristic_scores_cells():
    scores = GAME.evaluator().cell_scores(board(x="c3 b2", o="a1 b1"), 0)
    assert scores == {"a3": 25, "b3": 10, "c2": 20, "c1": 40, "a2": 15}


def test_the_empty_board_favours_the_centre_and_then_the_corners():
    corners = dict.fromkeys(["a1", "a3", "c1", "c3"], 3)
    edges = dict.fromkeys(["a2", "b1", "b3", "c2"], 2)
    assert GAME.evaluator().cell_scores(board(), 0) == {"b2": 4, **corners, **edges}


@pytest.mark.parametrize(
    ("name", "x", "o"),
    [
        ("two_ours", "a1 b1", ""),
        ("two_theirs", "", "a1 b1"),
        ("one_ours", "b1", ""),
        ("one_theirs", "", "b1"),
        ("empty", "c2 b2", ""),
        ("mixed", "a1", "b1"),
    ],
)
def test_each_parameter_prices_its_kind_of_line(name, x, o):
    plain, state = GAME.evaluator(), board(x, o)
    raised = plain.tuned({name: plain.parameters[name] + 100})
    assert raised.cell_scores(state, 0)["c1"] == plain.cell_scores(state, 0)["c1"] + 100


def test_the_evaluator_ranks_the_centre_over_a_corner_over_an_edge():
    centre, corner, edge = (GAME.evaluator().value(board(x, "", 1), 0) for x in ["b2", "a1", "a2"])
    assert centre > corner > edge > 0


def test_a_win_tells_its_line():
    state = board(x="a1 b2", o="a2 a3")
    assert state.info() == {"line": None}
    assert state.apply("c3", CHANCE) == [
        {"type": "mark", "seat": 0, "cell": "c3", "mark": "x"},
        {"type": "line", "seat": 0, "cells": ["a1", "b2", "c3"]},
    ]
    assert (state.result, state.info()) == (Result(0, "line"), {"line": ["a1", "b2", "c3"]})


def test_a_line_that_fills_the_board_wins():
    state = board(x="a1 b2 b1 a2", o="c1 a3 b3 c2")
    state.apply("c3", CHANCE)
    assert state.result == Result(0, "line")
    assert board(x="a1 b1 c2 a3 b2", o="c1 a2 b3 c3", to_move=1).result == (None, "full-board")


def test_with_a_line_each_the_last_to_move_has_won():
    assert board(x="a1 a2 a3", o="c1 c2 c3", to_move=0).result == Result(1, "line")
    assert board(x="a1 a2 a3", to_move=0).result == Result(0, "line")


@pytest.mark.parametrize(("cells", "cause"), [({"d1": "x"}, "d1"), ({"a1": "X"}, "'x' or 'o'")])
def test_a_bad_position_is_refused_by_cause(cells, cause):
    with pytest.raises(BadPosition, match=cause):
        GAME.from_position({"cells": cells, "to_move": 0}, {})
