"""Finds the inputs that a game gives a network, and the traits that they are made of."""

from dataclasses import dataclass
from itertools import compress
from math import prod

import numpy as np
from numpy.typing import NDArray

from duelhall_games import Encoding, Game, Options, State, Unsupported
from duelhall_games.features import Features, SparseVector, Traits

# What `NetworkEvaluator` adds after a game's own inputs.
_EXTRA_TRAITS: list[Traits] = [{"base value": 1}, {"base size": 1}, {"constant": 1}]


class EncodedFeatures(Features):
    """The mover's observation, as the inputs for a game that has no features of its own.

    An observation of three dimensions is a board, with its planes last. A plane that is the same on
    every square becomes one input, as so many equal ones would drown the rest.
    """

    def __init__(self, game: Game, options: Options, encoding: Encoding) -> None:
        self._game, self._options, self._encoding = game, options, encoding
        self.most_active = prod(encoding.shape)
        self._planes = encoding.shape[2] if len(encoding.shape) == 3 else self.most_active

    def traits(self) -> list[Traits]:
        # In an observation of another size a number means something else.
        size, planes = self.most_active, self._planes
        squares = (
            {f"{index} of {size}": 0.5, f"plane {index % planes} of {size}": 0.25}
            for index in range(size if planes < size else 0)
        )
        return [*({f"all of plane {plane} of {size}": 1.0} for plane in range(planes)), *squares]

    def write(self, state: State, inputs: SparseVector) -> None:
        view = self._game.view(state.position(), state.to_move, self._options)
        observation = self._encoding.observe(view, None, state.to_move, ())
        for plane in range(self._planes):
            amounts = observation[plane :: self._planes]
            if amounts.count(amounts[0]) < len(amounts):
                for square in compress(range(len(amounts)), amounts):
                    inputs.add((square + 1) * self._planes + plane, amounts[square])
            elif amounts[0]:
                inputs.add(plane, amounts[0])


@dataclass(frozen=True, eq=False)
class Inputs:
    """A game's features, and a sparse table of how much each input has of each trait."""

    count: int
    trait_names: list[str]
    rows: NDArray[np.intp]
    """For each entry of the table its input, in rising order."""

    columns: NDArray[np.intp]
    """For each entry its index in `trait_names`."""

    amounts: NDArray[np.float32]


def features_of(game: Game, options: Options) -> Features:
    """Return the game's own features, or else its encoding. Raises `Unsupported` for neither."""
    if features := game.features():
        return features
    if encoding := game.encoding(options):
        return EncodedFeatures(game, options, encoding.for_seats(2))
    raise Unsupported(f"{game.id} has no `encoding`, which a network needs")


def inputs_of(features: Features) -> Inputs:
    inputs = [*features.traits(), *_EXTRA_TRAITS]
    numbers: dict[str, int] = {}
    entries = [
        (row, numbers.setdefault(name, len(numbers)), amount)
        for row, traits in enumerate(inputs)
        for name, amount in traits.items()
        if amount
    ]
    rows, columns, amounts = zip(*entries, strict=True)
    return Inputs(
        len(inputs), list(numbers), np.array(rows), np.array(columns), np.array(amounts, np.float32)
    )
