"""The state of an Arcomage game, and the steps of a move.

Move `2 * n` plays card number n of the pool, and `2 * n + 1` discards it.
"""

from collections.abc import Sequence
from typing import TypeAlias

import cython

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.fingerprint import Fingerprint
from duelhall_games.state import State
from duelhall_games.values import Json, Result

MOVE_LIMIT = cython.declare(cython.int, constants.MOVE_LIMIT)

_Pile: TypeAlias = "tuple[Card, _Pile] | None"
"""An immutable linked list: the top card, and the pile under it."""


class ArcomageState(State):
    """The castles, both hands, the shared deck and the discard pile."""

    def __init__(
        self,
        castles: Castles,
        hands: Sequence[Sequence[Card]],
        deck: Sequence[Card],
        discards: Sequence[Card] = (),
        *,
        turn: int = 0,
        to_move: int = 0,
        must_discard: bool = False,
    ) -> None:
        self.castles = castles
        self.hands = (list(hands[0]), list(hands[1]))
        # Neither pile changes in place, so copies share them.
        self._deck = tuple(deck)
        self._drawn = 0
        self._discards: _Pile = None
        for card in discards:
            self._discards = (card, self._discards)
        self.turn = turn
        self.to_move = to_move
        self.must_discard = must_discard
        self._update_result()

    def start_first_turn(self) -> None:
        """Let the first player produce, as happens at the start of every later turn."""
        self.castles.produce(self.to_move)
        self._update_result()

    def copy(self) -> State:
        clone: ArcomageState = ArcomageState.__new__(ArcomageState)
        clone.castles = self.castles.copy()
        clone.hands = (list(self.hands[0]), list(self.hands[1]))
        return self.copy_over(clone)

    def copy_over(self, spare: State) -> State:
        clone: ArcomageState = spare  # type: ignore[assignment]
        clone.castles.copy_from(self.castles)
        seat: cython.int
        for seat in range(2):
            hand: list[Card] = clone.hands[seat]
            hand[:] = self.hands[seat]
        clone._deck = self._deck
        clone._drawn = self._drawn
        clone._discards = self._discards
        clone.turn = self.turn
        clone.to_move = self.to_move
        clone.must_discard = self.must_discard
        clone.result = self.result
        return clone

    def redeal(self, seat: cython.int, chance: Chance) -> State:
        """Return a copy with the deck and `seat`'s hand shuffled together and dealt again."""
        clone: ArcomageState = self.copy()  # type: ignore[assignment]
        hand: list[Card] = clone.hands[seat]
        unseen: list[Card] = [*hand, *self._deck[self._drawn :]]
        chance.shuffle(unseen)
        hand[:] = unseen[: len(hand)]
        clone._deck, clone._drawn = tuple(unseen), len(hand)
        return clone

    def key(self) -> cython.ulonglong:
        """Hash all but the discards, which are the remaining cards and are shuffled before use."""
        fingerprint: Fingerprint = Fingerprint()
        index: cython.int
        for index in range(16):
            fingerprint.add(self.castles.get(index // 8, index % 8))
        card: Card
        for cards in (*self.hands, self._deck[self._drawn :]):
            for card in cards:
                fingerprint.add(card.number + 1)
            fingerprint.add(0)
        fingerprint.add(self.turn * 4 + self.to_move * 2 + self.must_discard)
        return fingerprint.key

    def can_play(self, card: Card) -> cython.bint:
        return not self.must_discard and card.cost <= self.castles.get(self.to_move, card.resource)

    def moves(self) -> list[int]:
        plays: list[int] = []
        if self.result is not None:
            return plays
        discards: list[int] = []
        hand: list[Card] = self.hands[self.to_move]
        place: cython.int
        for place in range(len(hand)):
            card: Card = hand[place]
            first: cython.int = 0
            while hand[first] is not card:
                first += 1
            if first == place:
                if self.can_play(card):
                    plays.append(2 * card.number)
                if card.discardable:
                    discards.append(2 * card.number + 1)
        plays.extend(discards)
        return plays

    def move_name(self, move: int) -> str:
        card: Card
        for card in self.hands[self.to_move]:
            if card.number == move // 2:
                return f"discard:{card.id}" if move % 2 else f"play:{card.id}"
        raise IllegalMove(f"move number {move} is not legal")

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        card: Card = self._discard_from_hand(move)
        played: cython.bint = move % 2 == 0
        self.castles.events = events
        if events is not None:
            verb = "play" if played else "discard"
            events.append({"type": verb, "seat": self.to_move, "card": card.id})
        if played:
            card.play(self.castles, self.to_move)
        self._draw(chance)
        self.turn += 1
        was_forced: cython.bint = self.must_discard
        self.must_discard = False
        self.result = self.castles.outcome()
        if self.result is None:
            if played and card.discard_again:
                self.must_discard = True
                self._report("must_discard")
            elif was_forced or (played and card.again):
                self._report("again")
            else:
                self.to_move = 1 - self.to_move
                self.castles.produce(self.to_move)
            self._update_result()
        self.castles.events = None

    def _discard_from_hand(self, move: cython.int) -> Card:
        """Move the first copy of the move's card to the discards, or raise `IllegalMove`."""
        hand: list[Card] = self.hands[self.to_move]
        place: cython.int
        for place in range(len(hand)):
            card: Card = hand[place]
            if card.number == move // 2 and self.result is None:
                if card.discardable if move % 2 else self.can_play(card):
                    self._discards = (hand.pop(place), self._discards)
                    return card
                break
        raise IllegalMove(f"move number {move} is not legal")

    def _draw(self, chance: Chance) -> None:
        if self._drawn == len(self._deck):
            cards = _pile_to_list(self._discards)
            chance.shuffle(cards)
            self._deck, self._drawn, self._discards = tuple(cards), 0, None
            self._report("reshuffle")
        hand: list[Card] = self.hands[self.to_move]
        hand.append(self._deck[self._drawn])
        self._drawn += 1
        self._report("draw")

    def _report(self, kind: str) -> None:
        if self.castles.events is not None:
            self.castles.events.append({"type": kind, "seat": self.to_move})

    def _update_result(self) -> None:
        self.result = self.castles.outcome()
        if self.result is None and self.turn >= MOVE_LIMIT:
            self.result = Result(None, "move-limit")

    def position(self) -> Json:
        return {
            "players": [
                {**self.castles.numbers(seat), "hand": _ids(hand)}
                for seat, hand in enumerate(self.hands)
            ],
            "to_move": self.to_move,
            "phase": "discard" if self.must_discard else "play",
            "turn": self.turn,
            "deck": _ids(self._deck[self._drawn :]),
            "discards": _ids(_pile_to_list(self._discards)),
        }

    def info(self) -> Json:
        tavern = self.castles.tavern
        return {
            "win_tower": tavern.win_tower,
            "win_resources": tavern.win_resources,
            "resource_victory": "all" if tavern.needs_all else "any",
            "turns_left": max(0, MOVE_LIMIT - self.turn),
            "progress": [self.castles.progress(0), self.castles.progress(1)],
        }


def _pile_to_list(pile: _Pile) -> list[Card]:
    """Return the pile's cards, bottom card first."""
    cards = []
    while pile is not None:
        card, pile = pile
        cards.append(card)
    return cards[::-1]


def _ids(cards: Sequence[Card]) -> list[str]:
    return [card.id for card in cards]
