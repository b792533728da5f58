"""The bot `pattern`, which plays rock-paper-scissors by predicting its rival's next throw.

Several models each give a probability for every throw. They are mixed, with more weight on those
that have predicted well of late, and the bot makes the best reply to the mixture.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from duelhall import Bot, Choice, Turn
from duelhall_games.rock_paper_scissors.constants import LETTERS, THROWS
from duelhall_games.rock_paper_scissors.state import round_winner

_MOVES = range(len(THROWS))

# The lengths of the runs of latest rounds that are looked for earlier in the match.
_CONTEXT_LENGTHS = (1, 2, 3, 5, 8)

# Each throw counts as seen this often before any has been.
_SMOOTHING = 0.4

# A model's record fades by this factor each round, so that a rival who changes is followed.
_FADING = 0.95

# A predicted throw wins or loses one credit, and without credit the throws are random. A rival who
# knows this code thus gains only the first credit, and what is given back to try again.
_FIRST_CREDIT = 6
_MAX_CREDIT = 12
_ROUNDS_PER_NEW_CREDIT = 20


@dataclass
class _Record:
    """What the bot keeps from round to round."""

    credit: int = _FIRST_CREDIT
    log_likelihoods: dict[int, float] = field(default_factory=dict)
    forecasts: list[list[float]] = field(default_factory=list)
    """What each model predicted for the round that has just been played."""

    def update(self, own: int, rival: int, rounds_played: int) -> None:
        """Score the last round's forecasts and, unless it was random, its throw."""
        for model, forecast in enumerate(self.forecasts):
            earlier = self.log_likelihoods.get(model, 0.0)
            self.log_likelihoods[model] = _FADING * earlier + math.log(forecast[rival])
        if self.credit:
            gain = {0: 1, 1: -1, None: 0}[round_winner(own, rival)]
            self.credit = min(_MAX_CREDIT, self.credit + gain)
        elif rounds_played % _ROUNDS_PER_NEW_CREDIT == 0:
            self.credit = 1

    def mixture(self) -> list[float]:
        """Return the probability of each throw, by all the forecasts together."""
        records = [self.log_likelihoods.get(model, 0.0) for model in range(len(self.forecasts))]
        weights = [math.exp(record) for record in records]
        weighted = list(zip(weights, self.forecasts, strict=True))
        return [sum(w * each[move] for w, each in weighted) / sum(weights) for move in _MOVES]


class Pattern(Bot):
    """Finds a rival's bias, cycle or way of reacting. It throws at random when it is outguessed."""

    games = ("rock-paper-scissors",)

    def choose(self, turn: Turn) -> Choice:
        own, rival = turn.view["recent"][turn.seat], turn.view["recent"][1 - turn.seat]
        record: _Record = turn.memory.setdefault("record", _Record())
        if record.forecasts:
            record.update(LETTERS.index(own[-1]), LETTERS.index(rival[-1]), turn.turn)
        record.forecasts = _forecasts(own, rival)
        if not record.credit:
            return Choice(turn.rng.choice(turn.legal), "outguessed, so at random")
        expected = record.mixture()
        # Each throw beats the one before it, and loses to the one after it.
        gains = [expected[move - 1] - expected[move - 2] for move in _MOVES]
        move = turn.rng.choice([move for move in _MOVES if gains[move] == max(gains)])
        odds = ", ".join(f"{name} {p:.0%}" for name, p in zip(THROWS, expected, strict=True))
        return Choice(THROWS[move], f"expects {odds}")


def _forecasts(own: str, rival: str) -> list[list[float]]:
    """Return each model's probabilities for the rival's next throw, given both seats' throws."""
    rounds = "".join(
        str(3 * LETTERS.index(mine) + LETTERS.index(theirs))
        for mine, theirs in zip(own, rival, strict=True)
    )
    counts = [[rival.count(letter) for letter in LETTERS]]
    for history in (rival, own, rounds):
        counts += [_followers(history, length, rival) for length in _CONTEXT_LENGTHS]
    return [_probabilities(each) for each in counts]


def _followers(history: str, length: int, rival: str) -> list[int]:
    """Count the rival's throws after each earlier occurrence of the history's last rounds."""
    counts, context = [0] * len(THROWS), history[-length:]
    start = history.find(context)
    while 0 <= start < len(history) - length:
        counts[LETTERS.index(rival[start + length])] += 1
        start = history.find(context, start + 1)
    return counts


def _probabilities(counts: Sequence[int]) -> list[float]:
    total = sum(counts) + _SMOOTHING * len(counts)
    return [(count + _SMOOTHING) / total for count in counts]
