"""Facts: the named values that a game offers to rule scripts.

A fact reads a state that was sampled from a player's view. It must read only what that view holds,
so that its value is the same in every sample.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from duelhall_games.chance import Chance
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import State
from duelhall_protocol.messages import MAX_SEATS

if TYPE_CHECKING:
    from duelhall_games.contract import Game, Options

T = TypeVar("T")


@dataclass(frozen=True)
class Span:
    """The range of a numeric fact, inclusive. `whole` says that it is always an integer."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = True


@dataclass(frozen=True)
class YesOrNo(Span):
    """The range of a fact that is true or false. In arithmetic it is 1 or 0."""

    low: float = 0
    high: float = 1


@dataclass(frozen=True)
class Words:
    """The range of a fact that is a word, or of a fact's argument. `noun` names the kind."""

    noun: str
    choices: tuple[str, ...] | None
    """The possible words. None allows any word."""


@dataclass(frozen=True)
class Fact:
    """One thing that a rule script may ask about a position or a move."""

    meaning: str
    """A sentence for the reference that `duelhall bot facts` prints."""

    read: Callable[..., float | str]
    """Computes the value.

    It receives a `Candidate` if the fact is about a move and an `Outlook` otherwise, followed by
    one word for each entry of `takes`.
    """

    values: Span | Words = field(default_factory=YesOrNo)
    """The values that it can have, by which scripts are checked."""

    about: Literal["position", "present", "move"] = "position"
    """What it describes.

    A script may ask what a `position` fact would be after a move. A `present` fact cannot be
    foreseen in that way; an example is the hand, which depends on the draw.
    """

    takes: tuple[Words, ...] = ()
    """The kinds of word that it takes as arguments."""


class _Subject:
    """The base of what facts are read from. It caches work that several facts share."""

    @cached_property
    def _cache(self) -> dict[object, Any]:
        return {}

    def once(self, work_out: Callable[[Self], T]) -> T:
        """Return `work_out(self)`, computing it only the first time."""
        if work_out not in self._cache:
            self._cache[work_out] = work_out(self)
        known: T = self._cache[work_out]
        return known


@dataclass
class Outlook(_Subject):
    """A state from the point of view of `seat`. Facts about a position are read from it."""

    game: Game
    options: Options
    state: State
    seat: int
    seat_count: int = 2

    rivals: Sequence[int] = ()
    """The other seats that were playing when the turn began. By default they are worked out."""

    def __post_init__(self) -> None:
        if not self.rivals:
            others = [seat for seat in range(self.seat_count) if seat != self.seat]
            out = self.state.eliminated()
            self.rivals = [seat for seat in others if seat not in out] or others


class Candidate(_Subject):
    """A legal move, with the outlook `before` and `after` it. Facts about a move read this.

    `move` is its number, and `name` is its name. Where several seats move at once, one move alone
    changes nothing, so `after` is then the same as `before`.
    """

    def __init__(self, before: Outlook, move: int, chance: Chance) -> None:
        self.before = before
        self.move = move
        state = before.state
        self.name = state.move_name(move)
        if isinstance(state, SimultaneousState) and len(state.movers()) > 1:
            self.after = before
            return
        state = state.copy()
        state.play(move, chance)
        self.after = Outlook(
            before.game, before.options, state, before.seat, before.seat_count, before.rivals
        )


def for_each_side(
    name: str, meaning: str, read: Callable[..., float], values: Span, *takes: Words
) -> dict[str, Fact]:
    """Return the three facts `my-NAME`, `enemy-NAME` and `NAME-lead`, their difference.

    `read(outlook, seat, *words)` gives the value for one seat. With several rivals, the enemy's
    value is the highest of theirs.
    """

    # A script reads these for every legal move, so they avoid building lists and repacking words.
    def mine(it: Outlook, *words: str) -> float:
        return read(it, it.seat, *words) if words else read(it, it.seat)

    def theirs(it: Outlook, *words: str) -> float:
        highest = -math.inf
        for rival in it.rivals:
            value = read(it, rival, *words) if words else read(it, rival)
            if value > highest:
                highest = value
        return highest

    def lead(it: Outlook, *words: str) -> float:
        if words:
            return read(it, it.seat, *words) - theirs(it, *words)
        return read(it, it.seat) - theirs(it)

    gap = Span(values.low - values.high, values.high - values.low, values.whole)
    return {
        f"my-{name}": Fact(meaning, mine, values, takes=takes),
        f"enemy-{name}": Fact(meaning, theirs, values, takes=takes),
        f"{name}-lead": Fact(meaning, lead, gap, takes=takes),
    }


def _wins(move: Candidate) -> bool:
    result = move.after.state.result
    return result is not None and result.winner == move.before.seat


def _draws(move: Candidate) -> bool:
    """Return whether the move ends the game with the mover among several in first place."""
    state = move.after.state
    if state.result is None or state.result.winner is not None:
        return False
    ranks = state.ranks()
    return ranks is None or ranks[move.before.seat] == 1


def _loses(move: Candidate) -> bool:
    if move.after.state.result is not None:
        return not _wins(move) and not _draws(move)
    return move.before.seat in move.after.state.eliminated()


def _moves_again(move: Candidate) -> bool:
    return move.after.state.result is None and move.before.seat in move.after.state.movers()


def _count_moves(it: Outlook) -> int:
    state = it.state
    return len(state.moves_for(it.seat) if isinstance(state, SimultaneousState) else state.moves())


GENERAL_FACTS: Mapping[str, Fact] = {
    "turn": Fact(
        "The moves made so far. Moves made at once count as one.", lambda it: it.state.turn, Span(0)
    ),
    "seat": Fact("My seat. Seat 0 moves first.", lambda it: it.seat, Span(0, MAX_SEATS - 1)),
    "seats": Fact("How many seats there are.", lambda it: it.seat_count, Span(2, MAX_SEATS)),
    "legal-moves": Fact("How many moves I have.", _count_moves, Span(1), "present"),
    "move": Fact(
        'The move\'s name, such as `"2:c3"`.', lambda it: it.name, Words("move", None), "move"
    ),
    "wins": Fact("The move wins at once.", _wins, about="move"),
    "loses": Fact("It loses at once.", _loses, about="move"),
    "draws": Fact("It ends the game in a draw.", _draws, about="move"),
    "moves-again": Fact("After it, it is my move again.", _moves_again, about="move"),
}


def option_facts(game: Game) -> dict[str, Fact]:
    """Return a fact for each of the game's options."""

    def fact(name: str, choices: list[Any]) -> Fact:
        meaning = "An option of the match."
        if all(isinstance(choice, bool) for choice in choices):
            return Fact(meaning, lambda it: it.options[name])
        if all(isinstance(choice, int) for choice in choices):
            return Fact(meaning, lambda it: it.options[name], Span(min(choices), max(choices)))
        return Fact(meaning, lambda it: str(it.options[name]), Words(name, (*map(str, choices),)))

    return {name: fact(name, list(choices)) for name, choices in game.option_choices().items()}
