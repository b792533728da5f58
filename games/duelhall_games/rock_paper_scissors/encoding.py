"""Rock-paper-scissors as observations and actions. See docs/bot-authors/pettingzoo.md."""

from collections.abc import Sequence

from duelhall_games.encoding import Encoding
from duelhall_games.rock_paper_scissors.constants import LETTERS, THROWS
from duelhall_games.values import Json

_ROUNDS_OBSERVED = 10


class RockPaperScissorsEncoding(Encoding):
    shape = (2 * (_ROUNDS_OBSERVED + 1) * len(THROWS) + 3,)
    actions = len(THROWS)

    def __init__(self, rounds: int) -> None:
        self._rounds = rounds

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        sides = (seat, 1 - seat)
        return [
            *(number for side in sides for number in _throws(view["recent"][side])),
            *(view["wins"][side] / self._rounds for side in sides),
            view["turn"] / self._rounds,
        ]

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        return (THROWS.index(move),)


def _throws(recent: str) -> list[float]:
    """Return the latest throws, newest first and one-hot, and then each throw's share of all."""
    latest = recent[::-1][:_ROUNDS_OBSERVED].ljust(_ROUNDS_OBSERVED)
    return [
        *(thrown == letter for thrown in latest for letter in LETTERS),
        *(recent.count(letter) / max(len(recent), 1) for letter in LETTERS),
    ]
