"""What holds in every state that play can reach."""

from collections.abc import Iterable

import cython

from duelhall_games.arcomage import terms
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.state import ArcomageState

HAND_SIZE = cython.declare(cython.int, terms.HAND_SIZE)
MOVE_LIMIT = cython.declare(cython.int, terms.MOVE_LIMIT)
QUARRY = cython.declare(cython.int, terms.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, terms.STATS.index("bricks"))


def checksum(cards: Iterable[Card]) -> int:
    """The same for the same cards in any order, and for other cards hardly ever."""
    return sum(_mark(card) for card in cards)


def broken_invariant(state: ArcomageState, whole_deck: cython.longlong) -> str | None:
    """`whole_deck` is the `checksum` of the pool's."""
    index: cython.int
    for index in range(16):
        if state.castles.get(index // 8, index % 8) < (QUARRY <= index % 8 < BRICKS):
            return f"seat {index // 8}'s {terms.STATS[index % 8]} is below its floor"
    present: cython.longlong = 0
    for index in range(2):
        hand: list[Card] = state.hands[index]
        if len(hand) != HAND_SIZE:
            return f"seat {index} holds {len(hand)} cards"
        for card in hand:
            present += _mark(card)
    for index in range(state._drawn, len(state._deck)):
        present += _mark(state._deck[index])
    pile = state._discards
    while pile is not None:
        card, pile = pile
        present += _mark(card)
    if present != whole_deck:
        return "the hands, the deck and the discards are not the pool's cards"
    is_over: cython.bint = state.castles.verdict() is not None or state.turn >= MOVE_LIMIT
    if is_over != (state.result is not None):
        return "the result does not follow from the castles and the turn"
    return None


@cython.cfunc
@cython.inline
def _mark(card: Card) -> cython.longlong:
    number: cython.longlong = card.number + 1
    return number * number * number * 1009 + number * number + 1_000_003
