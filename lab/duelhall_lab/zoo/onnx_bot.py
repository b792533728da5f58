"""Lets a policy in an ONNX file play as a bot."""

import math
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from duelhall import BotError
from duelhall_lab.play.policy_turn import Observation
from duelhall_lab.zoo.policy_bot import PolicyBot
from duelhall_protocol import DuelhallError
from duelhall_protocol.extras import require_extra

_MASK = "action_mask"
_NUMPY_TYPES = {"float": "float32", "double": "float64"}


class OnnxBot(PolicyBot):
    """A bot that takes the legal action which an ONNX model scores highest.

    Subclass it and set `model`. It needs the extra `onnx`.
    """

    model: ClassVar[str | os.PathLike[str]]
    """The path of the model's file."""

    def __init__(self) -> None:
        if not hasattr(self, "model"):
            raise BotError(f'{type(self).__name__} needs a file, as in model = "policy.onnx"')
        self._model_file = Path(self.model).resolve()
        try:
            self._model_changed_ns = self._model_file.stat().st_mtime_ns
        except OSError as error:
            raise BotError(f"cannot read {self.model}: {error.strerror}") from None
        self._session()  # Now, as loading would take longer than a move may.

    def act(self, observation: Observation) -> int:
        legal = np.flatnonzero(observation[_MASK])
        return int(legal[self.scores(observation)[legal].argmax()])

    def scores(self, observation: Observation) -> NDArray[np.float64]:
        """Return the model's score for each action, whether or not it is legal.

        An action that a classifier has never seen scores 0.
        """
        session, actions = self._session(), len(observation[_MASK])
        inputs = {each.name: self._input(each, observation) for each in session.get_inputs()}
        for output in session.run(None, inputs):
            if isinstance(output, list) and isinstance(output[0], dict):
                if not output[0].keys() <= set(range(actions)):
                    raise BotError(
                        f"the classes of {self.model} are not actions 0 to {actions - 1}"
                    )
                return np.array([output[0].get(action, 0) for action in range(actions)], float)
            if isinstance(output, np.ndarray) and output.size == actions:
                return output.astype(np.float64).ravel()
        raise BotError(
            f"no output of {self.model} has a score for each of this game's {actions} actions; "
            "export a scikit-learn classifier with its default `zipmap`"
        )

    def _session(self) -> Any:
        return _load_session(self._model_file, self._model_changed_ns)

    def _input(self, wanted: Any, observation: Observation) -> NDArray[Any]:
        """Return the mask or the observation, in the shape and type of one of a model's inputs."""
        given = observation[_MASK if wanted.name == _MASK else "observation"]
        # The model leaves the size of a batch open, and may leave others open too.
        shape = [size if isinstance(size, int) else 1 for size in wanted.shape]
        if not all(isinstance(size, int) for size in wanted.shape[1:]):
            shape = [1, *given.shape] if len(shape) == given.ndim + 1 else [1, given.size]
        if math.prod(shape) != given.size:
            raise BotError(
                f"the input {wanted.name!r} of {self.model} takes {math.prod(shape)} numbers, and "
                f"this match has {given.size}; was it trained for other cards, seats or a game?"
            )
        element = wanted.type.removeprefix("tensor(").removesuffix(")")
        return given.reshape(shape).astype(_NUMPY_TYPES.get(element, element))


@lru_cache(maxsize=8)
def _load_session(file: Path, changed_ns: int) -> Any:
    """Load a model once for many games, and again when its file has changed."""
    try:
        require_extra("onnx", "onnxruntime")
    except DuelhallError as error:
        raise BotError(str(error)) from None
    # By default ONNX Runtime reports its use to its makers, from the moment that it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # A bot has one core.
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise BotError(f"{file.name} is not a model that ONNX Runtime can load: {error}") from None
