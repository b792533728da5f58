"""Decides which cards count for a seat: those in its deck, or else those that it drew."""

from collections import Counter
from collections.abc import Iterator

from duelhall_games import Deck, Game, Options, State
from duelhall_games.arcomage.state import ArcomageState
from duelhall_protocol import DuelhallError


def card_ids(game: Game) -> list[str]:
    """Return the ids of a pool's cards, in the order that every table is indexed by."""
    if not game.card_columns:
        raise DuelhallError(f"{game.title} has no cards to balance; try token-battle or arcomage")
    return [card["id"] for card in game.rules["cards"]]


def cards_in_decks(decks: list[Deck | None], index_of: dict[str, int]) -> list[list[int]]:
    return [[index_of[card] for stack in deck or () for card in stack] for deck in decks]


class DrawnCards:
    """Collects the cards that each seat draws, in a game to which players bring no decks.

    They are the cards whose ids appear in the seat's view, and not in a spectator's.
    """

    def __init__(self, game: Game, options: Options, index_of: dict[str, int]) -> None:
        self._game, self._options, self._index_of = game, options, index_of
        self._drawn: tuple[set[str], set[str]] = (set(), set())

    def observe(self, state: State) -> None:
        if isinstance(state, ArcomageState):  # Making views would take most of a game's time.
            for drawn, hand in zip(self._drawn, state.hands, strict=True):
                drawn.update([card.id for card in hand])
            return
        position = state.position()
        public = Counter(_texts(self._game.view(position, None, self._options)))
        for seat, drawn in enumerate(self._drawn):
            drawn.update(Counter(_texts(self._game.view(position, seat, self._options))) - public)

    def by_seat(self) -> list[list[int]]:
        index_of = self._index_of
        return [sorted(index_of[card] for card in own & index_of.keys()) for own in self._drawn]


def _texts(value: object) -> Iterator[str]:
    """Yield every string in some JSON, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _texts(each)
