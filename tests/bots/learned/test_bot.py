"""The bot `learned`, its shipped networks, and the files of other ones."""

import json
from codecs import BOM_UTF8
from runpy import run_path

import numpy as np
import pytest

from duelhall import BotError
from duelhall.loader import load_bot
from duelhall_bots.learned.evaluator import Layer, NetworkEvaluator
from duelhall_bots.learned.inputs import inputs_of
from duelhall_bots.learned.loading import game_inputs, network_evaluator, parsed, shipped_files
from duelhall_games import Features, SparseVector, load_game
from duelhall_lab import duel
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train.selfplay.games import play_for_points
from duelhall_lab.train.selfplay.run import untrained_network
from tests.support.docs import ROOT, code_block
from tests.support.playing import playthrough

GAMES = ["arcomage", "token-battle"]
SMALL = {
    "game": "tic-tac-toe",
    "search": "minimax",
    "command": "",
    "base": {},
    "first": {"constant": [0.5] * 32},
    "second": [[0.0] * 32] * 33,
    "output": [0] * 33,
}


def changed_pool(game):
    """Return the game with each card's id and main number changed, and the cards in reverse."""
    number = "cost" if game.id == "arcomage" else "value"
    cards = [
        card | {"id": f"new-{card['id']}", number: max(1, card[number] + place % 3 - 1)}
        for place, card in enumerate(game.rules["cards"][::-1])
    ]
    return game.with_cards(cards)


@pytest.mark.parametrize("game_id", GAMES)
def test_a_shipped_network_is_small_says_what_made_it_and_fits_the_features(game_id):
    file, game = shipped_files()[game_id], load_game(game_id)
    network = parsed(file)
    assert len(file) < 1_000_000 and network.game == game_id
    assert network.command.startswith(f"duelhall lab train selfplay {game_id} ")
    assert "--seed" in network.command
    assert set(network.first) == set(game_inputs(game, game.options()).trait_names)


@pytest.mark.parametrize(
    ("game_id", "values"),
    [("arcomage", [-0.062, 0.201, -5.138]), ("token-battle", [-0.545, -7.759])],
)
def test_the_features_still_mean_what_they_did_in_training(game_id, values):
    """If this fails after a change to the features, train the shipped network again."""
    game = load_game(game_id)
    evaluator = network_evaluator(shipped_files()[game_id], game, game.options())
    states = [state.copy() for state, *_ in playthrough(game, 1)][:-1][5:35:10]
    assert [evaluator.value(state, 0) for state in states] == pytest.approx(values, abs=0.002)
    assert all(evaluator.value(state, 1) == -evaluator.value(state, 0) for state in states)


@pytest.mark.slow
@pytest.mark.parametrize(("game_id", "games"), [("arcomage", 800), ("token-battle", 100)])
def test_a_network_beats_the_game_s_evaluator_on_a_pool_that_it_has_never_met(game_id, games):
    config = GameConfig.of(changed_pool(load_game(game_id)))
    plain = untrained_network(config, 32, 0).to_bytes()
    assert play_for_points(config, shipped_files()[game_id], plain, 0, range(games)) > 0.53 * games


def test_it_plays_three_seats_and_declines_a_game_without_a_network():
    report = duel("token-battle", "learned", "random", "random", games=3, nodes=1, jobs=0)
    assert report.wins[0] >= 2 and not any(report.faults)
    with pytest.raises(BotError, match="does not play checkers"):
        duel("checkers", "learned", "random", games=1, jobs=0)


def test_a_file_is_a_bot_for_its_own_game(tmp_path):
    (file := tmp_path / "mine.network").write_bytes(BOM_UTF8 + json.dumps(SMALL).encode())
    assert load_bot(str(file)).games == ("tic-tac-toe",)
    assert duel("tic-tac-toe", file, "random", games=4, nodes=300, jobs=0).wins[1] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format"),
        ({"game": "chess"}, "chess"),
        ({"search": "luck"}, "search"),
        ({"base": {"kng": 1}}, "no parameter 'kng'"),
        ({"first": {"constant": [0.0] * 31}}, "first layer needs 32"),
        ({"first": {"constant": [float("nan")] * 32}}, "first.constant"),
        ({"first": {"constant": [1e39] * 32}}, "first.constant"),
        ({"second": [[0.0] * 32] * 9}, "multiple of 32"),
        ({"output": []}, "second layer"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(tmp_path, change, cause):
    (file := tmp_path / "mine.network").write_text(json.dumps(SMALL | change))
    with pytest.raises(BotError, match=rf"mine\.network.*{cause}"):
        load_bot(str(file))


@pytest.mark.parametrize("index", [-1, 2])
def test_a_layer_refuses_an_input_that_it_has_no_weights_for(index):
    inputs = SparseVector(1)
    inputs.add(index, 1)
    with pytest.raises(IndexError):
        Layer(bytes(4 * 64), 32).apply(inputs, SparseVector(32))


def test_features_that_write_an_input_without_traits_are_named():
    class OffByOne(Features):
        def traits(self):
            return [{"score": 1}]

        def write(self, state, inputs):
            inputs.add(1, 1)

    game = load_game("tic-tac-toe")
    features, network = OffByOne(), parsed(json.dumps(SMALL).encode())
    evaluator = NetworkEvaluator(features, None, *network.layers(inputs_of(features)))
    with pytest.raises(IndexError, match="wrote input 1, and list the traits of 1"):
        evaluator.value(next(playthrough(game, 0))[0], 0)


def test_the_manual_s_features_feed_a_network():
    exec(code_block("class PigFeatures"), found := {})
    pig = run_path(str(ROOT / "games/examples/pig/duelhall_pig.py"))
    state, features = pig["PigState"](100, [20, 50], 0, 1, 3), found["PigFeatures"]()
    # Each unit passes its input on, so the value is the own score's.
    weights = {"first": {"own score": [1] + [0] * 31}, "output": [1] + [0] * 32}
    network = parsed(json.dumps(SMALL | weights | {"second": np.eye(33, 32).tolist()}).encode())
    evaluator = NetworkEvaluator(features, None, *network.layers(inputs_of(features)))
    assert evaluator.value(state, 1) == 0.5
