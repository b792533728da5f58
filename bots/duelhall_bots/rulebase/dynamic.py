"""Dynamic scripting, after Spronck: each game's script is drawn by weights that results adjust.

Each group of a script is a rulebase. The rules that are drawn from it stand in its place, in the
order in which they are written.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, TypeAlias

from duelhall_bots.rulebase.expressions import clamp
from duelhall_bots.rulebase.syntax import Group, Item, Script
from duelhall_bots.rulebase.tuning import map_items

Drawn: TypeAlias = list[list[int]]
"""For each rulebase, the indexes of the rules that were drawn from it."""

# The drawn rules have their weights multiplied by these, before the total is restored. That goes
# for one that never applied too, or a rule that is no use would never lose its place. A win counts
# for much, as it is rare while there is most to learn.
_WIN_FACTOR = 20.0
_LOSS_FACTOR = 0.55

# The result is one bit for all the rulebases, and rewards a poor rule for the work of the others.
# So where a rulebase's own phase has been measured, the result's factor is raised to this power.
_RESULT_POWER = 0.25

# The logarithm of a phase's factor is its gain times the scale, plus the allowance, within the
# limit. The allowance lets the best rule keep its place against an opponent who is better still.
_GAIN_SCALE = 14.0
_ALLOWANCE = 0.4
_PHASE_LIMIT = 2.4

# As a share of the rulebase's mean weight. Any rule can come back when the opponent changes.
_MIN_WEIGHT = 0.002


class Phase(NamedTuple):
    """The stretch of a game in which a rulebase's drawn rules applied."""

    gain: float
    """The change in the learner's expected points, from -1 to 1."""

    turns: int

    @property
    def factor(self) -> float:
        # Luck adds up as the root of the turns, so a long phase says less for the same gain.
        exponent = _GAIN_SCALE * self.gain / math.sqrt(self.turns) + _ALLOWANCE
        return math.exp(clamp(exponent, _PHASE_LIMIT))


@dataclass(frozen=True)
class Rulebases:
    """A script whose groups are rulebases, with the weights that have been learnt so far."""

    script: Script
    size: int | None = None
    """How many rules are drawn from each rulebase. None means one."""

    def groups(self) -> list[Group]:
        return [item for item in self.script.walk() if isinstance(item, Group)]

    def draw(self, rng: Random) -> Drawn:
        """Draw rules by weight without replacement, using Efraimidis and Spirakis's keys."""
        keys = [
            [rule.weight and rule.weight / rng.expovariate(1) for rule in g.rules]
            for g in self.groups()
        ]
        return [self._highest(own) for own in keys]

    def heaviest(self) -> Drawn:
        return [self._highest([rule.weight for rule in group.rules]) for group in self.groups()]

    def script_of(self, drawn: Drawn) -> Script:
        """Return the script with each group replaced by its drawn rules."""
        places = iter(drawn)

        def chosen(item: Item) -> Iterator[Item]:
            if isinstance(item, Group):
                yield from (item.rules[place] for place in next(places))
            else:
                yield item

        return map_items(self.script, chosen)

    def after(self, drawn: Drawn, points: float, phases: Mapping[int, Phase]) -> "Rulebases":
        """Return the rulebases reweighted after a game that scored from 0 to 1 `points`.

        `phases` is by the index of the rulebase. One that is missing is judged by `points` alone.
        """
        # A place between the first and the last counts as part of a win or of a loss.
        result = (_WIN_FACTOR if points > 0.5 else _LOSS_FACTOR) ** abs(2 * points - 1)
        places = enumerate(drawn)

        def adjusted(item: Item) -> Iterator[Item]:
            if isinstance(item, Group):
                index, used = next(places)
                factor = result**_RESULT_POWER * phases[index].factor if index in phases else result
                weights = _reweight([rule.weight for rule in item.rules], used, factor)
                rules = (replace(r, weight=w) for r, w in zip(item.rules, weights, strict=True))
                item = replace(item, rules=tuple(rules))
            yield item

        return replace(self, script=map_items(self.script, adjusted))

    def _highest(self, keys: Sequence[float]) -> list[int]:
        live = sorted(
            (place for place, key in enumerate(keys) if key), key=lambda place: -keys[place]
        )
        return sorted(live[: self.size or 1])


def _reweight(weights: list[float], used: list[int], factor: float) -> list[float]:
    """Scale the used weights by `factor`, keeping the total.

    No weight falls to 0. One that is already 0 was switched off, and stays so.
    """
    total, live = math.fsum(weights), sum(map(bool, weights))
    if not used or factor == 1:
        return weights
    least = _MIN_WEIGHT * total / live
    moved = [weight * (factor if place in used else 1) for place, weight in enumerate(weights)]
    spare = [max(0, weight * total / sum(moved) - least) for weight in moved]
    share = (total - least * live) / sum(spare)
    return [weight and least + above * share for weight, above in zip(weights, spare, strict=True)]
