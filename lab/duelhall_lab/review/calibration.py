"""Corrects a search's estimates, so that of the positions called 70% about 70% are won."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

FILE_NAME = "calibration.json"
"""The fitted numbers by game. `python -m benchmarks.calibration fit` writes it."""


class Calibration(NamedTuple):
    """A linear map of the log-odds. It keeps the order of the moves, and a proven 0 or 1."""

    slope: float = 1.0
    offset: float = 0.0
    """Added only where something is hidden, as samples may favour or slight the rival."""

    def __call__(self, estimate: float, is_open: bool) -> float:
        if not 0 < estimate < 1:
            return min(1.0, max(0.0, estimate))
        log_odds = self.slope * math.log(estimate / (1 - estimate))
        log_odds += 0 if is_open else self.offset
        return 1 / (1 + math.exp(-log_odds))


def calibration_for(game_id: str) -> Calibration | None:
    """Return the shipped calibration of a game, if it has one."""
    return _shipped().get(game_id)


@cache
def _shipped() -> dict[str, Calibration]:
    fitted = json.loads(files(__package__).joinpath(FILE_NAME).read_bytes())
    return {game: Calibration(**numbers) for game, numbers in fitted.items()}
