"""Counts of wins, draws and losses."""

from collections import Counter
from dataclasses import dataclass

OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


@dataclass(frozen=True)
class Results:
    """How many games a player won, drew and lost."""

    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, outcomes: Counter[str]) -> "Results":
        return cls(outcomes["win"], outcomes["draw"], outcomes["loss"])
