"""Token Battle's rules of deck building."""

import reprlib
from collections import Counter

from duelhall_games.cards.ratios import Ratios
from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, DeckRules
from duelhall_games.token_battle.constants import LARGEST_STACK, SMALLEST_STACK, STACKS
from duelhall_games.token_battle.deck_generator import generate_deck, top_rated
from duelhall_games.token_battle.pool import Pool

# This gives decks that are strong and still varied. benchmarks/decks.py measures both.
DEFAULT_POWER = 4.0


class TokenBattleDeckRules(DeckRules):
    """A deck is four stacks of two to five cards, with no card twice."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def starter(self) -> Deck:
        return [list(stack) for stack in self._pool.starter_deck]

    def random(self, chance: Chance) -> Deck:
        return self.complete([[] for _ in range(STACKS)], chance)

    def generate(
        self,
        ratios: Ratios,
        chance: Chance,
        *,
        power: float | None = None,
        start: Deck | None = None,
        against: Deck | None = None,
    ) -> Deck:
        power = DEFAULT_POWER if power is None else power
        return generate_deck(ratios, self._pool.openers, chance, power, start or [], against or [])

    def top_rated(self, ratios: Ratios, chance: Chance) -> Deck:
        return top_rated(ratios, self._pool.openers, chance)

    def complete(self, played: Deck, chance: Chance) -> Deck:
        """Return a random deck that is consistent with the cards last played from each stack."""
        used = {card for cards in played for card in cards}
        left = [card for card in self._pool.cards if card not in used]
        deck = []
        for number, cards in enumerate(played):
            # Each card once, the most recently played at the bottom.
            stack = list(dict.fromkeys(reversed(cards)))[::-1]
            has_cycled = len(stack) < len(cards)
            if not has_cycled:
                min_size = max(len(stack), SMALLEST_STACK)
                size = min_size + chance.below(LARGEST_STACK - min_size + 1)
                while len(stack) < size:
                    stack.insert(0, self._draw(used, left, chance, opener=number == 0))
            deck.append(stack)
        return deck

    def _draw(self, used: set[str], left: list[str], chance: Chance, *, opener: bool) -> str:
        # A deck built by hand may have its openers anywhere, so they can run out.
        openers = [card for card in self._pool.openers if card not in used] if opener else []
        if openers:
            left.remove(card := openers[chance.below(len(openers))])
        else:
            card = left.pop(chance.below(len(left)))
        used.add(card)
        return card

    def problems(self, deck: Deck) -> list[str]:
        problems = []
        if len(deck) != STACKS:
            problems.append(f"a deck needs {STACKS} stacks, not {len(deck)}")
        problems += [
            f"stack {number} needs {SMALLEST_STACK} to {LARGEST_STACK} cards, not {len(stack)}"
            for number, stack in enumerate(deck, 1)
            if not SMALLEST_STACK <= len(stack) <= LARGEST_STACK
        ]
        cards = [card for stack in deck for card in stack]
        if len(self._pool.cards.keys() & cards) == len(cards):  # All are known, and none repeats.
            return problems
        for card, copies in Counter(cards).items():
            if card not in self._pool.cards:
                problems.append(f"there is no card {reprlib.repr(card)}")
            elif copies > 1:
                problems.append(f"{card} is in the deck {copies} times, and once is the limit")
        return problems
