"""The inputs of a value network for Arcomage.

The mover's inputs come first and the rival's second. Each side has one input for each value of each
of its measures, and then one for each card at each wait until it can be paid for.
"""

from collections.abc import Sequence

import cython

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.features import Features, SparseVector, Traits, between_knots
from duelhall_games.state import State

TOWER = cython.declare(cython.int, constants.STATS.index("tower"))
WALL = cython.declare(cython.int, constants.STATS.index("wall"))
QUARRY = cython.declare(cython.int, constants.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, constants.STATS.index("bricks"))

_HEIGHTS = (0, 1, 2, 3, 5, 7, 9, 12, 15, 20, 25, 30, 40, 50, 70, 127)
_INCOMES = (1, 2, 3, 4, 5, 6, 8, 12)
_STOCKS = (0, 3, 6, 10, 15, 20, 30, 50, 127)

# Each measure's knots, in the order in which `write` numbers the measures.
_MEASURES = {
    **dict.fromkeys(("tower", "floors to win", "wall", "tower and wall"), _HEIGHTS),
    **dict.fromkeys(constants.GENERATORS, _INCOMES),
    **dict.fromkeys(constants.RESOURCES, _STOCKS),
    "turns to hoard": _HEIGHTS,
    **dict.fromkeys(("floors after best card", "floors after hand"), _HEIGHTS),
    **dict.fromkeys(("enemy after best card", "enemy after hand"), _HEIGHTS),
    "must discard": (0, 1),
}
VALUES = cython.declare(cython.int, 128)
FIRST_CARD = cython.declare(cython.int, 128 * len(_MEASURES))

# A card can be paid for at its holder's next move, or 1, 2, 3 to 4, or more turns later.
WAITS = cython.declare(cython.int, 5)


@cython.cfunc
@cython.inline
def _input(first: cython.int, measure: cython.int, value: cython.double) -> cython.int:
    index: cython.int = int(min(max(value, 0.0), VALUES - 1.0))
    return first + measure * VALUES + index


class ArcomageFeatures(Features):
    def __init__(self, cards: Sequence[Card]) -> None:
        """`cards` is the whole pool, in the order of the cards' numbers."""
        self._cards = list(cards)
        self._side_size = FIRST_CARD + WAITS * len(cards)
        # Scratch space: what the side being written can spend at its next move, and earns.
        self._stocks, self._incomes = [0.0] * 3, [0.0] * 3

    def traits(self) -> list[Traits]:
        inputs: list[Traits] = []
        for side in ("mover", "rival"):
            for measure, knots in _MEASURES.items():
                name = f"{side} {measure}"
                inputs += [between_knots(name, value, knots) for value in range(VALUES)]
            for card in self._cards:
                inputs += [_card_traits(side, card, wait) for wait in range(WAITS)]
        return inputs

    def write(self, state: State, inputs: SparseVector) -> None:
        game: ArcomageState = state  # type: ignore[assignment]
        side: cython.int
        for side in range(2):
            self._write_castle(game, game.to_move ^ side, side * self._side_size, inputs)
            self._write_hand(game, game.to_move ^ side, side * self._side_size, inputs)
        inputs.add(_input(0, 15, game.must_discard), 1)

    def _write_castle(
        self, game: ArcomageState, seat: cython.int, first: cython.int, inputs: SparseVector
    ) -> None:
        castles: Castles = game.castles
        tower: cython.double = castles.get(seat, TOWER)
        wall: cython.double = castles.get(seat, WALL)
        inputs.add(_input(first, 0, tower), 1)
        inputs.add(_input(first, 1, castles.tavern.win_tower - tower), 1)
        inputs.add(_input(first, 2, wall), 1)
        inputs.add(_input(first, 3, tower + wall), 1)
        soonest: cython.double = 1e9
        latest: cython.double = 0
        kind: cython.int
        for kind in range(3):
            income: cython.double = max(castles.get(seat, QUARRY + kind), 1)
            stock: cython.double = castles.get(seat, BRICKS + kind)
            if seat != game.to_move:
                stock += income
            self._stocks[kind], self._incomes[kind] = stock, income
            inputs.add(_input(first, 4 + kind, income), 1)
            inputs.add(_input(first, 7 + kind, stock), 1)
            turns: cython.double = (castles.tavern.win_resources - stock + income - 1) / income
            soonest, latest = min(soonest, turns), max(latest, turns)
        inputs.add(_input(first, 10, latest if castles.tavern.needs_all else soonest), 1)

    def _write_hand(
        self, game: ArcomageState, seat: cython.int, first: cython.int, inputs: SparseVector
    ) -> None:
        """Add the cards, and how near to a win the best of them and all of them would come."""
        castles: Castles = game.castles
        enemy_wall: cython.double = castles.get(1 - seat, WALL)
        best_floors: cython.double = 0
        best_damage: cython.double = 0
        floors: cython.double = 0
        tower_damage: cython.double = 0
        direct_damage: cython.double = 0
        hand: list[Card] = game.hands[seat]
        card: Card
        for card in hand:
            kind: cython.int = card.resource - BRICKS
            turns: cython.double = (card.cost - self._stocks[kind]) / self._incomes[kind]
            wait: cython.int = (turns > 0) + (turns > 1) + (turns > 2) + (turns > 4)
            inputs.add(first + FIRST_CARD + card.number * WAITS + wait, 1)
            if wait == 0:
                past_wall: cython.double = max(card.typical.direct_damage - enemy_wall, 0.0)
                best_damage = max(best_damage, past_wall + card.typical.tower_damage)
                best_floors = max(best_floors, card.typical.tower)
            if wait <= 2:
                floors += max(card.typical.tower, 0.0)
                tower_damage += card.typical.tower_damage
                direct_damage += card.typical.direct_damage
        to_build: cython.double = castles.tavern.win_tower - castles.get(seat, TOWER)
        enemy_tower: cython.double = castles.get(1 - seat, TOWER)
        tower_damage += max(direct_damage - enemy_wall, 0.0)
        inputs.add(_input(first, 11, to_build - best_floors), 1)
        inputs.add(_input(first, 12, to_build - floors), 1)
        inputs.add(_input(first, 13, enemy_tower - best_damage), 1)
        inputs.add(_input(first, 14, enemy_tower - tower_damage), 1)


def _card_traits(side: str, card: Card, wait: int) -> Traits:
    """Return what a card costs and does, scaled to about 1, and the card itself by its id."""
    resource, typical = constants.STATS[card.resource], card.typical
    effects = {
        f"costs {resource}": 0.5,
        f"cost in {resource}": card.cost / 10,
        "tower": typical.tower / 8,
        "wall": typical.wall / 8,
        "tower damage": typical.tower_damage / 8,
        "wall damage": typical.wall_damage / 8,
        "direct damage": typical.direct_damage / 8,
        "generators": typical.generators,
        "sabotage": typical.sabotage,
        "stocks": typical.stocks / 10,
        "plunder": typical.plunder / 10,
        "again": card.again,
        "discard again": card.discard_again,
        "undiscardable": not card.discardable,
    }
    # Beyond any that a network has met, a larger number would only mislead it.
    effects = {name: min(max(amount, -3), 3) for name, amount in effects.items() if amount}
    return {
        **{f"{side} card {name}": amount for name, amount in effects.items()},
        **{f"{side} card {name}, wait {wait}": amount / 2 for name, amount in effects.items()},
        f"{side} holds {card.id}": 0.5,
        f"{side} holds {card.id}, ready": 0.5 * (1 - wait / (WAITS - 1)),
    }
