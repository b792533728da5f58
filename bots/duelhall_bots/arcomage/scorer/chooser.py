"""Scores every move of a hand and picks the best. Our seat is 0."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from duelhall_bots.arcomage.axes import Point
from duelhall_bots.arcomage.scorer.axis_model import AxisModel
from duelhall_bots.arcomage.scorer.planner import Planner, add_log_odds
from duelhall_bots.arcomage.scorer.prices import EFFECTS, CardPrices
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.threats import Threats

# Past this a card is as good as out of reach.
_MAX_WAIT_TURNS = 8


class Decision(NamedTuple):
    """The chosen card, whether it is played or discarded, and the scores behind that choice."""

    card: Card
    plays: bool
    score: float
    """1 is a win and 0 a loss. With the switch `change`, a half means no change."""

    card_scores: list[float]
    """The score for playing each card in hand, whether or not that is legal."""

    is_risky: bool
    """Whether every move lets the enemy win with one card."""


class Chooser:
    """Chooses moves under one card pool and one set of parameters."""

    def __init__(self, game: Arcomage, parameters: Mapping[str, float]) -> None:
        self._parameters = parameters
        effect_prices = {name: parameters[f"price-{name}"] for name in EFFECTS}
        self._prices = CardPrices(game.pool, effect_prices)
        self._model = AxisModel(parameters, self._prices)
        self._shift_cards = {
            row["id"] for row in game.rules["cards"] if "swap wall" in row["effect"]
        }

    def choose(
        self, castles: Castles, hand: Sequence[Card], threats: Threats, must_discard: bool
    ) -> Decision:
        self._model.begin(castles, hand, *self._shift_threat(hand, threats))
        planner = Planner(self._parameters, self._model, hand, threats)
        decision = self._decide(planner, castles, hand, must_discard)
        if decision.score == 0:
            planner.takes_risks = True
            decision = self._decide(planner, castles, hand, must_discard)
        if not self._parameters["change"]:
            return decision
        now = self._model.standing(castles, 0)
        score, *scores = (
            add_log_odds(level, math.log((1 - now) / now))
            for level in [decision.score, *decision.card_scores]
        )
        return decision._replace(score=score, card_scores=scores)

    def point(self, castles: Castles, card: Card, place: int) -> Point:
        """Return the axes after playing a card of the hand that `choose` last saw."""
        after = castles.copy()
        card.play(after, 0)
        return Point(*self._model.point(after, 1 << place))

    def _decide(
        self, planner: Planner, castles: Castles, hand: Sequence[Card], must_discard: bool
    ) -> Decision:
        parameters = self._parameters
        bargain_weight = parameters["play-bargain"] * parameters["bargains"]
        scores = [
            add_log_odds(
                planner.play(castles, place), bargain_weight * self._prices.bargain[card.id]
            )
            for place, card in enumerate(hand)
        ]
        moves = [
            (card, True, score)
            for card, score in zip(hand, scores, strict=True)
            if not must_discard and card.cost <= castles.get(0, card.resource)
        ]
        spare = [place for place, card in enumerate(hand) if card.discardable]
        if not parameters["discards"]:
            has_play = any(score > 0 for *_, score in moves)
            spare = [] if has_play else sorted(spare, key=scores.__getitem__)[:1]
        for place in spare:
            score = planner.discard(castles, place, must_discard)
            cost = self._discard_cost(castles, hand[place])
            moves.append((hand[place], False, add_log_odds(score, -cost)))
        # Of two wins, the one that needs no further move.
        best = max(moves, key=lambda move: (move[2], move[2] == 1 and not move[0].moves_again))
        return Decision(*best, scores, planner.takes_risks)

    def _discard_cost(self, castles: Castles, card: Card) -> float:
        """Return the cost of discarding a card beyond what the plans show, in log-odds."""
        parameters = self._parameters
        turns_to_afford = min(card.turns_to_afford(castles, 0), _MAX_WAIT_TURNS)
        return (
            parameters["discard-cost"]
            - parameters["wait-cost"] * turns_to_afford
            + parameters["keep-free-move"] * card.moves_again
            + parameters["keep-bargain"] * parameters["bargains"] * self._prices.bargain[card.id]
        )

    def _shift_threat(self, hand: Sequence[Card], threats: Threats) -> tuple[float, float]:
        """Return the chance that the enemy holds a Shift, and the wall lead at which it pays.

        A negative lead means that Shift is to be ignored.
        """
        if not self._parameters["shift"] or any(card.id in self._shift_cards for card in hand):
            return 0, -1
        costs = [card.cost for card in threats.unseen if card.id in self._shift_cards]
        lead = min(costs, default=0) / self._prices.stone_price / 2
        return threats.chance_of_holding(len(costs)), lead
