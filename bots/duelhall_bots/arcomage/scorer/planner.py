"""Scores a move together with the best that the rest of the hand can do after it.

Our seat is 0. In a plan the enemy only produces, and cards still to be drawn are ignored. Scores
run from 0, a loss, to 1, a win. `place` is a card's index in the hand.
"""

import math
from collections.abc import Mapping, Sequence

import cython

from duelhall_bots.arcomage.scorer.axis_model import AxisModel
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.threats import Threats
from duelhall_protocol.scoring import points_for

MAX_PLAN_TURNS = 3

# Only a certain loss or win scores 0 or 1. Any other score stays this far from them.
EPSILON = cython.declare(cython.double, 1e-9)


def add_log_odds(score: cython.double, log_odds: cython.double) -> cython.double:
    """Add `log_odds` to a score's log-odds. A win or a loss is neither made nor changed."""
    if not 0 < score < 1:
        return score
    odds: cython.double = score * math.exp(min(20.0, max(-20.0, log_odds)))
    return min(1 - EPSILON, max(EPSILON, odds / (odds + 1 - score)))


class Planner:
    """A search over the orders in which one hand can be played, for up to three turns."""

    def __init__(
        self,
        parameters: Mapping[str, float],
        model: AxisModel,
        hand: Sequence[Card],
        threats: Threats,
    ) -> None:
        self._model, self._hand, self._threats = model, list(hand), threats
        self._chains, self._safety = parameters["chains"] > 0, parameters["safety"] > 0
        self._turns = MAX_PLAN_TURNS if parameters["plans"] else 1
        self._discount = min(0.99, max(0.0, parameters["patience"]))
        self._tempo = parameters["tempo"]
        self._fresh_card, self._later_tempo = parameters["fresh-card"], parameters["later-tempo"]
        self.takes_risks = False
        """Until this is set, a move that leaves a loss in one card scores as that loss."""

    def play(self, castles: Castles, place: cython.int) -> cython.double:
        """Score playing a card, paying as much of its cost as the stock covers."""
        return self._play(castles, place, 0, self._turns)

    def discard(self, castles: Castles, place: cython.int, forced: cython.bint) -> cython.double:
        """Score discarding a card. After a `forced` discard it is our move again."""
        if forced and self._chains:
            return self._best_score(castles, 1 << place, self._turns)
        return self._end_turn(castles, 1 << place, self._turns)

    def _best_score(
        self, castles: Castles, used_mask: cython.int, turns: cython.int
    ) -> cython.double:
        """Return the best score from ending the turn or playing any unused, affordable card."""
        best: cython.double = self._end_turn(castles, used_mask, turns)
        if turns < self._turns:
            best = add_log_odds(best, self._fresh_card)
        place: cython.int
        for place in range(len(self._hand)):
            card: Card = self._hand[place]
            if not used_mask >> place & 1 and card.cost <= castles.get(0, card.resource):
                best = max(best, self._play(castles, place, used_mask, turns))
        return best

    def _play(
        self, castles: Castles, place: cython.int, used_mask: cython.int, turns: cython.int
    ) -> cython.double:
        card: Card = self._hand[place]
        after: Castles = castles.copy()
        card.play(after, 0)
        used_mask |= 1 << place
        if (result := after.outcome()) is not None:
            return points_for(0, result.winner)
        if not (self._chains and card.moves_again):
            return self._end_turn(after, used_mask, turns)
        score: cython.double = self._best_score(after, used_mask, turns)
        return add_log_odds(score, self._tempo if turns == self._turns else self._later_tempo)

    def _end_turn(
        self, castles: Castles, used_mask: cython.int, turns: cython.int
    ) -> cython.double:
        """Score ending the turn here, given the enemy's threats and our remaining `turns`."""
        score: cython.double = self._model.standing(castles, used_mask)
        checks_safety: cython.bint = self._safety and turns == self._turns
        if turns == 1 and not checks_safety:
            return score
        later: Castles = castles.copy()
        later.produce(1)
        if (result := later.outcome()) is not None:
            return points_for(0, result.winner)
        risk: cython.double = self._threats.risk(later, 1) if checks_safety else 0
        if risk and not self.takes_risks:
            return 0
        if turns > 1:
            later.produce(0)
            best: cython.double = (
                1 if later.outcome() else self._best_score(later, used_mask, turns - 1)
            )
            score += self._discount * (best - score)
        return score * max(1 - risk, EPSILON)
