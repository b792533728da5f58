# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Runs a value network, quickly enough to be called for every leaf of a search."""

from array import array

import cython

from duelhall_games.features import Features, SparseVector
from duelhall_games.state import Evaluator, State

BLOCK = 32
"""A layer's width is a multiple of this many sums, which fit in a processor's vector registers."""

EXTRA_INPUTS = 3
"""After the game's own inputs come the base value, its size, and a constant 1."""


class Layer:
    """A fully connected layer of rectified linear units, which skips the inputs that are 0."""

    def __init__(self, weights: bytes, width: int) -> None:
        """`weights` is 32-bit floats: a row of `width` for each input."""
        self._weights = array("f", weights)
        if width < 1 or width % BLOCK or len(self._weights) % width:
            raise ValueError(f"a layer needs whole rows, of a multiple of {BLOCK} weights")
        self._input_count, self.width = len(self._weights) // width, width

    def apply(self, inputs: SparseVector, outputs: SparseVector) -> cython.int:
        """Replace `outputs` with the units that are above 0."""
        if len(outputs.indexes) < self.width:
            raise IndexError("the outputs have no room for the layer's units")
        entry: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        block: cython.Py_ssize_t
        count: cython.Py_ssize_t = 0
        for block in range(0, self.width, 32):
            sums = [0.0] * 32
            for entry in range(inputs.count):
                index: cython.Py_ssize_t = inputs.indexes[entry]
                if not 0 <= index < self._input_count:
                    raise IndexError(index)
                row: cython.Py_ssize_t = index * self.width + block
                amount: cython.float = inputs.amounts[entry]
                for unit in range(32):
                    sums[unit] += amount * self._weights[row + unit]
            # Without a branch, because a processor cannot predict which sums are positive.
            for unit in range(32):
                outputs.indexes[count], outputs.amounts[count] = block + unit, sums[unit]
                count += sums[unit] > 0
        outputs.count = count
        return 0


class NetworkEvaluator(Evaluator):
    """Gives the log-odds of winning: those of a base evaluator, plus a network's correction.

    After `value`, `inputs` and `base_value` are what the network was given, for training.
    """

    def __init__(
        self, features: Features, base: Evaluator | None, first: Layer, second: Layer, output: bytes
    ) -> None:
        """`second` has a last row for a constant 1. `output` is its weights and then a constant."""
        super().__init__()
        self._features, self._base, self._base_lead = features, base, base.LEAD if base else 1.0
        self._first, self._second, self._output_weights = first, second, array("f", output)
        if len(self._output_weights) != second.width + 1:
            raise ValueError("the output needs a weight for each unit of the second layer")
        self._base_input = first._input_count - EXTRA_INPUTS
        self.inputs = SparseVector(features.most_active + EXTRA_INPUTS)
        self._first_outputs = SparseVector(first.width + 1)
        self._second_outputs = SparseVector(second.width)

    def value(self, state: State, seat: cython.int) -> cython.double:
        self.base_value = 0.0
        if self._base is not None:
            self.base_value = self._base.value(state, state.to_move) / self._base_lead
        squashed: cython.double = 3 * self.base_value / (3 + abs(self.base_value))
        self.inputs.clear()
        self._features.write(state, self.inputs)
        entry: cython.Py_ssize_t
        for entry in range(self.inputs.count):
            if not 0 <= self.inputs.indexes[entry] < self._base_input:
                raise IndexError(
                    f"the features wrote input {self.inputs.indexes[entry]}, "
                    f"and list the traits of {self._base_input}"
                )
        self.inputs.add(self._base_input, squashed)
        self.inputs.add(self._base_input + 1, abs(squashed))
        self.inputs.add(self._base_input + 2, 1)
        self._first.apply(self.inputs, self._first_outputs)
        self._first_outputs.add(self._first.width, 1)
        self._second.apply(self._first_outputs, self._second_outputs)
        hidden: SparseVector = self._second_outputs
        correction: cython.float = self._output_weights[self._second.width]
        for entry in range(hidden.count):
            correction += hidden.amounts[entry] * self._output_weights[hidden.indexes[entry]]
        lead: cython.double = self.base_value + correction
        return lead if seat == state.to_move else -lead
