"""`lab train selfplay`."""

import json
import sys
from array import array

import numpy as np
import pytest
import typer
from scipy.sparse import csr_array

from duelhall import DuelhallError
from duelhall_bots.learned.loading import game_inputs, network_evaluator, shipped_files
from duelhall_bots.learned.network import Network
from duelhall_cli.commands import app
from duelhall_games import load_game
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train.selfplay.fitting import corrections
from duelhall_lab.train.selfplay.games import td_labels
from duelhall_lab.train.selfplay.run import SelfPlay, train_network, untrained_network
from tests.support.playing import playthrough


def train(out, game_id="tic-tac-toe", rounds=2, games=4, minutes=45, test_games=2, **fields):
    config = GameConfig.of(load_game(game_id), nodes=1)
    start = untrained_network(config, 32, 0).model_copy(update=fields)
    with JobExecutor(0) as executor:
        plan = SelfPlay(config, True, start, games, 0)
        return train_network(plan, rounds, minutes, test_games, "made", out, executor)


def test_labels_follow_td_lambda_for_the_mover_and_stop_at_a_random_move():
    path = [(0, 0.5, False), (1, 0.2, True), (0, 0.4, False), (1, 0.9, False)]
    assert td_labels(path, 1) == pytest.approx([0.2, 0.8, 0.7 * 1 + 0.3 * 0.9, 0])


@pytest.mark.parametrize("game_id", ["arcomage", "token-battle"])
def test_the_search_and_the_training_compute_the_same_function(game_id):
    game, file = load_game(game_id), shipped_files()[game_id]
    network, inputs = Network.read(file, ""), game_inputs(game, game.options())
    evaluator = network_evaluator(file, game, game.options())
    weights = [network.first_layer(inputs), np.array(network.second), np.array(network.output)]
    traits = csr_array((inputs.amounts, (inputs.rows, inputs.columns)))
    for state in [state.copy() for state, *_ in playthrough(game, 2)][:-1:10]:
        value = evaluator.value(state, state.to_move)
        indexes, amounts = map(array, "if", evaluator.inputs.to_bytes())
        row = csr_array((amounts, indexes, [0, len(indexes)]), (1, inputs.count))
        expected = evaluator.base_value + corrections(weights, traits, row)[0]
        assert value == pytest.approx(expected, abs=1e-4)


def test_an_untrained_network_is_the_game_s_evaluator():
    game = load_game("checkers")
    file = untrained_network(GameConfig.of(game), 32, 0).to_bytes()
    state = [state.copy() for state, *_ in playthrough(game, 2)][20]
    value = network_evaluator(file, game, game.options()).value(state, 0)
    assert value == pytest.approx(game.evaluator().value(state, 0) / game.evaluator().LEAD)


def test_a_run_that_was_stopped_goes_on_to_the_same_network(tmp_path, monkeypatch):
    whole = train(tmp_path / "whole", rounds=3)
    assert train(tmp_path / "parts", rounds=3, minutes=0)["rounds"] == 1
    next_network = SelfPlay.next_network

    def interrupt(plan, network, number, executor):
        if number == 3:
            raise KeyboardInterrupt
        return next_network(plan, network, number, executor)

    with monkeypatch.context() as patch:
        patch.setattr(SelfPlay, "next_network", interrupt)
        assert train(tmp_path / "parts", rounds=3) is None
    assert "made --rounds 2" in (tmp_path / "parts/untested.network").read_text()
    assert train(tmp_path / "parts", rounds=3)["tests"] == whole["tests"]
    # Two test games cannot show that it is better, so the start is handed back.
    files = [tmp_path / run / "rejected.network" for run in ("whole", "parts")]
    assert files[0].read_bytes() == files[1].read_bytes()
    assert not any(json.loads((tmp_path / "whole/trained.network").read_text())["output"])


@pytest.mark.slow
def test_a_network_learns_a_game_from_its_encoding_alone(tmp_path):
    result = train(tmp_path, rounds=15, games=300, test_games=100, base=None)
    assert result["rejected"] is None and result["tests"][0]["score"] > 0.7
    assert "<svg" in (tmp_path / "curve.svg").read_text()


@pytest.mark.slow
def test_it_trains_where_seats_move_at_once(tmp_path):
    result = train(tmp_path, "goofspiel", rounds=1, games=2)
    assert any(json.loads((tmp_path / "rejected.network").read_text())["output"])
    assert result["tests"][0]["games"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("checkers learned", "learned does not play checkers"),
        ("checkers minimax", "neither learned nor"),
        ("checkers --units 40", "multiple of 32"),
        ("arcomage learned --units 64", "new network only"),
        ("checkers other.network", "network for arcomage"),
        ("arcomage training/trained.network", "would overwrite"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.network").write_bytes(shipped_files()["arcomage"])
    with pytest.raises(typer.BadParameter, match=cause):
        app(["lab", "train", "selfplay", *arguments.split()], standalone_mode=False)
    assert not (tmp_path / "training").exists()


def test_it_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "autograd", None)
    with pytest.raises(DuelhallError, match=r"duelhall\[train\]"):
        app(["lab", "train", "selfplay", "arcomage"], standalone_mode=False)


def test_a_network_that_passed_is_kept_when_more_rounds_fail_the_test(tmp_path):
    train(tmp_path, rounds=1)
    (tmp_path / "trained.network").write_bytes(passed := b"one that passed")
    assert train(tmp_path, rounds=2)["rejected"]
    assert (tmp_path / "previous.network").read_bytes() == passed
