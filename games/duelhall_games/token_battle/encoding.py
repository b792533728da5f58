"""Token Battle's observations and actions, as docs/bot-authors/pettingzoo.md describes them."""

from collections.abc import Sequence

from duelhall_games.contract import Deck
from duelhall_games.encoding import Encoding, squash
from duelhall_games.token_battle.constants import CELLS, KINDS, SCORE_LIMIT, STACKS, TURN_LIMIT
from duelhall_games.values import Json

_CELL = {cell: number for number, cell in enumerate(CELLS)}
_PLANES = 2 * len(KINDS)


class TokenBattleEncoding(Encoding):
    actions = STACKS * len(CELLS)

    def __init__(self, cards: Sequence[Json]) -> None:
        self._numbers = {card["id"]: number for number, card in enumerate(cards)}
        self.shape = (len(CELLS) * _PLANES + 3 * STACKS * len(cards) + STACKS + 7,)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        sides = (seat, 1 - seat)
        played = seen["played"][1 - seat] if seen else [[]] * STACKS
        return [
            *_board(view["board"], seat),
            *self._nearness(view["stacks"][seat]),
            *self._nearness(view["stacks"][1 - seat] or []),
            *self._nearness([stack[::-1] for stack in played]),
            *(len(set(stack)) < len(stack) for stack in played),
            *(min(1, view["scores"][side] / SCORE_LIMIT) for side in sides),
            *(squash(view["extra_turns"][side], 1) for side in sides),
            seat,
            view["to_move"] == seat,
            view["turn"] / TURN_LIMIT,
        ]

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        stack, cell = move.split(":")
        return ((int(stack) - 1) * len(CELLS) + _CELL[cell],)

    def _nearness(self, stacks: Deck) -> list[float]:
        """Return for each stack and card 1 over its first place in that stack, or 0 if absent."""
        nearness = [0.0] * (STACKS * len(self._numbers))
        for number, stack in enumerate(stacks):
            for card in stack:
                place = stack.index(card) + 1
                nearness[number * len(self._numbers) + self._numbers[card]] = 1 / place
        return nearness


def _board(tokens: Json, seat: int) -> list[float]:
    planes = [0.0] * (len(CELLS) * _PLANES)
    for cell, token in tokens.items():
        plane = (token["owner"] != seat) * len(KINDS) + KINDS.index(token["kind"])
        planes[_CELL[cell] * _PLANES + plane] = squash(token["value"], 4)
    return planes
