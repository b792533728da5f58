"""Checks the invariants of an Arcomage state, for `lab soak`."""

from collections.abc import Iterable

import cython

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.state import ArcomageState

HAND_SIZE = cython.declare(cython.int, constants.HAND_SIZE)
MOVE_LIMIT = cython.declare(cython.int, constants.MOVE_LIMIT)
QUARRY = cython.declare(cython.int, constants.STATS.index("quarry"))
BRICKS = cython.declare(cython.int, constants.STATS.index("bricks"))


def checksum(cards: Iterable[Card]) -> int:
    """Return a hash of the cards that does not depend on their order."""
    return sum(_card_hash(card) for card in cards)


def broken_invariant(state: ArcomageState, deck_checksum: cython.longlong) -> str | None:
    """Describe the first broken invariant, if any. `deck_checksum` is that of the whole deck."""
    index: cython.int
    for index in range(16):
        if state.castles.get(index // 8, index % 8) < (QUARRY <= index % 8 < BRICKS):
            return f"seat {index // 8}'s {constants.STATS[index % 8]} is below its floor"
    present: cython.longlong = 0
    for index in range(2):
        hand: list[Card] = state.hands[index]
        if len(hand) != HAND_SIZE:
            return f"seat {index} holds {len(hand)} cards"
        for card in hand:
            present += _card_hash(card)
    for index in range(state._drawn, len(state._deck)):
        present += _card_hash(state._deck[index])
    pile = state._discards
    while pile is not None:
        card, pile = pile
        present += _card_hash(card)
    if present != deck_checksum:
        return "the hands, the deck and the discards are not the pool's cards"
    is_over: cython.bint = state.castles.outcome() is not None or state.turn >= MOVE_LIMIT
    if is_over != (state.result is not None):
        return "the result does not follow from the castles and the turn"
    return None


@cython.cfunc
@cython.inline
def _card_hash(card: Card) -> cython.longlong:
    number: cython.longlong = card.number + 1
    return number * number * number * 1009 + number * number + 1_000_003
