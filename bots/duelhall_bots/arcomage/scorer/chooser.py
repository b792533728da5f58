"""Scores every move of a hand and picks the best. Our seat is 0."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from duelhall_bots.arcomage.axes import Point
from duelhall_bots.arcomage.scorer.axis_model import AxisModel
from duelhall_bots.arcomage.scorer.planner import Planner, add_log_odds
from duelhall_bots.arcomage.scorer.prices import EFFECTS, CardPrices
from duelhall_bots.arcomage.scorer.situation import Situation
from duelhall_games.arcomage import Arcomage


class Move(NamedTuple):
    """Playing or discarding the card at a place in the hand, with the best plan to follow it."""

    place: int
    plays: bool
    score: float
    """1 is a win and 0 a loss."""

    plan: int
    is_risky: bool
    """Whether every move of the hand lets the enemy win with one card."""

    def name(self, situation: Situation) -> str:
        return f"{'play' if self.plays else 'discard'}:{situation.hand[self.place].id}"


class Explanation(NamedTuple):
    """The scores behind a move. With the switch `change`, a half means that nothing changes."""

    score: float
    cards: list[tuple[Point, float]]
    """The axes and the score after playing each card in hand, whether or not that is legal."""


class Chooser:
    """Chooses moves under one card pool and one set of parameters."""

    def __init__(self, game: Arcomage, parameters: Mapping[str, float]) -> None:
        self._parameters = parameters
        prices = CardPrices(game.pool, {name: parameters[f"price-{name}"] for name in EFFECTS})
        self._model = AxisModel(parameters, prices)
        self._planner = Planner(parameters, self._model, prices)

    def ranked_moves(self, situation: Situation) -> list[Move]:
        """Return the moves that the bot considers, with the best first."""
        self._planner.begin(situation)
        moves = self._moves(situation)
        if not any(move.score for move in moves):
            self._planner.takes_risks = True
            moves = self._moves(situation)

        def rank(move: Move) -> tuple[float, bool]:
            """Of two wins, prefer the one that needs no further move."""
            return move.score, move.score == 1 and not situation.hand[move.place].moves_again

        return sorted(moves, key=rank, reverse=True)

    def rescore(self, situation: Situation, moves: Sequence[Move]) -> list[float]:
        """Score another chooser's moves by their plans, which is far faster than searching."""
        self._planner.begin(situation)
        self._planner.takes_risks = moves[0].is_risky
        return [self._planner.score(move.place, move.plays, move.plan) for move in moves]

    def explain(self, situation: Situation, moves: Sequence[Move]) -> Explanation:
        """Explain the first of the situation's `ranked_moves`."""
        self._planner.begin(situation)
        self._planner.takes_risks = moves[0].is_risky
        now = self._model.standing(situation.castles, 0)
        offset = math.log((1 - now) / now) if self._parameters["change"] else 0
        known = {move.place: move.score for move in moves if move.plays}
        cards = []
        for place, card in enumerate(situation.hand):
            after = situation.castles.copy()
            card.play(after, 0)
            score = known[place] if place in known else self._planner.score(place, True)
            point = Point(*self._model.point(after, 1 << place))
            cards.append((point, add_log_odds(score, offset)))
        return Explanation(add_log_odds(moves[0].score, offset), cards)

    def _moves(self, situation: Situation) -> list[Move]:
        plays = [
            self._move(place, plays=True)
            for place, card in enumerate(situation.hand)
            if not situation.must_discard and card.cost <= situation.castles.get(0, card.resource)
        ]
        spare = [place for place, card in enumerate(situation.hand) if card.discardable]
        if not self._parameters["discards"]:
            if any(move.score for move in plays):
                return plays
            spare = sorted(spare, key=lambda place: self._planner.score(place, True))[:1]
        return plays + [self._move(place, plays=False) for place in spare]

    def _move(self, place: int, plays: bool) -> Move:
        score = self._planner.score(place, plays)
        return Move(place, plays, score, self._planner.plan, self._planner.takes_risks)
