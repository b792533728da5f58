"""Chooses which families of cards to change, and the smallest change that should do."""

import math
from collections.abc import Container, Iterator, Sequence
from itertools import permutations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from duelhall_lab.stats.rates import Rate
from duelhall_lab.tune.families import Family, Setting, TunablePool
from duelhall_lab.tune.model import Array, StrengthModel

_NORMAL = NormalDist()

_AIM = 2 / 3
"""The middle share of the band that changes aim for. At its edge, a card fails half its checks."""

_SURE = 2.0
"""By how many standard errors a card must miss the aim to be changed."""

_PRICE_OF_CHANGE = 0.0015
"""The gain in win rate that one unit of `_size` must bring."""

_LEAST_GAIN = 0.002
_SHORTLIST = 40


class Band(NamedTuple):
    """The win rates that count as balanced."""

    low: float = 0.47
    high: float = 0.53

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def aim(self) -> float:
        """How far from the middle a changed card is meant to end."""
        return _AIM * (self.high - self.low) / 2

    def holds(self, rate: Rate) -> bool:
        return rate.games > 0 and self.low <= rate.value <= self.high

    def __str__(self) -> str:
        return f"{100 * self.low:g}% to {100 * self.high:g}%"


class Plan(NamedTuple):
    settings: list[Setting]
    stuck: dict[int, str]
    """Each card that surely misses the aim and that no change should help, with the reason."""


class Planner:
    """Plans one step from the present settings."""

    def __init__(
        self, pool: TunablePool, model: StrengthModel, settings: Sequence[Setting], band: Band
    ) -> None:
        self._pool, self._model, self._band = pool, model, band
        self._settings = list(settings)
        self._offsets = model.rates(settings) - band.middle
        self._errors = model.errors(list(enumerate(settings)))
        self.outside = set(np.flatnonzero(abs(self._offsets) > band.high - band.middle).tolist())
        """The cards that all the games so far put outside the band, before any planned change."""

    def plan(self, most: int | None = None) -> Plan:
        """Change up to `most` families, the furthest first, allowing for the changes before."""
        stuck, changed, waiting = dict[int, str](), 0, list(self._pool.families)
        while waiting and changed != most:
            waiting.remove(family := max(waiting, key=self._sure_miss))
            if self._sure_miss(family) > 0:
                setting = self._best_setting(family) or self._experiment(family)
                if setting is None:
                    stuck |= dict.fromkeys(family.cards, self._why_stuck(family))
            else:
                setting = self._smaller_change(family)
            if setting is not None:
                self._apply(family, setting)
                changed += 1
        return Plan(self._settings, stuck)

    def chance_of_passing(self, games: int, ignored: Container[int]) -> float:
        """Return the chance that so many new games show all cards in the band, but `ignored`."""
        of_sample = 0.25 * self._model.influence.diagonal() / (games * self._model.held_per_game)
        spreads = np.sqrt(self._errors**2 + of_sample)
        edge = self._band.high - self._band.middle
        return math.prod(
            _NORMAL.cdf((edge - offset) / spread) - _NORMAL.cdf((-edge - offset) / spread)
            for card, (offset, spread) in enumerate(zip(self._offsets, spreads, strict=True))
            if card not in ignored
        )

    def _sure_miss(self, family: Family) -> float:
        """Return by how much the family's worst card surely misses the aim. Below 0, it may not."""
        misses = abs(self._offsets) - _SURE * self._errors - self._band.aim
        return float(misses[family.cards].max())

    def _best_setting(self, family: Family) -> Setting | None:
        """Return the setting that best trades nearness to the aim against size of change."""
        present = max(self._miss(self._offsets[card], self._errors[card]) for card in family.cards)
        present += _PRICE_OF_CHANGE * self._size(family, [self._settings[c] for c in family.cards])
        scored = [
            # Half the error, or a setting that has not been tried would never seem worth trying.
            (self._miss(offset, error / 2) + _PRICE_OF_CHANGE * size, setting)
            for setting, offset, error, size in self._forecasts(family, self._candidates(family))
        ]
        return self._lowest(family, [each for each in scored if each[0] < present - _LEAST_GAIN])

    def _experiment(self, family: Family) -> Setting | None:
        """For a family outside the band, return a setting that is too little known to dismiss."""
        if self.outside.isdisjoint(family.cards):
            return None
        present = abs(self._offsets[family.cards].mean())
        hopeful = [
            (size, setting)
            for setting, offset, error, size in self._forecasts(family, self._candidates(family))
            if error > self._band.aim / 2 and abs(offset) - error < present - self._band.aim / 2
        ]
        return self._lowest(family, hopeful)

    def _lowest(self, family: Family, scored: list[tuple[float, Setting]]) -> Setting | None:
        """Return the setting with the lowest score, of those that the game accepts."""
        for _, setting in sorted(scored):
            settings = [
                setting if c in family.cards else own for c, own in enumerate(self._settings)
            ]
            if self._pool.accepts(settings):
                return setting
        return None

    def _why_stuck(self, family: Family) -> str:
        if not family.numbers:
            return "it has no number to change"
        whose = "its family's" if len(family.cards) > 1 else "its"
        if not family.free:
            return f"all {whose} numbers are locked"
        present = self._offsets[family.cards].mean()
        forecasts = self._forecasts(family, self._candidates(family))
        free = " or ".join(family.numbers[place].name for place in family.free)
        if any(offset * present < 0 for _, offset, _, _ in forecasts):
            reason = f"the next step of {free} that the lab tries would miss on the other side"
        else:
            reason = (
                f"no change of {free} should make it much {'weaker' if present > 0 else 'stronger'}"
            )
        locked = [n.name for place, n in enumerate(family.numbers) if place not in family.free]
        return f"{reason}, and {whose} lock holds {' and '.join(locked)}" if locked else reason

    def _smaller_change(self, family: Family) -> Setting | None:
        """Return a setting nearer the designer's, if one will surely do as well as the present."""
        present = self._size(family, [self._settings[card] for card in family.cards])
        if not present:
            return None
        smaller = [
            setting
            for setting in self._candidates(family)
            if self._size(family, [setting] * len(family.cards)) <= present - 1
        ]
        enough = [
            (size, setting)
            for setting, offset, error, size in self._forecasts(family, smaller)
            if abs(offset) + error <= self._band.aim
        ]
        return self._lowest(family, enough)

    def _candidates(self, family: Family) -> list[Setting]:
        """List the settings that the family might take next.

        Each is a card's first or present setting with one number at any value, and perhaps another
        at its next value.
        """
        present = {self._settings[card] for card in family.cards}
        found = present | {self._pool.start[card] for card in family.cards}
        for base in list(found):
            for place in family.free:
                found.update(_with(base, place, value) for value in family.numbers[place].guesses)
            for place, other in permutations(family.free, 2):
                found.update(
                    _with(_with(base, other, near), place, value)
                    for near in _next_values(family, other, base[other])
                    for value in family.numbers[place].guesses
                )
        return sorted(found - present if len(present) == 1 else found)

    def _forecasts(
        self, family: Family, settings: list[Setting]
    ) -> Iterator[tuple[Setting, float, float, float]]:
        """Yield the most promising settings, each with its offset, its error and its size."""
        if not settings:
            return
        first, influence = family.cards[0], self._model.influence[family.cards][:, family.cards]
        present = self._strengths(family)
        without = (self._offsets[family.cards] - influence @ present).mean()
        strengths = self._model.strengths([(first, setting) for setting in settings])
        offsets = without + strengths * influence.sum(axis=1).mean()
        sizes = np.array([self._size(family, [each] * len(family.cards)) for each in settings])
        rough = (abs(offsets) - self._band.aim / 2).clip(0) + _PRICE_OF_CHANGE * sizes
        best = np.argsort(rough, kind="stable")[:_SHORTLIST]
        errors = self._model.errors([(first, settings[place]) for place in best])
        for place, error in zip(best, errors, strict=True):
            yield settings[place], offsets[place], error, sizes[place]

    def _apply(self, family: Family, setting: Setting) -> None:
        before = self._strengths(family)
        for card in family.cards:
            self._settings[card] = setting
        self._offsets += self._model.influence[:, family.cards] @ (self._strengths(family) - before)

    def _strengths(self, family: Family) -> Array:
        return self._model.strengths([(card, self._settings[card]) for card in family.cards])

    def _miss(self, offset: float, error: float) -> float:
        """Return by how much a win rate is expected to miss the aim, given its estimate."""
        gaps = (side * offset - self._band.aim for side in (1, -1))
        error = max(error, 1e-9)
        return sum(
            gap * _NORMAL.cdf(gap / error) + error * _NORMAL.pdf(gap / error) for gap in gaps
        )

    def _size(self, family: Family, settings: Sequence[Setting]) -> float:
        """Return how much these settings change the family's mean card.

        Each changed number counts 1, and more the further it moves and the more that should do.
        """
        total = 0.0
        for card, setting in zip(family.cards, settings, strict=True):
            for number, old, new in zip(
                family.numbers, self._pool.start[card], setting, strict=True
            ):
                if new != old:
                    effect = abs(number.guesses[new] - number.guesses[old])
                    total += 1 + abs(new - old) / max(abs(new), abs(old)) + 10 * effect
        return total / len(family.cards)


def _with(setting: Setting, place: int, value: int) -> Setting:
    return (*setting[:place], value, *setting[place + 1 :])


def _next_values(family: Family, place: int, value: int) -> list[int]:
    """Return the values of a number that are one step weaker and one step stronger."""
    guesses = family.numbers[place].guesses
    values = sorted(guesses, key=guesses.__getitem__)
    index = values.index(value)
    return values[max(index - 1, 0) : index] + values[index + 1 : index + 2]
