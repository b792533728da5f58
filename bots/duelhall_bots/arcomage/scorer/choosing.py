"""Scores each move of a hand. Our seat is 0."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from duelhall_bots.arcomage.axes import Point
from duelhall_bots.arcomage.scorer.cubes import Cubes
from duelhall_bots.arcomage.scorer.market import EFFECTS, Market
from duelhall_bots.arcomage.scorer.plans import Planner, nudged
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.danger import Danger

# Past this a card is as good as out of reach.
_LONGEST_WAIT = 8


class Verdict(NamedTuple):
    card: Card
    plays: bool
    score: float
    """1 wins and 0 loses. Under the switch `change`, a half leaves things as they stand."""

    card_scores: list[float]
    """For playing each card in hand, whether or not that is legal."""

    is_risky: bool
    """Every move leaves a loss in one card."""


class Chooser:
    """For one pool and one set of parameters."""

    def __init__(self, game: Arcomage, given: Mapping[str, float]) -> None:
        self._given = given
        self._market = Market(game.pool, {name: given[f"price-{name}"] for name in EFFECTS})
        self._cubes = Cubes(given, self._market)
        self._shifts = {row["id"] for row in game.rules["cards"] if "swap wall" in row["effect"]}

    def choose(
        self, castles: Castles, hand: Sequence[Card], danger: Danger, must_discard: bool
    ) -> Verdict:
        self._cubes.begin(castles, hand, *self._shift(hand, danger))
        planner = Planner(self._given, self._cubes, hand, danger)
        verdict = self._verdict(planner, castles, hand, must_discard)
        if verdict.score == 0:
            planner.takes_risks = True
            verdict = self._verdict(planner, castles, hand, must_discard)
        if not self._given["change"]:
            return verdict
        now = self._cubes.standing(castles, 0)
        score, *scores = (
            nudged(level, math.log((1 - now) / now))
            for level in [verdict.score, *verdict.card_scores]
        )
        return verdict._replace(score=score, card_scores=scores)

    def point(self, castles: Castles, card: Card, place: int) -> Point:
        """Of a card in the hand that was last chosen from."""
        after = castles.copy()
        card.play(after, 0)
        return Point(*self._cubes.point(after, 1 << place))

    def _verdict(
        self, planner: Planner, castles: Castles, hand: Sequence[Card], must_discard: bool
    ) -> Verdict:
        given = self._given
        liking = given["play-bargain"] * given["bargains"]
        scores = [
            nudged(planner.play(castles, place), liking * self._market.bargain[card.id])
            for place, card in enumerate(hand)
        ]
        moves = [
            (card, True, score)
            for card, score in zip(hand, scores, strict=True)
            if not must_discard and card.cost <= castles.get(0, card.resource)
        ]
        spare = [place for place, card in enumerate(hand) if card.discardable]
        if not given["discards"]:
            has_play = any(score > 0 for *_, score in moves)
            spare = [] if has_play else sorted(spare, key=scores.__getitem__)[:1]
        for place in spare:
            score = planner.discard(castles, place, must_discard)
            moves.append((hand[place], False, nudged(score, -self._regret(castles, hand[place]))))
        # Of two wins, the one that needs no further move.
        best = max(moves, key=lambda move: (move[2], move[2] == 1 and not move[0].moves_again))
        return Verdict(*best, scores, planner.takes_risks)

    def _regret(self, castles: Castles, card: Card) -> float:
        """What a discard gives up beyond the plans, in log odds."""
        given = self._given
        wait = min(card.wait(castles, 0), _LONGEST_WAIT)
        return (
            given["discard-cost"]
            - given["wait-cost"] * wait
            + given["keep-free-move"] * card.moves_again
            + given["keep-bargain"] * given["bargains"] * self._market.bargain[card.id]
        )

    def _shift(self, hand: Sequence[Card], danger: Danger) -> tuple[float, float]:
        """The chance that they hold a Shift, and the lead at which it pays; below 0, never mind."""
        if not self._given["shift"] or any(card.id in self._shifts for card in hand):
            return 0, -1
        costs = [card.cost for card in danger.unseen if card.id in self._shifts]
        lead = min(costs, default=0) / self._market.stone_price / 2
        return danger.chance_of_holding(len(costs)), lead
