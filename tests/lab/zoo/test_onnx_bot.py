"""`OnnxBot` with models of several shapes. The tutorial's test has one from scikit-learn."""

from importlib.util import find_spec

import numpy as np
import pytest

from duelhall import BotError
from duelhall.packages import read_package
from duelhall_lab import zoo
from tests.support.bot_folders import write_files

needs_onnx = pytest.mark.skipif(not find_spec("onnxruntime"), reason="no wheel for this Python")


def bot_for(path):
    return type("Trained", (zoo.OnnxBot,), {"model": path})()


def save_model(path, shape, scores):
    """Save a model that gives each action its score for each mark on the board."""
    from onnx import TensorProto, helper, numpy_helper, save

    weights = np.tile(np.float32(scores), (int(np.prod([n for n in shape if n != "batch"])), 1))
    graph = helper.make_graph(
        [
            helper.make_node("Flatten", ["x"], ["flat"], axis=0),
            helper.make_node("MatMul", ["flat", "weights"], ["scores"]),
            helper.make_node("ReduceMax", ["scores"], ["value"]),
        ],
        "policy",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in ("value", "scores")],
        [numpy_helper.from_array(weights, "weights")],
    )
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


@pytest.fixture
def observation():
    env = zoo.env("tic-tac-toe")
    env.reset()
    env.step(8)
    return env.observe("player_1")


@needs_onnx
@pytest.mark.parametrize("shape", [["batch", 18], [18], [1, 3, 3, 2], ["batch", 3, 3, 2]])
def test_it_takes_the_best_action_that_is_legal(tmp_path, observation, shape):
    bot = bot_for(save_model(tmp_path / "policy.onnx", shape, np.arange(9) - 20))
    assert bot.act(observation) == 7


@needs_onnx
def test_a_model_that_does_not_fit_is_refused_by_cause(tmp_path, observation):
    (tmp_path / "text.onnx").write_text("not a model")
    for path, cause in [
        (tmp_path / "missing.onnx", "cannot read"),
        (tmp_path / "text.onnx", "text.onnx is not a model"),
        (save_model(tmp_path / "wide.onnx", [20], range(9)), "takes 20 numbers, and .* has 18"),
        (save_model(tmp_path / "few.onnx", [18], range(8)), "each of this game's 9 actions"),
    ]:
        with pytest.raises(BotError, match=cause):
            bot_for(path).act(observation)


def test_a_package_finds_the_policy_and_takes_its_weights(tmp_path):
    bot = "from duelhall_lab import zoo\nclass Mine(zoo.OnnxBot):\n    model = 'policy.onnx'\n"
    files = {"mine.py": bot, "policy.onnx": "", "policy.onnx.data": ""}
    write_files(tmp_path, files | {"train.py": "import duelhall_lab"})
    assert read_package(tmp_path).manifest.entry == "mine.py"
    assert read_package(tmp_path / "mine.py").files.keys() == files.keys()
