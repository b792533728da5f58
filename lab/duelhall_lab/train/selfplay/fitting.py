"""Moves a network's weights towards the labels of some examples, with autograd's Adam."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive
from autograd.misc.optimizers import adam
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from duelhall_bots.learned.evaluator import BLOCK
from duelhall_bots.learned.inputs import Inputs
from duelhall_bots.learned.network import Network
from duelhall_lab.train.selfplay.games import Examples

Weights: TypeAlias = list[NDArray[np.floating[Any]]]
"""Those of the first layer by trait, of the second layer, and of the output."""

# A round with fewer examples than this is passed over twice.
_WANTED_EXAMPLES = 150_000
_MAX_PASSES = 2

_DECIMALS = 4


def random_layers(inputs: Inputs, width: int, spread: float, seed: int) -> dict[str, Any]:
    """Return the layers of an untrained `Network`. Its output is 0, so it corrects nothing."""
    rng = np.random.default_rng(seed)
    first = rng.normal(0, spread, (len(inputs.trait_names), width))
    second = rng.normal(0, width**-0.5, (width + 1, BLOCK))
    return _as_fields(inputs, [first, second, np.zeros(BLOCK + 1)])


def fit(
    network: Network,
    inputs: Inputs,
    parts: Sequence[Examples],
    rate: float,
    batch_size: int,
    seed: int,
) -> Network:
    """Return the network after some steps down the examples' cross-entropy, at a learning rate."""
    traits = csr_array((inputs.amounts, (inputs.rows, inputs.columns)))
    states, base_values, labels = _join(parts, inputs.count)
    batches = _batches(len(labels), batch_size, seed)

    def loss(weights: Weights, step: int) -> Any:
        batch = batches[step]
        log_odds = base_values[batch] + corrections(weights, traits, states[batch])
        return anp.mean(anp.logaddexp(0, log_odds) - labels[batch] * log_odds)

    start = [network.first_layer(inputs), np.array(network.second), np.array(network.output)]
    # The mean of the second half of the steps is far less noisy than the last one.
    totals, kept = (
        [np.zeros(layer.shape) for layer in start],
        range(len(batches) // 2, len(batches)),
    )

    def add_to_totals(weights: Weights, step: int, _: Weights) -> None:
        if step in kept:
            for total, layer in zip(totals, weights, strict=True):
                total += layer

    with threadpool_limits(1):  # More gain nothing here, and then spin while the games need a core.
        adam(grad(loss), start, add_to_totals, num_iters=len(batches), step_size=rate, eps=1e-5)
    fields = _as_fields(inputs, [total / len(kept) for total in totals])
    # A trait that this pool lacks keeps its weights.
    return network.model_copy(update=fields | {"first": network.first | fields["first"]})


def corrections(weights: Weights, traits: csr_array, states: csr_array) -> Any:
    """Return what `NetworkEvaluator` would add to the base value of each state."""
    first, second, output = weights
    hidden = _rectify(_times(states, _times(traits, first)))
    hidden = _rectify(hidden @ second[:-1] + second[-1])
    return hidden @ output[:-1] + output[-1]


@primitive  # type: ignore[untyped-decorator]
def _times(sparse: csr_array, dense: Any) -> Any:
    """Multiply a constant sparse matrix by a dense one, which autograd cannot do by itself."""
    return sparse @ dense.astype(np.float32)


defvjp(_times, None, lambda _, sparse, __: lambda slope: sparse.T @ slope.astype(np.float32))


def _rectify(sums: Any) -> Any:
    return sums * (sums > 0)


def _batches(count: int, size: int, seed: int) -> list[NDArray[np.int64]]:
    """Return the numbers of the examples for each step."""
    rng = np.random.default_rng(seed)
    passes = min(max(round(_WANTED_EXAMPLES / count), 1), _MAX_PASSES)
    steps = max(count // size, 1)
    return [part for _ in range(passes) for part in np.array_split(rng.permutation(count), steps)]


def _join(parts: Sequence[Examples], input_count: int) -> tuple[csr_array, Any, Any]:
    """Return all the examples' inputs as a matrix, their base values, and their labels."""
    counts, indexes, amounts, base_values, labels = (
        np.frombuffer(b"".join(column), kind)
        for column, kind in zip(zip(*parts, strict=True), "iifff", strict=True)
    )
    starts = np.cumsum(np.pad(counts, (1, 0)), dtype=np.int32)
    return csr_array((amounts, indexes, starts), (len(labels), input_count)), base_values, labels


def _as_fields(inputs: Inputs, weights: Weights) -> dict[str, Any]:
    first, second, output = (layer.round(_DECIMALS).tolist() for layer in weights)
    return {
        "first": dict(zip(inputs.trait_names, first, strict=True)),
        "second": second,
        "output": output,
    }
