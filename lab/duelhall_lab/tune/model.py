"""Estimates how strong each card is under any numbers, from all the games played so far.

A seat's chance of winning is taken to be a half, plus the strengths of its cards, less those of its
opponent's. The strengths are fitted to all cards and rounds at once, by Gaussian process
regression. Its prior says that a family's cards are alike, and that a change of a number does
roughly what the game guesses. So a card that has not changed keeps its evidence, and a new setting
has a forecast.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import Setting, TunablePool

Array: TypeAlias = NDArray[np.float64]

Version: TypeAlias = tuple[int, Setting]
"""A card's place in the pool, and its numbers."""

_VARIANCE_OF_A_GAME = 0.25

# The prior's standard deviations: of strengths, and of a guess's error as a share of the guess.
_BETWEEN_FAMILIES = 0.1
_WITHIN_A_FAMILY = 0.003
_GUESS_OF_A_NUMBER = 0.4
_UNEVEN_STEPS = 0.003
"""The variance of a step that has nothing to do with other steps, for each unit of its guess."""

_SIDE_EFFECTS = 0.04
"""How far a change moves each other card's strength, as a share of its own size."""


class Round(NamedTuple):
    """Games that were played with one setting for each card."""

    settings: list[Setting]
    counts: Counts


class _Features(NamedTuple):
    """What the prior knows of some versions. Each array has a row for each."""

    cards: NDArray[np.intp]
    families: NDArray[np.intp]
    guesses: Array
    """For each of the card's numbers, the guessed effect of its difference from the start."""

    by_group: Array
    """The likely error of those guesses, summed for each group of numbers."""


class StrengthModel:
    """The cards' strengths, as the games of `rounds` show them. The last round is the present."""

    def __init__(self, pool: TunablePool, rounds: Sequence[Round]) -> None:
        self._pool = pool
        numbers = [number for family in pool.families for number in family.numbers]
        self._groups = {name: n for n, name in enumerate(dict.fromkeys(n.group for n in numbers))}
        self._width = max(len(family.numbers) for family in pool.families)
        versions = list(dict.fromkeys(v for each in rounds for v in enumerate(each.settings)))
        self._seen = self._features(versions)
        precision, evidence = self._evidence(rounds, {v: n for n, v in enumerate(versions)})
        system = np.eye(len(versions)) + precision @ _covariance(self._seen, self._seen)
        surprise = evidence - precision @ self._seen.guesses.sum(axis=1)
        self._weights = np.linalg.solve(system, surprise)
        self._certainty = np.linalg.solve(system, precision)

        held = np.maximum(sum(each.counts.held for each in rounds), 1)
        self.influence: Array = sum(each.counts.together for each in rounds) / held[:, None]
        """How much the row's win rate rises with the column's strength."""

        self.held_per_game: Array = held / sum(each.counts.games for each in rounds)

    def strengths(self, versions: Sequence[Version]) -> Array:
        features = self._features(versions)
        means: Array = features.guesses.sum(axis=1)
        return means + _covariance(features, self._seen) @ self._weights

    def errors(self, versions: Sequence[Version]) -> Array:
        """Return the standard error of the win rate that each version would have."""
        features = self._features(versions)
        shared = _covariance(features, self._seen)
        explained = ((shared @ self._certainty) * shared).sum(axis=1)
        variances = _covariance(features, features).diagonal() - explained
        errors: Array = np.sqrt(variances.clip(1e-12)) * self.influence.diagonal()[features.cards]
        return errors

    def rates(self, settings: Sequence[Setting]) -> Array:
        """Return the win rate that each card would have in a pool with these settings."""
        return 0.5 + self.influence @ self.strengths(list(enumerate(settings)))

    def _evidence(self, rounds: Sequence[Round], place: dict[Version, int]) -> tuple[Array, Array]:
        """Return the two sides of the normal equations, by version."""
        precision, evidence = np.zeros((len(place), len(place))), np.zeros(len(place))
        guessed = self._seen.guesses.sum(axis=1)
        present = guessed[[place[version] for version in enumerate(rounds[-1].settings)]]
        for settings, counts in rounds:
            rows = [place[version] for version in enumerate(settings)]
            # A card's strength depends on the others, so games with another pool count for less.
            drift = _SIDE_EFFECTS**2 * ((guessed[rows] - present) ** 2).sum()
            weight = 1 / (_VARIANCE_OF_A_GAME + drift * counts.together.diagonal().mean())
            precision[np.ix_(rows, rows)] += weight * counts.together
            evidence[rows] += weight * (counts.points - counts.held / 2)
        return precision, evidence

    def _features(self, versions: Sequence[Version]) -> _Features:
        cards = [card for card, _ in versions]
        families = [self._pool.family_of[card] for card in cards]
        guesses = np.zeros((len(versions), self._width))
        by_group = np.zeros((len(versions), len(self._groups)))
        for row, (family, (_, setting)) in enumerate(zip(families, versions, strict=True)):
            for place, number in enumerate(self._pool.families[family].numbers):
                guess = number.guesses[setting[place]] - number.guesses[number.value]
                guesses[row, place] = guess
                by_group[row, self._groups[number.group]] += number.doubt * guess
        return _Features(np.array(cards), np.array(families), guesses, by_group)


def _covariance(rows: _Features, columns: _Features) -> Array:
    """Return the prior covariance of the strengths of two lists of versions."""
    covariance: Array = rows.by_group @ columns.by_group.T
    covariance += _WITHIN_A_FAMILY**2 * (rows.cards[:, None] == columns.cards)
    related = np.nonzero(rows.families[:, None] == columns.families)
    ours, theirs = rows.guesses[related[0]], columns.guesses[related[1]]
    shared_steps = np.minimum(abs(ours), abs(theirs)) * (ours * theirs > 0)
    of_numbers = _GUESS_OF_A_NUMBER**2 * ours * theirs + _UNEVEN_STEPS * shared_steps
    covariance[related] += _BETWEEN_FAMILIES**2 + of_numbers.sum(axis=1)
    return covariance
