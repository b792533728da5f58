"""Arcomage's positions and views as JSON."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.constants import HAND_SIZE
from duelhall_games.arcomage.pool import Pool, Stats, stat_values
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.errors import BadPosition
from duelhall_games.validation import Count, FailFastList, Seat, look_up_cards, validate


class Player(Stats):
    hand: FailFastList[str]


class PlayerView(Stats):
    hand: NotRequired[FailFastList[str]]


class _Public(TypedDict):
    to_move: Seat
    phase: Literal["play", "discard"]
    turn: Count
    discards: FailFastList[str]


class Position(_Public):
    players: Annotated[list[Player], Field(min_length=2, max_length=2)]
    deck: FailFastList[str]


class View(_Public):
    """One seat's view: only its own hand, and only the size of the deck."""

    players: Annotated[list[PlayerView], Field(min_length=2, max_length=2)]
    deck_size: Count


_POSITION = TypeAdapter(Position)
_VIEW = TypeAdapter(View)


def check_view(data: object, pool: Pool) -> None:
    """Raise `BadPosition` unless the pool has cards enough for all that the view shows or hides."""
    view = validate(_VIEW, data, "view", BadPosition)
    shown = [player["hand"] for player in view["players"] if "hand" in player]
    hidden = view["deck_size"] + HAND_SIZE * (len(view["players"]) - len(shown))
    if (size := hidden + sum(map(len, [*shown, view["discards"]]))) > len(pool.deck):
        raise BadPosition(
            f"view: the hands, the deck and the discards make {size} cards, "
            f"and the game has {len(pool.deck)}"
        )


def read_position(data: object, pool: Pool, tavern: Tavern) -> ArcomageState:
    position = validate(_POSITION, data, "position", BadPosition)
    first, second = position["players"]
    piles = [first["hand"], second["hand"], position["deck"], position["discards"]]
    if (size := sum(map(len, piles))) > len(pool.deck):
        raise BadPosition(f"position: {size} cards, and the game has {len(pool.deck)}")
    *hands, deck, discards = (look_up_cards(pile, pool.cards) for pile in piles)
    return ArcomageState(
        Castles(tavern, stat_values(first), stat_values(second)),
        hands,
        deck,
        discards,
        turn=position["turn"],
        to_move=position["to_move"],
        must_discard=position["phase"] == "discard",
    )
