"""Goofspiel's observations and actions, as docs/bot-authors/pettingzoo.md describes them."""

from collections.abc import Sequence

from duelhall_games.encoding import Encoding, seats_from
from duelhall_games.goofspiel.constants import CARDS
from duelhall_games.values import Json


class GoofspielEncoding(Encoding):
    actions = len(CARDS)

    def __init__(self, seat_count: int = 2) -> None:
        self.shape = (2 * len(CARDS) + seat_count * (len(CARDS) + 1),)

    def for_seats(self, count: int) -> Encoding:
        return GoofspielEncoding(count)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        sides = seats_from(seat, len(view["hands"]))
        return [
            *(card == view["prize"] for card in CARDS),
            *(card in view["prizes"] for card in CARDS),
            *(card in view["hands"][side] for side in sides for card in CARDS),
            *(min(1, view["points"][side] / sum(CARDS)) for side in sides),
        ]

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        return (CARDS.index(int(move.removeprefix("bid:"))),)
