"""Counts what the players of a load have seen."""

import math
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class LoadStats:
    """The moves, finished matches, states and errors since the last `take`."""

    delays: list[float] = field(default_factory=list)
    """For each move, the seconds from sending it until the opponent had the new state."""

    finished: int = 0
    states: int = 0
    state_bytes: int = 0
    errors: Counter[str] = field(default_factory=Counter)

    @property
    def moves(self) -> int:
        return len(self.delays)

    def take(self) -> "LoadStats":
        """Return the counts so far, and reset them."""
        taken = LoadStats(**vars(self))
        vars(self).update(vars(LoadStats()))
        return taken

    def delay_ms(self, percentile: float) -> float:
        """Return a percentile of the delays. It is by nearest rank, so always one that was seen."""
        self.delays.sort()
        return 1000 * self.delays[math.ceil(self.moves * percentile / 100) - 1]
