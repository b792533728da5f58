"""Arcomage's positions and views as JSON."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.pool import Numbers, Pool, in_order
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.checking import Count, Seat, Several, cards_named, checked
from duelhall_games.errors import BadPosition


class Player(Numbers):
    hand: Several[str]


class PlayerView(Numbers):
    hand: NotRequired[list[str]]


class _Public(TypedDict):
    to_move: Seat
    phase: Literal["play", "discard"]
    turn: Count
    discards: Several[str]


class Position(_Public):
    players: Annotated[list[Player], Field(min_length=2, max_length=2)]
    deck: Several[str]


class View(_Public):
    players: list[PlayerView]
    deck_size: int


_POSITION = TypeAdapter(Position)


def read_position(data: object, pool: Pool, tavern: Tavern) -> ArcomageState:
    position = checked(_POSITION, data, "position", BadPosition)
    first, second = position["players"]
    piles = [first["hand"], second["hand"], position["deck"], position["discards"]]
    if (size := sum(map(len, piles))) > len(pool.deck):
        raise BadPosition(f"position: {size} cards, and the game has {len(pool.deck)}")
    *hands, deck, discards = (cards_named(pile, pool.cards) for pile in piles)
    return ArcomageState(
        Castles(tavern, in_order(first), in_order(second)),
        hands,
        deck,
        discards,
        turn=position["turn"],
        to_move=position["to_move"],
        must_discard=position["phase"] == "discard",
    )
