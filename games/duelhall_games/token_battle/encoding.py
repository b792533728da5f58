"""Token Battle's observations and actions, as docs/bot-authors/pettingzoo.md describes them."""

from collections.abc import Sequence

from duelhall_games.contract import Deck
from duelhall_games.encoding import Encoding, seats_from, squash
from duelhall_games.token_battle.constants import CELLS, KINDS, SCORE_LIMIT, STACKS, TURN_LIMIT
from duelhall_games.values import Json

_CELL = {cell: number for number, cell in enumerate(CELLS)}


class TokenBattleEncoding(Encoding):
    actions = STACKS * len(CELLS)

    def __init__(self, cards: Sequence[Json], seat_count: int = 2) -> None:
        self._cards, self._seat_count = cards, seat_count
        self._numbers = {card["id"]: number for number, card in enumerate(cards)}
        deck = STACKS * len(cards)
        each_seat, each_rival = len(CELLS) * len(KINDS) + deck + 2, deck + STACKS
        self.shape = (seat_count * each_seat + (seat_count - 1) * each_rival + 3,)

    def for_seats(self, count: int) -> Encoding:
        return TokenBattleEncoding(self._cards, count)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        sides = seats_from(seat, self._seat_count)
        numbers = _board(view["board"], sides) + self._nearness(view["stacks"][seat])
        for rival in sides[1:]:
            played = seen["played"][rival] if seen else [[]] * STACKS
            numbers += self._nearness(view["stacks"][rival] or [])
            numbers += self._nearness([stack[::-1] for stack in played])
            numbers += [len(set(stack)) < len(stack) for stack in played]
        return [
            *numbers,
            *(min(1, view["scores"][side] / SCORE_LIMIT) for side in sides),
            *(squash(view["extra_turns"][side], 1) for side in sides),
            seat / (self._seat_count - 1),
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


def _board(tokens: Json, sides: list[int]) -> list[float]:
    depth = len(sides) * len(KINDS)
    planes = [0.0] * (len(CELLS) * depth)
    for cell, token in tokens.items():
        plane = sides.index(token["owner"]) * len(KINDS) + KINDS.index(token["kind"])
        planes[_CELL[cell] * depth + plane] = squash(token["value"], 4)
    return planes
