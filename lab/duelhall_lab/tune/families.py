"""Groups a pool's cards into families that change together, and applies the designer's locks."""

import reprlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeAlias

from duelhall_games import BadRules, Game, Json
from duelhall_games.cards.numbers import Number
from duelhall_lab.balance.cards import card_ids
from duelhall_protocol import DuelhallError

Setting: TypeAlias = tuple[int, ...]
"""A value for each of a card's numbers, in the order of its family's `numbers`."""


class Family(NamedTuple):
    """Cards that are given the same numbers whenever one of them changes."""

    cards: list[int]
    """Their places in the pool."""

    numbers: list[Number]
    """The first card's numbers, with the values that any of the cards may take."""

    free: list[int]
    """The places in `numbers` of those that are not locked."""


class TunablePool:
    """A pool as a setting for each card, and the families in which the settings change."""

    def __init__(self, game: Game, locks: Sequence[str] = ()) -> None:
        """Each lock is CARD, NUMBER or CARD.NUMBER, and may use `*`. One must match something."""
        self.game = game
        self.ids = card_ids(game)
        cards = game.rules["cards"]
        self._numbers = [game.card_numbers.numbers(card, game.card_columns) for card in cards]
        self.start: list[Setting] = [tuple(n.value for n in own) for own in self._numbers]
        locked = self._locked(locks)
        self.families = [
            self._family(members, locked)
            for group in _grouped(enumerate(game.card_numbers.families(cards)))
            for members in self._split(group, locked)
        ]
        self.family_of = {card: n for n, each in enumerate(self.families) for card in each.cards}

    def cards(self, settings: Sequence[Setting]) -> list[Json]:
        """Return the pool's cards with these settings."""
        cards = list(self.game.rules["cards"])
        for place, setting in enumerate(settings):
            for number, value in zip(self._numbers[place], setting, strict=True):
                if value != number.value:
                    cards[place] = self.game.card_numbers.with_number(
                        cards[place], number.name, value
                    )
        return cards

    def game_with(self, settings: Sequence[Setting]) -> Game:
        return self.game.with_cards(self.cards(settings))

    def accepts(self, settings: Sequence[Setting]) -> bool:
        """Return whether the game takes these settings. It may have rules across its numbers."""
        try:
            self.game_with(settings)
        except BadRules:
            return False
        return True

    def _locked(self, locks: Sequence[str]) -> dict[int, set[str]]:
        """Return the names of the locked numbers of each card."""
        locked: dict[int, set[str]] = defaultdict(set)
        for lock in locks:
            matches = [
                (card, number.name)
                for card, numbers in enumerate(self._numbers)
                for number in numbers
                if _matches(lock, self.ids[card], number.name)
            ]
            if not matches and lock.lower() not in self.ids:
                names = sorted({number.name for own in self._numbers for number in own})
                raise DuelhallError(
                    f"--lock {reprlib.repr(lock)} matches nothing; give a card's id, a number "
                    f"({', '.join(names)}), or both as CARD.NUMBER"
                )
            for card, name in matches:
                locked[card].add(name)
        return locked

    def _split(self, group: list[int], locked: Mapping[int, set[str]]) -> list[list[int]]:
        """Part the cards of a family that differ in a number which one of them has locked."""
        names = {name for card in group for name in locked.get(card, ())}
        kept = [
            (card, tuple(n.value for n in self._numbers[card] if n.name in names)) for card in group
        ]
        return _grouped(kept)

    def _family(self, cards: list[int], locked: Mapping[int, set[str]]) -> Family:
        names = {name for card in cards for name in locked.get(card, ())}
        numbers = [
            same[0]._replace(guesses={v: g for each in same for v, g in each.guesses.items()})
            for same in zip(*(self._numbers[card] for card in cards), strict=True)
        ]
        free = [place for place, number in enumerate(numbers) if number.name not in names]
        return Family(cards, numbers, free)


def _matches(lock: str, card: str, number: str) -> bool:
    column = number.partition(".")[0]
    names = (card, number, column, f"{card}.{number}", f"{card}.{column}")
    return any(fnmatchcase(name, lock.lower()) for name in names)


def _grouped(keys: Iterable[tuple[int, Hashable]]) -> list[list[int]]:
    groups = defaultdict(list)
    for card, key in keys:
        groups[key].append(card)
    return list(groups.values())
