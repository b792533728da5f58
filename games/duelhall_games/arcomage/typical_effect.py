"""Measures what a card does in a typical mid-game position, to value it while it is in hand."""

from collections import Counter
from collections.abc import Callable

from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.constants import GENERATORS, RESOURCES
from duelhall_games.values import Json

# A card is played once from each side, so that a conditional effect counts by half. The stats are
# high enough that no effect is cut short by a minimum.
_AHEAD = (34, 30, 4, 4, 4, 30, 30, 30)
_BEHIND = (28, 24, 3, 3, 3, 30, 30, 30)


class TypicalEffect:
    """A card's average gains for its player. A loss to the enemy counts as a positive gain.

    `direct_damage` hits the wall and then the tower. `sabotage` is the enemy's generators
    destroyed, and `plunder` the enemy's resources destroyed.
    """

    def __init__(self, act: Callable[[Castles, int], None]) -> None:
        own_gain: Counter[str] = Counter()
        enemy_loss: Counter[str] = Counter()
        for mover in (0, 1):
            castles: Castles = Castles(Tavern(_AHEAD, 1, 1, True), _AHEAD, _BEHIND)
            events: list[Json] = []
            castles.events = events
            act(castles, mover)
            for event in events:
                what = "damage" if event["type"] == "damage" else event["stat"]
                if event["seat"] == mover:
                    own_gain[what] += event["change"] / 2
                else:
                    enemy_loss[what] -= event["change"] / 2
        self.tower = own_gain["tower"]
        self.wall = own_gain["wall"] + own_gain["damage"]
        self.tower_damage = enemy_loss["tower"]
        self.wall_damage = enemy_loss["wall"]
        self.direct_damage = enemy_loss["damage"]
        self.generators = sum([own_gain[name] for name in GENERATORS])
        self.sabotage = sum([enemy_loss[name] for name in GENERATORS])
        self.stocks = sum([own_gain[name] for name in RESOURCES])
        self.plunder = sum([enemy_loss[name] for name in RESOURCES])
