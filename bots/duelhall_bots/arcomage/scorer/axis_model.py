"""Places a position on the three victory axes for each player, and compares the players.

The axes are destroy, build and hoard. Each runs from 0 to 1, where 1 wins. Our seat is 0.
`used_mask` has a bit set for each index in our hand whose card has been played or discarded.
"""

import math
from collections.abc import Mapping

import cython

from duelhall_bots.arcomage.scorer.prices import CardPrices
from duelhall_bots.arcomage.scorer.situation import Situation
from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles

TOWER = cython.declare(cython.int, constants.STATS.index("tower"))
WALL = cython.declare(cython.int, constants.STATS.index("wall"))
QUARRY = cython.declare(cython.int, constants.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, constants.STATS.index("bricks"))

# Keeps any parameters from dividing by 0.
EPSILON = cython.declare(cython.double, 1e-6)


@cython.cfunc
@cython.inline
def _saturate(amount: cython.double, scale: cython.double) -> cython.double:
    """Return about `amount` while that is small, and never more than `scale`."""
    return amount * scale / (amount + scale + EPSILON)


@cython.cfunc
@cython.inline
def _progress(
    gap: cython.double, gain: cython.double, setback: cython.double, length: cython.double
) -> cython.double:
    """Return the progress along an axis, from 0 to 1, with `gap` of its `length` still to go.

    `gain` is expected to close the gap and `setback` to widen it. With neither, this is `1 - gap /
    length`. Expectations never close a gap completely, so only a win gives 1.
    """
    return max(0.0, 1 - gap * (gap + setback) / (gap + gain) / length) if gap > 0 else 1


class AxisModel:
    """The evaluation function of `scorer`. Call `begin` at the start of each decision."""

    def __init__(self, parameters: Mapping[str, float], card_prices: CardPrices) -> None:
        magnitude = {name: max(0.0, value) for name, value in parameters.items()}
        self._change, self._position = parameters["change"] > 0, parameters["position"] > 0
        self._opponent = parameters["opponent"] > 0
        power = min(magnitude["weighting"], 9) * parameters["weights"]
        self._weights = [
            (min(magnitude[f"share-{victory}"], 1) + 0.01) ** power
            for victory in ("destruction", "tower", "resources")
        ]
        self._every_axis = parameters["every-axis"] * parameters["change"]
        self._steepness, self._slack = min(magnitude["steepness"], 9), magnitude["slack"] + EPSILON
        self._blocked_share = card_prices.blocked_share
        self._shield = magnitude["shield"] * parameters["walls"]
        self._pressure, self._glut = magnitude["pressure"] * parameters["walls"], magnitude["glut"]
        self._repairs, self._setbacks = magnitude["repairs"], magnitude["setbacks"]
        self._many_generators = magnitude["many-generators"]
        self._horizon = magnitude["horizon"] * parameters["generators"]
        self._stock_worth = magnitude["stock-worth"] * parameters["generators"]
        self._tower_rates = [magnitude["building"] * rate for rate in card_prices.tower_rates]
        self._damage_rates = [magnitude["battering"] * rate for rate in card_prices.damage_rates]
        self._wall_rates = [magnitude["walling"] * rate for rate in card_prices.wall_rates]
        self._hand_tower = magnitude["hand-floors"] * parameters["saving"]
        self._hand_damage = magnitude["hand-blows"] * parameters["saving"]
        self._hand_wall = magnitude["hand-stones"] * parameters["saving"]
        self._hand_free_move = parameters["hand-free-move"] * parameters["chains"]
        self._reach = magnitude["reach"] + EPSILON
        self._shift, self._stone_price = parameters["shift"] > 0, card_prices.stone_price
        self._wall_edge, self._shift_fear = magnitude["wall-edge"], magnitude["shift-fear"]
        # Set by `begin`: each card's cost and resource, and its worth in hand, by its place.
        self._card_cost, self._card_kind = [0.0] * 6, [0] * 6
        self._card_tower, self._card_damage = [0.0] * 6, [0.0] * 6
        self._card_wall, self._card_bonus = [0.0] * 6, [0.0] * 6
        # Scratch space: the estimates are by seat, `_point` is one seat's progress by axis, and
        # the stocks and incomes are our three and then the enemy's.
        self._expected_tower, self._expected_tower_loss = [0.0] * 2, [0.0] * 2
        self._expected_damage, self._expected_wall = [0.0] * 2, [0.0] * 2
        self._point, self._stocks, self._incomes = [0.0] * 3, [0.0] * 6, [0.0] * 6

    def begin(self, situation: Situation) -> None:
        """Prepare for the positions that can follow from this situation."""
        self._hand_size = min(len(situation.hand), 6)  # Cython does not check an array's bounds.
        place: cython.int
        for place in range(self._hand_size):
            self._value_card(place, situation.hand[place])
        self._fears_shift = self._shift and not situation.holds_shift
        self._shift_risk = min(1.0, self._shift_fear * situation.enemy_shift_chance)
        # A swap moves both walls, so it pays once our lead is worth half of its cost.
        self._shift_lead = situation.shift_cost / self._stone_price / 2
        self._estimate_gains(situation.castles, 0)
        self._initial_enemy_strength = self._strength(situation.castles, 1)

    def _value_card(self, place: cython.int, card: Card) -> None:
        """Record what a card in hand is worth while it is kept and affordable."""
        damage: cython.double = card.typical.tower_damage + card.typical.direct_damage
        self._card_cost[place], self._card_kind[place] = card.cost, card.resource - BRICKS
        self._card_tower[place] = self._hand_tower * max(0.0, card.typical.tower)
        self._card_damage[place] = self._hand_damage * max(0.0, damage)
        self._card_wall[place] = self._hand_wall * max(0.0, card.typical.wall)
        self._card_bonus[place] = self._hand_free_move * card.moves_again

    def point(self, castles: Castles, used_mask: cython.int) -> tuple[float, float, float]:
        """Return our progress towards each victory, from 0 to 1: destroy, build and hoard."""
        self._estimate_gains(castles, used_mask)
        self._locate(castles, 0)
        return self._point[0], self._point[1], self._point[2]

    def standing(self, castles: Castles, used_mask: cython.int) -> cython.double:
        """Score the position for us, from 0 to 1, where a half is an even game.

        The score is our `_strength` divided by the sum of ours and the enemy's. Its log-odds
        then rise with the free moves that we keep, and with our lead on all axes together.
        """
        self._estimate_gains(castles, used_mask)
        ours: cython.double = self._strength(castles, 0)
        theirs: cython.double = self._initial_enemy_strength
        lead: cython.double = self._point[0] + self._point[1] + self._point[2]
        if self._opponent:
            theirs = self._strength(castles, 1)
            lead -= self._point[0] + self._point[1] + self._point[2]
        ours *= math.exp(min(20.0, max(-20.0, self._kept_bonus + self._every_axis * lead)))
        return EPSILON + (1 - 2 * EPSILON) * ours / (ours + theirs)

    def _strength(self, castles: Castles, seat: cython.int) -> cython.double:
        """Combine the seat's progress on the three axes into one positive number."""
        self._locate(castles, seat)
        strength: cython.double = 0
        axis: cython.int
        for axis in range(3):
            term: cython.double = self._point[axis]
            if self._position:
                term = math.pow(1 + self._slack - term, -self._steepness)
            term *= self._weights[axis]
            strength = strength + term if self._change else max(strength, term)
        return strength or EPSILON

    def _estimate_gains(self, castles: Castles, used_mask: cython.int) -> None:
        """Estimate the tower, damage and wall that each seat can buy, and its tower's losses."""
        seat: cython.int
        kind: cython.int
        for seat in range(2):
            self._expected_tower[seat] = self._expected_damage[seat] = self._expected_wall[seat] = 0
            for kind in range(3):
                stock: cython.double = castles.get(seat, BRICKS + kind)
                income: cython.double = castles.get(seat, QUARRY + kind)
                self._stocks[3 * seat + kind], self._incomes[3 * seat + kind] = stock, income
                spendable: cython.double = self._stock_worth * _saturate(stock, self._glut)
                spendable += self._horizon * _saturate(income, self._many_generators)
                self._expected_tower[seat] += self._tower_rates[kind] * spendable
                self._expected_damage[seat] += self._damage_rates[kind] * spendable
                self._expected_wall[seat] += self._wall_rates[kind] * spendable
        self._add_kept_cards(used_mask)
        if self._fears_shift:
            self._allow_for_shift(castles)
        for seat in range(2):
            damage: cython.double = self._pressure + self._expected_damage[1 - seat]
            wall: cython.double = castles.get(seat, WALL) + self._expected_wall[seat]
            blocked: cython.double = _saturate(self._shield * wall, self._blocked_share * damage)
            self._expected_tower_loss[seat] = damage - blocked

    def _add_kept_cards(self, used_mask: cython.int) -> None:
        """Add the cards in hand to our estimates, each weighted by how soon we can afford it."""
        self._kept_bonus = 0.0
        place: cython.int
        for place in range(self._hand_size):
            if not used_mask >> place & 1:
                kind: cython.int = self._card_kind[place]
                missing: cython.double = max(0.0, self._card_cost[place] - self._stocks[kind])
                near: cython.double = self._reach * max(1.0, self._incomes[kind])
                near /= near + missing
                self._expected_tower[0] += near * self._card_tower[place]
                self._expected_damage[0] += near * self._card_damage[place]
                self._expected_wall[0] += near * self._card_wall[place]
                self._kept_bonus += near * self._card_bonus[place]

    def _allow_for_shift(self, castles: Castles) -> None:
        """Reward the higher wall, but give the enemy the part of our lead that a Shift may take."""
        lead: cython.double = castles.get(0, WALL) - castles.get(1, WALL)
        if lead > 0:
            swapped: cython.double = self._shift_risk * max(0.0, lead - self._shift_lead)
            self._expected_wall[0] += self._wall_edge - swapped
            self._expected_wall[1] += swapped

    def _locate(self, castles: Castles, seat: cython.int) -> None:
        """Write the seat's progress on each axis into `_point`."""
        enemy: cython.int = 1 - seat
        goal: cython.double = castles.tavern.win_tower
        target: cython.double = castles.get(enemy, TOWER)
        repairs: cython.double = self._repairs * self._expected_tower[enemy]
        self._point[0] = _progress(target, self._expected_tower_loss[enemy], repairs, goal)
        setbacks: cython.double = self._setbacks * self._expected_tower_loss[seat]
        to_go: cython.double = goal - castles.get(seat, TOWER)
        self._point[1] = _progress(to_go, self._expected_tower[seat], setbacks, goal)
        hoard: cython.double = castles.tavern.win_resources
        total: cython.double = 0
        most: cython.double = 0
        kind: cython.int
        for kind in range(3):
            coming: cython.double = self._horizon * self._incomes[3 * seat + kind]
            missing: cython.double = hoard - self._stocks[3 * seat + kind]
            full: cython.double = _progress(missing, coming, 0, hoard)
            total, most = total + full, max(most, full)
        self._point[2] = total / 3 if castles.tavern.needs_all else most
