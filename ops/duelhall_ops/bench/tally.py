"""What the players have seen."""

import math
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    delays: list[float] = field(default_factory=list)
    """For each move, the seconds from sending it until the opponent had the new state."""

    finished: int = 0
    states: int = 0
    state_bytes: int = 0
    errors: Counter[str] = field(default_factory=Counter)

    @property
    def moves(self) -> int:
        return len(self.delays)

    def take(self) -> "Tally":
        """Returns the count so far, and begins anew."""
        taken = Tally(**vars(self))
        vars(self).update(vars(Tally()))
        return taken

    def delay_ms(self, percentile: float) -> float:
        """By nearest rank, so always a delay that was seen."""
        self.delays.sort()
        return 1000 * self.delays[math.ceil(self.moves * percentile / 100) - 1]
