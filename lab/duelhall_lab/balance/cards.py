"""Decides which cards count for a seat: those in its deck, or else those that it drew."""

from duelhall_games import Deck, Game, State
from duelhall_protocol import DuelhallError


def card_ids(game: Game) -> list[str]:
    """Return the ids of a pool's cards, in the order that every table is indexed by."""
    if not game.card_columns or not (game.decks or game.id == "arcomage"):
        raise DuelhallError(f"{game.title} has no cards to balance; try token-battle or arcomage")
    return [card["id"] for card in game.rules["cards"]]


def cards_in_decks(decks: list[Deck | None], index_of: dict[str, int]) -> list[list[int]]:
    return [[index_of[card] for stack in deck or () for card in stack] for deck in decks]


class DrawnCards:
    """Collects the cards that each seat draws in Arcomage, where both share one deck."""

    def __init__(self) -> None:
        self._drawn: tuple[set[object], set[object]] = (set(), set())

    def observe(self, state: State) -> None:
        for drawn, hand in zip(self._drawn, state.hands, strict=True):  # type: ignore[attr-defined]
            drawn.update(hand)

    def by_seat(self) -> list[list[int]]:
        return [sorted(card.number for card in drawn) for drawn in self._drawn]  # type: ignore[attr-defined]
