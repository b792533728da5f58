"""Scores a move as one card with the best that the rest of the hand can do after it.

Our seat is 0. The enemy only produces, and a card that is still to be drawn is not counted on.
"""

import math
from collections.abc import Mapping, Sequence

import cython

from duelhall_bots.arcomage.scorer.cubes import Cubes
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.danger import Danger
from duelhall_games.values import Result

LONGEST_PLAN = 3

# What is not certain stays this far from 0 and 1.
DOUBT = cython.declare(cython.double, 1e-9)


def nudged(score: cython.double, log_odds: cython.double) -> cython.double:
    """A preference moves a score, but makes no win or loss and unmakes none."""
    if not 0 < score < 1:
        return score
    odds: cython.double = score * math.exp(min(20.0, max(-20.0, log_odds)))
    return min(1 - DOUBT, max(DOUBT, odds / (odds + 1 - score)))


class Planner:
    def __init__(
        self, given: Mapping[str, float], cubes: Cubes, hand: Sequence[Card], danger: Danger
    ) -> None:
        self._cubes, self._hand, self._danger = cubes, list(hand), danger
        self._chains, self._safety = given["chains"] > 0, given["safety"] > 0
        self._turns = LONGEST_PLAN if given["plans"] else 1
        self._patience, self._tempo = min(0.99, max(0.0, given["patience"])), given["tempo"]
        self._fresh_card, self._later_tempo = given["fresh-card"], given["later-tempo"]
        self.takes_risks = False
        """Until this is set, a move that leaves a loss in one card scores as that loss."""

    def play(self, castles: Castles, place: cython.int) -> cython.double:
        """A cost is paid as far as the stock goes."""
        return self._play(castles, place, 0, self._turns)

    def discard(self, castles: Castles, place: cython.int, forced: cython.bint) -> cython.double:
        if forced and self._chains:
            return self._best(castles, 1 << place, self._turns)
        return self._end_turn(castles, 1 << place, self._turns)

    def _best(self, castles: Castles, gone: cython.int, turns: cython.int) -> cython.double:
        best: cython.double = self._end_turn(castles, gone, turns)
        if turns < self._turns:
            best = nudged(best, self._fresh_card)
        place: cython.int
        for place in range(len(self._hand)):
            card: Card = self._hand[place]
            if not gone >> place & 1 and card.cost <= castles.get(0, card.resource):
                best = max(best, self._play(castles, place, gone, turns))
        return best

    def _play(
        self, castles: Castles, place: cython.int, gone: cython.int, turns: cython.int
    ) -> cython.double:
        card: Card = self._hand[place]
        after: Castles = castles.copy()
        card.play(after, 0)
        gone |= 1 << place
        if (result := after.verdict()) is not None:
            return _points(result)
        if not (self._chains and card.moves_again):
            return self._end_turn(after, gone, turns)
        score: cython.double = self._best(after, gone, turns)
        return nudged(score, self._tempo if turns == self._turns else self._later_tempo)

    def _end_turn(self, castles: Castles, gone: cython.int, turns: cython.int) -> cython.double:
        score: cython.double = self._cubes.standing(castles, gone)
        is_wary: cython.bint = self._safety and turns == self._turns
        if turns == 1 and not is_wary:
            return score
        later: Castles = castles.copy()
        later.produce(1)
        if (result := later.verdict()) is not None:
            return _points(result)
        risk: cython.double = self._danger.risk(later, 1) if is_wary else 0
        if risk and not self.takes_risks:
            return 0
        if turns > 1:
            later.produce(0)
            best: cython.double = 1 if later.verdict() else self._best(later, gone, turns - 1)
            score += self._patience * (best - score)
        return score * max(1 - risk, DOUBT)


def _points(result: Result) -> float:
    return 0.5 if result.winner is None else float(result.winner == 0)
