"""Token Battle's positions and views as JSON."""

import reprlib
from typing import Annotated, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.errors import BadPosition
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.constants import (
    CELLS,
    KIND_NUMBERS,
    KINDS,
    LARGEST_STACK,
    NO_LIMIT,
    SEATS,
    STACKS,
)
from duelhall_games.token_battle.pool import Pool, number_problem
from duelhall_games.token_battle.state import TokenBattleState
from duelhall_games.validation import Count, FailFastList, Positive, look_up_cards, validate

Seat = Annotated[int, Field(ge=0, lt=SEATS.most)]
Stacks = Annotated[list[FailFastList[str]], Field(min_length=STACKS, max_length=STACKS)]


class Token(TypedDict):
    owner: Seat
    value: Positive
    kind: str
    kind_number: NotRequired[int]


class _Public(TypedDict):
    board: Annotated[dict[str, Token], Field(fail_fast=True)]
    scores: FailFastList[Count]
    turn: Count
    to_move: Seat
    extra_turns: FailFastList[Count]

    withdrawn: NotRequired[Annotated[list[Seat], Field(max_length=SEATS.most)]]
    """The seats that have left a game of three or four. It is absent until one has."""


class Position(_Public):
    stacks: Annotated[list[Stacks], Field(min_length=1, max_length=SEATS.most)]


class View(_Public):
    """One seat's view. A deck that it may not see is None."""

    stacks: Annotated[list[Stacks | None], Field(min_length=1, max_length=SEATS.most)]


class _Seen(TypedDict):
    played: Annotated[list[Stacks], Field(min_length=2, max_length=SEATS.most)]


_POSITION = TypeAdapter(Position)
_VIEW = TypeAdapter(View)
_SEEN = TypeAdapter(_Seen)


def check_view(view: object, seen: object, pool: Pool) -> None:
    """Raise `BadPosition` unless each hidden deck can be completed from the cards in `seen`."""
    decks = validate(_VIEW, view, "view", BadPosition)["stacks"]
    if not seen:
        return
    played = validate(_SEEN, seen, "seen", BadPosition)["played"]
    if len(played) < len(decks):
        raise BadPosition(f"seen.played: {len(played)} entries, for {len(decks)} players")
    for seat in (seat for seat, deck in enumerate(decks) if deck is None):
        for stack, cards in enumerate(played[seat]):
            field = f"seen.played.{seat}.{stack}"
            if unknown := [card for card in cards if card not in pool.cards]:
                raise BadPosition(f"{field}: there is no card {reprlib.repr(unknown[0])}")
            if (size := len(set(cards))) > LARGEST_STACK:
                raise BadPosition(f"{field}: {size} cards, and a stack holds {LARGEST_STACK}")


def read_position(data: object, pool: Pool) -> TokenBattleState:
    position = validate(_POSITION, data, "position", BadPosition)
    seats = len(position["stacks"])
    if not len(position["scores"]) == len(position["extra_turns"]) == seats:
        raise BadPosition("position: scores, extra_turns and stacks need one entry a player")
    withdrawn = _read_withdrawn(position)
    if position["to_move"] >= seats or position["to_move"] in withdrawn:
        raise _not_playing("to_move", position["to_move"], seats)
    for seat, deck in enumerate(position["stacks"]):
        if (size := sum(map(len, deck))) > len(pool.cards):
            raise BadPosition(
                f"position.stacks.{seat}: {size} cards, and the game has {len(pool.cards)}"
            )
    return TokenBattleState(
        _read_board(position["board"], seats, withdrawn),
        [[look_up_cards(stack, pool.cards) for stack in deck] for deck in position["stacks"]],
        position["scores"],
        position["extra_turns"],
        position["turn"],
        position["to_move"],
        withdrawn,
    )


def _read_withdrawn(position: Position) -> list[int]:
    seats, withdrawn = len(position["stacks"]), position.get("withdrawn", [])
    for place, seat in enumerate(withdrawn):
        if seat >= seats or seat in withdrawn[:place]:
            raise _not_playing("withdrawn", seat, seats)
        if position["extra_turns"][seat]:
            raise _not_playing(f"extra_turns.{seat}", seat, seats)
    if withdrawn and seats - len(withdrawn) < SEATS.least:
        raise BadPosition(f"position.withdrawn: at least {SEATS.least} players must remain")
    return withdrawn


def _not_playing(field: str, seat: int, seats: int) -> BadPosition:
    if seat < seats:
        return BadPosition(f"position.{field}: player {seat} has left")
    why = "the sandbox has only player 0" if seats == 1 else f"there is no player {seat}"
    return BadPosition(f"position.{field}: {why}")


def _read_board(tokens: dict[str, Token], seats: int, withdrawn: list[int]) -> Board:
    board = Board()
    for cell, token in tokens.items():
        if cell not in CELLS:
            raise BadPosition(f"position.board: {reprlib.repr(cell)} is not a cell from a1 to f6")
        if token["kind"] not in KINDS:
            raise BadPosition(f"position.board.{cell}.kind: choose from {', '.join(KINDS)}")
        if token["owner"] >= seats or token["owner"] in withdrawn:
            raise _not_playing(f"board.{cell}.owner", token["owner"], seats)
        if problem := number_problem(token.get("kind_number"), token["kind"], KIND_NUMBERS):
            raise BadPosition(f"position.board.{cell}.kind_number: {problem}")
        kind, number = KINDS.index(token["kind"]), token.get("kind_number", NO_LIMIT)
        board.place(CELLS.index(cell), token["owner"], kind, token["value"], number)
    return board
