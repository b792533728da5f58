"""PBIL and clone fight: two ways to take one step from a bot's numbers to better ones."""

import math
import operator
import statistics
from dataclasses import dataclass
from difflib import get_close_matches
from random import Random

from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.bots import PinnedBot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.train.scoring import play_pairings
from duelhall_lab.train.trainables import Trainable, Values
from duelhall_protocol import DuelhallError

# A match of 20 games misses the true score by 11 points as a rule, which is more than a step
# gains or loses. Taking every step that wins one match is a random walk, and from good numbers a
# random walk leads downhill. So a challenger must lead by this many standard errors.
_CLEAR_LEAD = 1.65
_MAX_MATCHES = 10


def pbil_step(centre: Values, best: Values, second: Values, worst: Values, rate: float) -> Values:
    """Move the centre towards the best two candidates, and away from the worst."""
    return {
        name: (1 - rate) * value + rate * (best[name] + second[name] - worst[name])
        for name, value in centre.items()
    }


@dataclass(frozen=True)
class Evolution:
    """The settings that both methods share. `pbil` and `clone_fight` each take one step."""

    config: GameConfig
    trainable: Trainable
    start: Values
    locked: list[str]
    seed: int
    games: int
    """How many games each candidate plays."""

    spread: float
    """The standard deviation of a change, as a share of the number's size."""

    def __post_init__(self) -> None:
        for name in self.locked:
            if name not in self.start:
                near = get_close_matches(name, self.start, n=1) or list(self.start)
                raise DuelhallError(f"there is no number {name!r} to lock; try {', '.join(near)}")
        if not self.start.keys() - self.locked:
            raise DuelhallError("there is no number left to train; a script needs a `defconst`")

    def pbil(
        self,
        centre: Values,
        step: int,
        executor: JobExecutor,
        *,
        population: int,
        rate: float,
        opponent: PinnedBot | None,
    ) -> Values:
        """Return the centre after one generation. Candidates play `opponent`, or the centre."""
        rng, rival = self._rng(step), opponent or self.trainable.bot(centre)
        candidates = [self._mutate(centre, rng, share=1) for _ in range(population)]
        scores = self._points(candidates, rival, ("train", step), executor)
        ranking = sorted(range(population), key=lambda index: -sum(scores[index]))
        best, second, *_, worst = (candidates[index] for index in ranking)
        moved = self.trainable.clamp(pbil_step(centre, best, second, worst, rate))
        moved |= {name: centre[name] for name in self.locked}
        return moved if self._is_better(moved, centre, opponent, step, executor) else centre

    def clone_fight(self, champion: Values, step: int, executor: JobExecutor) -> Values:
        """Play a mutant against the champion, and return the mutant if it wins clearly."""
        mutant = self._mutate(champion, self._rng(step), share=0.5)
        return mutant if self._is_better(mutant, champion, None, step, executor) else champion

    def _is_better(
        self,
        challenger: Values,
        holder: Values,
        opponent: PinnedBot | None,
        step: int,
        executor: JobExecutor,
    ) -> bool:
        """Play matches on fresh deals until the challenger leads clearly, or no longer leads.

        The two play each other, or both play `opponent`.
        """
        gains: list[float] = []
        for match in range(1, _MAX_MATCHES + 1):
            purpose = ("step", step, match)
            if opponent:
                new, old = self._points([challenger, holder], opponent, purpose, executor)
                gains += map(operator.sub, new, old)
            else:
                (new,) = self._points([challenger], self.trainable.bot(holder), purpose, executor)
                gains += (points - 0.5 for points in new)
            # The standard error comes from the games themselves, so draws do not hide a lead.
            lead = sum(gains) / (math.hypot(*gains) or 1)
            if not 0 < lead < _CLEAR_LEAD:
                break
        return lead >= _CLEAR_LEAD

    def _rng(self, step: int) -> Random:
        return Random(derive_seed(self.seed, "draw", step))

    def _points(
        self,
        candidates: list[Values],
        opponent: PinnedBot,
        purpose: tuple[str | int, ...],
        executor: JobExecutor,
    ) -> list[list[float]]:
        pairings = [(self.trainable.bot(values), opponent) for values in candidates]
        seed = derive_seed(self.seed, *purpose)
        return play_pairings(self.config, pairings, self.games, seed, executor)

    def _mutate(self, values: Values, rng: Random, share: float) -> Values:
        """Change about this share of the unlocked numbers, and at least one."""
        free = [name for name in values if name not in self.locked]
        chosen = [name for name in free if rng.random() < share] or [rng.choice(free)]
        # A number near 0 must still be able to move, and to change its sign.
        typical = statistics.median([abs(value) for value in self.start.values() if value] or [1])
        changed = {
            name: rng.gauss(values[name], self.spread * max(abs(values[name]), typical / 2))
            for name in chosen
        }
        return values | self.trainable.clamp(changed)
