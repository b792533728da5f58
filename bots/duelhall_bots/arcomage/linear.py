"""How `greedy` plays Arcomage: one move ahead, by the weights of arcomage/arcomage-hd."""

import math

from duelhall_bots.arcomage.card_outcomes import CardOutcome
from duelhall_games.arcomage.constants import GENERATORS, RESOURCES, STATS

_WEIGHTS = {"tower": 3.67, "wall": 2.02, "bricks": 1.0, "gems": 1.28, "recruits": 1.05}
_WEIGHTS |= {maker: 18 * _WEIGHTS[made] for maker, made in zip(GENERATORS, RESOURCES, strict=True)}
_ENEMY = 1.08
_AGAIN = 46.0
_DISCARD_AGAIN = 27.6
_UNDISCARDABLE = 2.03
_DISCARD = -1 / 2.18


def worth(outcome: CardOutcome) -> float:
    """Return the weighted sum of what playing the card would change."""
    card = outcome.card
    change = sum(
        weight * (outcome.own_gain[stat] - _ENEMY * outcome.enemy_gain[stat])
        for stat, weight in _WEIGHTS.items()
    )
    return (
        change
        - _WEIGHTS[STATS[card.resource]] * outcome.shortfall
        + _AGAIN * card.again
        + _DISCARD_AGAIN * card.discard_again
        + _UNDISCARDABLE * (not card.discardable)
    )


def move_values(card: CardOutcome) -> dict[str, float]:
    """Return the worth of playing and of discarding a card. Discarding a bad one is worth more."""
    value = worth(card)
    played = math.inf if card.wins else -math.inf if card.loses else value
    return {card.play: played, card.discard: _DISCARD * value}


def linear_move(hand: list[CardOutcome], legal: list[str]) -> str:
    """Return the legal move of the highest worth."""
    values = {move: value for card in hand for move, value in move_values(card).items()}
    return max(legal, key=values.__getitem__)
