"""Arcomage's observations and actions, as docs/bot-authors/pettingzoo.md describes them."""

from collections import Counter
from collections.abc import Sequence

from duelhall_games.arcomage.constants import GENERATORS, MOVE_LIMIT, STATS
from duelhall_games.encoding import Encoding, squash
from duelhall_games.values import Json

_MIDPOINTS = {stat: 5 if stat in GENERATORS else 25 for stat in STATS}


class ArcomageEncoding(Encoding):
    def __init__(self, cards: Sequence[Json], tavern: Json) -> None:
        self._numbers = {card["id"]: number for number, card in enumerate(cards)}
        self._copies = Counter({card["id"]: card["copies"] for card in cards})
        self._goals = [
            squash(tavern["win_tower"], _MIDPOINTS["tower"]),
            squash(tavern["win_resources"], _MIDPOINTS["bricks"]),
            tavern["resource_victory"] == "all",
        ]
        self.shape = (2 * len(STATS) + 8 + 2 * len(cards),)
        self.actions = 2 * len(cards)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        own, enemy = view["players"][seat], view["players"][1 - seat]
        return [
            *(squash(player[stat], _MIDPOINTS[stat]) for player in (own, enemy) for stat in STATS),
            *self._goals,
            seat,
            view["to_move"] == seat,
            view["phase"] == "discard",
            view["turn"] / MOVE_LIMIT,
            view["deck_size"] / self._copies.total(),
            *self._shares(own["hand"]),
            *self._shares(view["discards"]),
        ]

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        verb, card = move.split(":")
        return (2 * self._numbers[card] + (verb == "discard"),)

    def _shares(self, pile: Sequence[str]) -> list[float]:
        shares = [0.0] * len(self._numbers)
        for card, count in Counter(pile).items():
            shares[self._numbers[card]] = count / self._copies[card]
        return shares
