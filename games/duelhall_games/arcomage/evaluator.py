"""The default evaluator of Arcomage."""

from collections.abc import Mapping
from typing import ClassVar

import cython

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State

TOWER = cython.declare(cython.int, constants.STATS.index("tower"))
WALL = cython.declare(cython.int, constants.STATS.index("wall"))
QUARRY = cython.declare(cython.int, constants.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, constants.STATS.index("bricks"))


@cython.cfunc
@cython.inline
def _closeness(distance: cython.double, scale: cython.double) -> cython.double:
    """Return a weight that is 1 at distance 0, a quarter at `scale`, and tends to 0."""
    nearness: cython.double = scale / (scale + max(distance, 0.0))
    return nearness * nearness


class ArcomageEvaluator(Evaluator):
    """Scores one castle and hand against the other's, as the log-odds of winning."""

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "tower": Parameter(0.0483, "a floor of the tower"),
        "height": Parameter(0.664, "a tower near the goal"),
        "ruin": Parameter(0.587, "the enemy's tower near its fall"),
        "breach": Parameter(0.0721, "the enemy's tower and wall both low"),
        "wall": Parameter(1.56, "the wall, less for each further stone"),
        "quarry": Parameter(1.71, "quarries, less as the end nears"),
        "magic": Parameter(4.0, "magic, less as the end nears"),
        "dungeon": Parameter(2.27, "dungeons, less as the end nears"),
        "bricks": Parameter(0.436, "bricks, less for each further one"),
        "gems": Parameter(0.721, "gems, less for each further one"),
        "recruits": Parameter(0.615, "recruits, less for each further one"),
        "hoard": Parameter(10.1, "few turns to the resource victory"),
        "tempo": Parameter(0.258, "having the move"),
        "hand-tower": Parameter(0.0407, "a floor that a card in hand would build"),
        "hand-wall": Parameter(0.0204, "a stone of wall that a card in hand would build"),
        "hand-attack": Parameter(0.0281, "a point of damage in hand"),
        "hand-generator": Parameter(
            0.0856, "a generator that a card in hand would gain or destroy"
        ),
        "hand-stock": Parameter(
            0.00315, "a resource that a card in hand would gain, less its cost"
        ),
        "hand-again": Parameter(0.262, "a card in hand that gives another move"),
        "reach": Parameter(1.94, "a tower near the goal, counting the hand"),
        "siege": Parameter(0.513, "the enemy's tower near its fall, counting the hand"),
        "threat": Parameter(0.862, "a card in hand that would win next turn"),
        "kill": Parameter(5.71, "a card in hand that would win now"),
    }

    def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
        super().__init__(parameters)
        given = self.parameters
        self._tower, self._height, self._wall = given["tower"], given["height"], given["wall"]
        self._ruin, self._breach = given["ruin"], given["breach"]
        self._generators = [given[name] for name in constants.GENERATORS]
        self._stocks = [given[name] for name in constants.RESOURCES]
        self._hoard, self._tempo = given["hoard"], given["tempo"]
        self._hand_tower, self._hand_wall = given["hand-tower"], given["hand-wall"]
        self._hand_attack, self._hand_again = given["hand-attack"], given["hand-again"]
        self._hand_generator, self._hand_stock = given["hand-generator"], given["hand-stock"]
        self._reach, self._siege = given["reach"], given["siege"]
        self._threat, self._kill = given["threat"], given["kill"]
        # Scratch space: what the side being judged can spend at its next move, and earns.
        self._spendable, self._income = [0.0] * 3, [0.0] * 3

    def value(self, state: State, seat: cython.int) -> cython.double:
        game: ArcomageState = state  # type: ignore[assignment]
        castles: Castles = game.castles
        first: cython.double = castles.get(0, TOWER)
        second: cython.double = castles.get(1, TOWER)
        # From 0 to 1: how much of the game is left for an investment to pay in.
        future: cython.double = 1 - _closeness(castles.tavern.win_tower - max(first, second), 20)
        future *= 1 - _closeness(min(first, second), 6)
        mover: cython.int = game.to_move
        lead: cython.double = self._side_value(game, mover, future)
        lead -= self._side_value(game, 1 - mover, future)
        return lead + self._tempo if seat == mover else -lead - self._tempo

    def _side_value(
        self, game: ArcomageState, seat: cython.int, future: cython.double
    ) -> cython.double:
        castles: Castles = game.castles
        tower: cython.double = castles.get(seat, TOWER)
        enemy_tower: cython.double = castles.get(1 - seat, TOWER)
        worth: cython.double = (
            self._tower * tower
            + self._height * _closeness(castles.tavern.win_tower - tower, 20)
            + self._ruin * _closeness(enemy_tower, 12)
            + self._breach * _closeness(enemy_tower + castles.get(1 - seat, WALL), 20)
            - self._wall * _closeness(castles.get(seat, WALL), 40)
        )
        soonest: cython.double = 1e9
        latest: cython.double = 0
        kind: cython.int
        for kind in range(3):
            income: cython.double = castles.get(seat, QUARRY + kind)
            stock: cython.double = castles.get(seat, BRICKS + kind)
            if seat != game.to_move:
                stock += income
            self._spendable[kind], self._income[kind] = stock, max(income, 1.0)
            worth -= self._generators[kind] * future * _closeness(income, 8)
            worth -= self._stocks[kind] * _closeness(stock, 30)
            turns: cython.double = (castles.tavern.win_resources - stock) / self._income[kind]
            soonest, latest = min(soonest, turns), max(latest, turns)
        worth += self._hoard * _closeness(latest if castles.tavern.needs_all else soonest, 8)
        return worth + self._hand_value(game, seat, future)

    def _hand_value(
        self, game: ArcomageState, seat: cython.int, future: cython.double
    ) -> cython.double:
        """Score a hand. A card counts for less the more turns it takes to afford it."""
        castles: Castles = game.castles
        to_build: cython.double = castles.tavern.win_tower - castles.get(seat, TOWER)
        enemy_tower: cython.double = castles.get(1 - seat, TOWER)
        enemy_wall: cython.double = castles.get(1 - seat, WALL)
        worth: cython.double = 0
        floors: cython.double = 0
        tower_damage: cython.double = 0
        direct_damage: cython.double = 0
        wins: cython.bint = False
        hand: list[Card] = game.hands[seat]
        card: Card
        for card in hand:
            kind: cython.int = card.resource - BRICKS
            wait_turns: cython.double = (card.cost - self._spendable[kind]) / self._income[kind]
            ready: cython.double = _closeness(wait_turns, 6)
            floors += ready * max(card.typical.tower, 0.0)
            tower_damage += ready * card.typical.tower_damage
            direct_damage += ready * card.typical.direct_damage
            worth += ready * (
                self._hand_wall * card.typical.wall
                + self._hand_generator * future * (card.typical.generators + card.typical.sabotage)
                + self._hand_stock * (card.typical.stocks + card.typical.plunder - card.cost)
                + self._hand_again * card.moves_again
            )
            damage: cython.double = max(card.typical.direct_damage - enemy_wall, 0.0)
            damage += card.typical.tower_damage
            wins |= wait_turns <= 0 and (card.typical.tower >= to_build or damage >= enemy_tower)
        worth += self._hand_tower * floors + self._hand_attack * (tower_damage + direct_damage)
        worth += self._reach * _closeness(to_build - floors / 2, 20)
        past_wall: cython.double = tower_damage + max(direct_damage - enemy_wall, 0.0)
        worth += self._siege * _closeness(enemy_tower - past_wall / 2, 12)
        if wins:
            worth += self._kill if seat == game.to_move else self._threat
        return worth
