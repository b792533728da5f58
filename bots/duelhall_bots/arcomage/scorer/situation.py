"""What `scorer` knows when it must move. None of it depends on the bot's parameters."""

from typing import NamedTuple

from duelhall_games import Json
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.pool import stat_values
from duelhall_games.arcomage.threats import Threats, largest_change


class Situation(NamedTuple):
    """One player's view of a position, with that player as seat 0."""

    castles: Castles
    hand: list[Card]
    threats: Threats
    must_discard: bool
    holds_shift: bool
    """Whether the hand has a Shift, which is any card that swaps the walls."""

    enemy_shift_chance: float
    """The probability that the enemy holds one."""

    shift_cost: int
    """The cost of the cheapest one that the enemy may hold."""


class ViewReader:
    """Makes situations from the views of one game."""

    def __init__(self, game: Arcomage) -> None:
        self._pool = game.pool
        effects = {game.pool.cards[row["id"]]: row["effect"] for row in game.rules["cards"]}
        self._largest_changes = [largest_change(effect) for effect in effects.values()]
        self._shifts = [card for card, effect in effects.items() if "swap wall" in effect]

    def read(self, view: Json, seat: int, tavern: Tavern) -> Situation:
        own, enemy = view["players"][seat], view["players"][1 - seat]
        hand = [self._pool.cards[name] for name in own["hand"]]
        threats = Threats(self._pool, own["hand"] + view["discards"], self._largest_changes)
        costs = [card.cost for card in self._shifts for _ in range(threats.unseen.count(card))]
        return Situation(
            Castles(tavern, stat_values(own), stat_values(enemy)),
            hand,
            threats,
            must_discard=view["phase"] == "discard",
            holds_shift=any(card in hand for card in self._shifts),
            enemy_shift_chance=threats.chance_of_holding(len(costs)),
            shift_cost=min(costs, default=0),
        )
