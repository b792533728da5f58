"""PBIL and clone fight. Each takes one step from some numbers to better ones."""

import statistics
from dataclasses import dataclass
from difflib import get_close_matches
from random import Random

from duelhall_lab.train.sparring import spar
from duelhall_lab.train.subjects import Subject, Values
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, seed_for
from duelhall_protocol import DuelhallError


def pbil_step(centre: Values, best: Values, second: Values, worst: Values, rate: float) -> Values:
    return {
        name: (1 - rate) * value + rate * (best[name] + second[name] - worst[name])
        for name, value in centre.items()
    }


@dataclass(frozen=True, kw_only=True)
class Evolution:
    ground: Ground
    subject: Subject
    start: Values
    locked: list[str]
    seed: int
    games: int
    """For each candidate."""

    spread: float
    """The deviation of a change, as a share of the number's size."""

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
        number: int,
        crew: Crew,
        *,
        population: int,
        rate: float,
        rival: Player | None,
    ) -> Values:
        """One generation. Without a `rival` its vectors play the centre."""
        rng, player = Random(seed_for(self.seed, "draw", number)), self.subject.player
        drawn = [self._around(centre, rng, share=1) for _ in range(population)]
        rival = rival or player(centre)
        pairs = [(player(values), rival) for values in drawn]
        scores = list(
            spar(self.ground, pairs, self.games, seed_for(self.seed, "train", number), crew)
        )
        best, second, *_, worst = (
            drawn[n] for n in sorted(range(population), key=lambda n: -scores[n].points)
        )
        stepped = self.subject.fitted(pbil_step(centre, best, second, worst, rate))
        stepped |= {name: centre[name] for name in self.locked}
        # Nobody has played the new centre, and one number that changes its sign can ruin it.
        pairs = [(player(stepped), rival), (player(centre), rival)]
        new, old = spar(self.ground, pairs, self.games, seed_for(self.seed, "step", number), crew)
        return stepped if new.points >= old.points else centre

    def clone_fight(self, champion: Values, number: int, crew: Crew) -> Values:
        """One round. A tie keeps the champion."""
        rng, player = Random(seed_for(self.seed, "draw", number)), self.subject.player
        mutant = self._around(champion, rng, share=0.5)
        pair = player(mutant), player(champion)
        (score,) = spar(self.ground, [pair], self.games, seed_for(self.seed, "train", number), crew)
        return mutant if score.value > 0.5 else champion

    def _around(self, values: Values, rng: Random, share: float) -> Values:
        """With about that share of the unlocked numbers changed, and at least one."""
        free = [name for name in values if name not in self.locked]
        chosen = [name for name in free if rng.random() < share] or [rng.choice(free)]
        # A number near 0 must still be able to move, and to change its sign.
        usual = statistics.median([abs(value) for value in self.start.values() if value] or [1])
        changed = {
            name: rng.gauss(values[name], self.spread * max(abs(values[name]), usual / 2))
            for name in chosen
        }
        return values | self.subject.fitted(changed)
