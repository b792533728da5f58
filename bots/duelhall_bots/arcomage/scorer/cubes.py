"""Where a position lies in each player's cube, and how the two compare.

Our seat is 0. `gone` has a bit for each place in our hand whose card has left it.
"""

import math
from collections.abc import Mapping, Sequence

import cython

from duelhall_bots.arcomage.scorer.market import Market
from duelhall_games.arcomage import terms
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles

TOWER = cython.declare(cython.int, terms.STATS.index("tower"))
WALL = cython.declare(cython.int, terms.STATS.index("wall"))
QUARRY = cython.declare(cython.int, terms.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, terms.STATS.index("bricks"))

# Keeps any parameters from dividing by 0.
LEAST = cython.declare(cython.double, 1e-6)


@cython.cfunc
@cython.inline
def _tapered(amount: cython.double, scale: cython.double) -> cython.double:
    """`amount` while it is small, and never more than `scale`."""
    return amount * scale / (amount + scale + LEAST)


@cython.cfunc
@cython.inline
def _nearness(
    gap: cython.double, gain: cython.double, setback: cython.double, length: cython.double
) -> cython.double:
    """A place on an axis, given what is expected to close and widen the gap to its end.

    With neither it is the plain threshold. No expectation closes a gap whole: only a win is 1.
    """
    return max(0.0, 1 - gap * (gap + setback) / (gap + gain) / length) if gap > 0 else 1


class Cubes:
    def __init__(self, given: Mapping[str, float], market: Market) -> None:
        size = {name: max(0.0, value) for name, value in given.items()}
        self._change, self._position = given["change"] > 0, given["position"] > 0
        self._opponent = given["opponent"] > 0
        power = min(size["weighting"], 9) * given["weights"]
        self._weights = [
            (min(size[f"share-{victory}"], 1) + 0.01) ** power
            for victory in ("destruction", "tower", "resources")
        ]
        self._steepness, self._slack = min(size["steepness"], 9), size["slack"] + LEAST
        self._stopped, self._shield = market.stopped, size["shield"] * given["walls"]
        self._pressure, self._glut = size["pressure"] * given["walls"], size["glut"]
        self._repairs, self._setbacks = size["repairs"], size["setbacks"]
        self._many = size["many-generators"]
        self._horizon = size["horizon"] * given["generators"]
        self._stock_worth = size["stock-worth"] * given["generators"]
        self._floors = [size["building"] * rate for rate in market.floors]
        self._blows = [size["battering"] * rate for rate in market.blows]
        self._stones = [size["walling"] * rate for rate in market.stones]
        self._hand_floors = size["hand-floors"] * given["saving"]
        self._hand_blows = size["hand-blows"] * given["saving"]
        self._hand_stones = size["hand-stones"] * given["saving"]
        self._reach, self._wall_edge = size["reach"] + LEAST, size["wall-edge"]
        self._shift_fear = size["shift-fear"]
        # Scratch space: by seat, and the last point by axis.
        self._to_build, self._to_batter, self._to_wall = [0.0] * 2, [0.0] * 2, [0.0] * 2
        self._to_lose, self._point = [0.0] * 2, [0.0] * 3

    def begin(
        self, castles: Castles, hand: Sequence[Card], shift_chance: float, shift_lead: float
    ) -> None:
        """For one move. A Shift that they hold with `shift_chance` pays from `shift_lead` on."""
        self._hand = list(hand)
        self._shift_chance, self._shift_lead = shift_chance, shift_lead
        self._look_ahead(castles, 0)
        self._their_first = self._level(castles, 1)

    def point(self, castles: Castles, gone: cython.int) -> tuple[float, float, float]:
        """Ours: destroy, build and hoard."""
        self._look_ahead(castles, gone)
        self._place(castles, 0)
        return self._point[0], self._point[1], self._point[2]

    def standing(self, castles: Castles, gone: cython.int) -> cython.double:
        """Our share of the pull of both cubes: between 0 and 1, and a half when they are level."""
        self._look_ahead(castles, gone)
        ours: cython.double = self._level(castles, 0)
        theirs: cython.double = self._level(castles, 1) if self._opponent else self._their_first
        return LEAST + (1 - 2 * LEAST) * ours / (ours + theirs)

    def _level(self, castles: Castles, seat: cython.int) -> cython.double:
        self._place(castles, seat)
        level: cython.double = 0
        axis: cython.int
        for axis in range(3):
            pull: cython.double = self._point[axis]
            if self._position:
                pull = math.pow(1 + self._slack - pull, -self._steepness)
            pull *= self._weights[axis]
            level = level + pull if self._change else max(level, pull)
        return level or LEAST

    def _look_ahead(self, castles: Castles, gone: cython.int) -> None:
        """The floors, blows and stones that each side can expect to buy, and the floors to lose."""
        seat: cython.int
        kind: cython.int
        for seat in range(2):
            self._to_build[seat] = self._to_batter[seat] = self._to_wall[seat] = 0
            for kind in range(3):
                stock: cython.double = castles.get(seat, BRICKS + kind)
                purse: cython.double = self._stock_worth * _tapered(stock, self._glut)
                purse += self._horizon * _tapered(castles.get(seat, QUARRY + kind), self._many)
                self._to_build[seat] += self._floors[kind] * purse
                self._to_batter[seat] += self._blows[kind] * purse
                self._to_wall[seat] += self._stones[kind] * purse
        place: cython.int
        for place in range(len(self._hand)):
            if not gone >> place & 1:
                self._save_for(castles, self._hand[place])
        for seat in range(2):
            blows: cython.double = self._pressure + self._to_batter[1 - seat]
            stones: cython.double = self._shield * (self._wall(castles, seat) + self._to_wall[seat])
            self._to_lose[seat] = blows - _tapered(stones, self._stopped * blows)

    def _save_for(self, castles: Castles, card: Card) -> None:
        """A kept card's cost is a threshold: the nearer its stock comes, the more it counts."""
        near: cython.double = self._reach / (self._reach + card.wait(castles, 0))
        damage: cython.double = card.typical.tower_damage + card.typical.direct_damage
        self._to_build[0] += near * self._hand_floors * max(0.0, card.typical.tower)
        self._to_batter[0] += near * self._hand_blows * max(0.0, damage)
        self._to_wall[0] += near * self._hand_stones * max(0.0, card.typical.wall)

    def _place(self, castles: Castles, seat: cython.int) -> None:
        enemy: cython.int = 1 - seat
        goal: cython.double = castles.tavern.win_tower
        target: cython.double = castles.get(enemy, TOWER)
        repairs: cython.double = self._repairs * self._to_build[enemy]
        self._point[0] = _nearness(target, self._to_lose[enemy], repairs, goal)
        setbacks: cython.double = self._setbacks * self._to_lose[seat]
        to_go: cython.double = goal - castles.get(seat, TOWER)
        self._point[1] = _nearness(to_go, self._to_build[seat], setbacks, goal)
        hoard: cython.double = castles.tavern.win_resources
        total: cython.double = 0
        most: cython.double = 0
        kind: cython.int
        for kind in range(3):
            coming: cython.double = self._horizon * castles.get(seat, QUARRY + kind)
            full: cython.double = _nearness(
                hoard - castles.get(seat, BRICKS + kind), coming, 0, hoard
            )
            total, most = total + full, max(most, full)
        self._point[2] = total / 3 if castles.tavern.needs_all else most

    def _wall(self, castles: Castles, seat: cython.int) -> cython.double:
        """With the part of our lead that a Shift would hand to them."""
        wall: cython.double = castles.get(seat, WALL)
        lead: cython.double = castles.get(0, WALL) - castles.get(1, WALL)
        if lead <= 0 or self._shift_lead < 0:
            return wall
        handed: cython.double = min(1.0, self._shift_fear * self._shift_chance)
        handed *= max(0.0, lead - self._shift_lead)
        return wall + handed if seat else wall + self._wall_edge - handed
