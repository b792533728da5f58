"""Scores a move together with the best that the rest of the hand can do after it.

Our seat is 0. In a plan the enemy only produces, and cards still to be drawn are ignored. Scores
run from 0, a loss, to 1, a win. `place` is a card's index in the hand.
"""

import math
from collections.abc import Mapping

import cython

from duelhall_bots.arcomage.scorer.axis_model import AxisModel
from duelhall_bots.arcomage.scorer.prices import CardPrices
from duelhall_bots.arcomage.scorer.situation import Situation
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_protocol.scoring import points_for

MAX_PLAN_TURNS = 3

# Past this a card is as good as out of reach.
MAX_WAIT_TURNS = cython.declare(cython.double, 8)

# The step of a plan that ends a turn. Any other step is the place of the card to play.
END_TURN = cython.declare(cython.int, 7)

# Only a certain loss or win scores 0 or 1. Any other score stays this far from them.
EPSILON = cython.declare(cython.double, 1e-9)


def add_log_odds(score: cython.double, log_odds: cython.double) -> cython.double:
    """Add `log_odds` to a score's log-odds. A win or a loss is neither made nor changed."""
    if log_odds == 0 or not 0 < score < 1:
        return score
    odds: cython.double = score * math.exp(min(20.0, max(-20.0, log_odds)))
    return min(1 - EPSILON, max(EPSILON, odds / (odds + 1 - score)))


class Planner:
    """A search over the orders in which one hand can be played, for up to three turns."""

    def __init__(
        self, parameters: Mapping[str, float], model: AxisModel, card_prices: CardPrices
    ) -> None:
        self._model, self._bargains = model, card_prices.bargain
        self._chains, self._safety = parameters["chains"] > 0, parameters["safety"] > 0
        self._turns = MAX_PLAN_TURNS if parameters["plans"] else 1
        self._discount = min(0.99, max(0.0, parameters["patience"]))
        self._tempo, self._later_tempo = parameters["tempo"], parameters["later-tempo"]
        self._fresh_card, self._free_discard = parameters["fresh-card"], parameters["free-discard"]
        self._discard_cost, self._wait_cost = parameters["discard-cost"], parameters["wait-cost"]
        self._keep_free_move = parameters["keep-free-move"]
        self._keep_bargain = parameters["keep-bargain"] * parameters["bargains"]
        self._play_bargain = parameters["play-bargain"] * parameters["bargains"]
        self._follows_plan = False
        self.takes_risks = False
        """Until this is set, a move that leaves a loss in one card scores as that loss."""
        self.plan = 0
        """The best steps after the move last scored, as octal digits with the first one lowest."""

    def begin(self, situation: Situation) -> None:
        """Prepare to score the moves of this situation."""
        self._model.begin(situation)
        self._castles, self._hand = situation.castles, situation.hand
        self._threats, self._must_discard = situation.threats, situation.must_discard
        self.takes_risks = False

    def score(self, place: cython.int, plays: cython.bint, plan: cython.int = -1) -> cython.double:
        """Score playing or discarding a card. A play pays as much of its cost as the stock covers.

        Given a `plan`, this follows it instead of searching for the best one.
        """
        self._follows_plan, self.plan = plan >= 0, max(plan, 0)
        card: Card = self._hand[place]
        bargain: cython.double = self._bargains[card.id]
        score: cython.double
        if plays:
            score = self._play(self._castles, place, 0, self._turns)
            return add_log_odds(score, self._play_bargain * bargain)
        if self._must_discard and self._chains:
            score = self._best_score(self._castles, 1 << place, self._turns)
        else:
            score = self._end_turn(self._castles, 1 << place, self._turns)
        cost: cython.double = (
            self._discard_cost
            - self._wait_cost * min(card.turns_to_afford(self._castles, 0), MAX_WAIT_TURNS)
            + self._keep_free_move * card.moves_again
            + self._keep_bargain * bargain
        )
        return add_log_odds(score, -cost)

    def _best_score(
        self, castles: Castles, used_mask: cython.int, turns: cython.int
    ) -> cython.double:
        """Return the best score from ending the turn or playing any unused, affordable card."""
        step: cython.int
        if self._follows_plan:
            step, self.plan = self.plan & 7, self.plan >> 3
            return self._take_step(castles, step, used_mask, turns)
        best: cython.double = self._take_step(castles, END_TURN, used_mask, turns)
        best_plan: cython.int = self.plan << 3 | END_TURN
        for step in range(len(self._hand)):
            card: Card = self._hand[step]
            if not used_mask >> step & 1 and card.cost <= castles.get(0, card.resource):
                self.plan = 0
                score: cython.double = self._take_step(castles, step, used_mask, turns)
                if score > best:
                    best, best_plan = score, self.plan << 3 | step
        self.plan = best_plan
        return best

    def _take_step(
        self, castles: Castles, step: cython.int, used_mask: cython.int, turns: cython.int
    ) -> cython.double:
        if step != END_TURN:
            return self._play(castles, step, used_mask, turns)
        score: cython.double = self._end_turn(castles, used_mask, turns)
        return score if turns == self._turns else add_log_odds(score, self._fresh_card)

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
        tempo: cython.double = self._tempo if turns == self._turns else self._later_tempo
        return add_log_odds(score, tempo + self._free_discard * card.discard_again)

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
