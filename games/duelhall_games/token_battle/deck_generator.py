"""Generates Token Battle decks from the cards' measured win rates."""

import math
from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from duelhall_games.cards.ratios import Ratios
from duelhall_games.chance import Chance
from duelhall_games.contract import Deck
from duelhall_games.token_battle.constants import LARGEST_STACK, SMALLEST_STACK, STACKS

_RESOLUTION = 2**30


def generate_deck(
    ratios: Ratios, openers: list[str], chance: Chance, power: float, start: Deck, against: Deck
) -> Deck:
    """Draw the cards that complete `start`, one at a time, each by its weight.

    Each card in the deck multiplies every other's weight by their ratio together. Each card in the
    opposing deck does the same by the ratio against it. All ratios are first raised to `power`.
    """
    # As logarithms, because a high power takes the products below what a float can hold.
    weights = [0.0] * len(ratios.cards)

    def weigh(by: list[float]) -> None:
        weights[:] = [
            weight + power * math.log(ratio) for weight, ratio in zip(weights, by, strict=True)
        ]

    def add(card: str) -> None:
        if card in ratios.places:
            weigh(ratios.beside[ratios.places[card]])

    def draw(choices: list[str]) -> str:
        own = [weights[ratios.places[card]] for card in choices]
        highest = max(own)
        totals = list(accumulate(math.exp(weight - highest) for weight in own))
        card = choices[bisect(totals, totals[-1] * chance.below(_RESOLUTION) / _RESOLUTION)]
        add(card)
        return card

    for place in (ratios.places[c] for stack in against for c in stack if c in ratios.places):
        weigh([row[place] for row in ratios.against])
    # Add each card once, or a draft of 1,600 copies would hold up the server.
    for card in dict.fromkeys(card for stack in start for card in stack):
        add(card)
    return _fill_stacks(start, ratios.cards, openers, chance, draw)


def top_rated(ratios: Ratios, openers: list[str], chance: Chance) -> Deck:
    """Return a deck of the cards with the best win rates: the baseline for a counter-deck."""
    best_of = partial(max, key=ratios.of_cards().__getitem__)
    return _fill_stacks([], ratios.cards, openers, chance, best_of)


def _fill_stacks(
    start: Deck,
    cards: list[str],
    openers: list[str],
    chance: Chance,
    pick: Callable[[list[str]], str],
) -> Deck:
    """Fill each stack to a random legal size with `pick`. The first is filled with openers."""
    deck = [list(stack) for stack in start] + [[] for _ in range(STACKS - len(start))]
    used = {card for stack in deck for card in stack}
    for number, stack in enumerate(deck[:STACKS]):
        min_size = min(max(len(stack), SMALLEST_STACK), LARGEST_STACK)
        size = min_size + chance.below(LARGEST_STACK - min_size + 1)
        while len(stack) < size:
            choices = [card for card in openers if card not in used] if number == 0 else []
            if not (choices := choices or [card for card in cards if card not in used]):
                break  # An oversized stack has taken them all.
            stack.append(pick(choices))
            used.add(stack[-1])
    return deck
