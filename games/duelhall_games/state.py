"""`State` and `Evaluator`: the half of the game contract that a search calls millions of times.

This module is compiled. A game in plain Python subclasses these just as a compiled one does.
"""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

import cython

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.parameters import Parameter, resolve_parameters
from duelhall_games.values import Json, Result

COMPILED: bool = cython.compiled
"""Whether the performance-critical modules run as compiled extensions, not as plain Python."""


class State:
    """One game in progress, including everything that is hidden from the players.

    A state is mutable: `play` and `apply` change it in place, so a search works on a `copy`. It is
    terminal once `result` is set, and every game must reach a terminal state. It owns no random
    generator. Given the same moves and the same `Chance` it must reach the same positions, because
    stored matches are replayed that way.

    Each move has a number, which searches use, and a name, which clients and logs use.

    A subclass keeps `to_move`, `turn` and `result` up to date, and implements `moves`, `play`,
    `copy`, `move_name` and `position`. The other methods have defaults.
    """

    if TYPE_CHECKING:
        to_move: int
        """The seat that moves next, 0 or 1. A seat may move several times in a row."""

        turn: int
        """The number of moves made so far, by both seats."""

        result: Result | None
        """How the game ended, or None while it goes on."""

    def moves(self) -> list[int]:
        """Return the numbers of the legal moves for `to_move`.

        The list has no repeats, and is empty exactly when the state is terminal.
        """
        raise NotImplementedError

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        """Make the move with this number, and update `to_move`, `turn` and `result`.

        All randomness is drawn from `chance`. Unless `events` is None, append what happened to it,
        as JSON objects that each have a `type`. Events go to both seats and to spectators, so they
        must hold no secret. The move has the same effect with and without `events`.

        Raises `IllegalMove`, and changes nothing, if the move is not among `moves()`.
        """
        raise NotImplementedError

    def copy(self) -> State:
        """Return an equal state that shares nothing mutable with this one."""
        raise NotImplementedError

    def copy_over(self, spare: State) -> State:
        """Return a copy of this state, reusing the memory of `spare` if that is faster.

        `spare` is a state of the same game that the caller has finished with. Use the returned
        state, which may or may not be `spare`.
        """
        return self.copy()

    def key(self) -> cython.ulonglong:
        """Return a 64-bit hash of everything that decides how the game continues.

        Searches use it for their transposition table, so equal positions must have equal keys. The
        default, 0, means that the game has no keys, and searches then keep no table.
        """
        return 0

    def is_quiet(self) -> cython.bint:
        """Return whether the state is quiescent: stable enough for an evaluator to score.

        A search continues past its depth limit until this is true, for example while a capture is
        pending. Every line of play must become quiet within a few moves.
        """
        return True

    def move_name(self, move: int) -> str:
        """Return the name of a legal move, as it appears in the protocol and in replays."""
        raise NotImplementedError

    def position(self) -> Json:
        """Return the whole state as JSON, hidden information included.

        The result shares nothing mutable with the state, and `Game.from_position` restores the
        state from it. It must pass through `Game.view` before a player sees it.
        """
        raise NotImplementedError

    def info(self) -> Json | None:
        """Return public figures that a client could not work out without knowing the rules.

        An example is each seat's income. Both seats and spectators receive them.
        """
        return None

    def legal(self) -> list[str]:
        """Return the names of the legal moves, in the order of `moves()`."""
        return [self.move_name(move) for move in self.moves()]

    def apply(self, name: str, chance: Chance) -> list[Json]:
        """Make the move with this name and return its events.

        Raises `IllegalMove`, and changes nothing, if the name is not among `legal()`.
        """
        for move in self.moves():
            if self.move_name(move) == name:
                events: list[Json] = []
                self.play(move, chance, events)
                return events
        why = "the game is over" if self.result else "choose one from `legal`"
        raise IllegalMove(f"{reprlib.repr(name)} is not a legal move: {why}")


class Evaluator:
    """A heuristic evaluation function, which estimates who is ahead in a non-terminal state.

    It must be deterministic and zero-sum: the same state always gets the same value, and one seat's
    value is the negative of the other's.

    `parameters` overrides the defaults in `PARAMETERS`. An unknown name or a bad value raises
    `BadParameters`.
    """

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {}
    """The named weights that users and the lab may tune, with their defaults."""

    LEAD: ClassVar[float] = 1.0
    """The value at which a seat wins about three games in four.

    Searches divide by it to turn a value into a probability of winning.
    """

    def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
        self.parameters = resolve_parameters(self.PARAMETERS, parameters)

    def tuned(self, changes: Mapping[str, object]) -> Evaluator:
        """Return a new evaluator of this class with some parameters changed.

        Raises `BadParameters` for an unknown name or a bad value.
        """
        return type(self)({**self.parameters, **changes})

    def value(self, state: State, seat: cython.int) -> cython.double:
        """Return how good the state is for `seat`: positive when it is ahead.

        The magnitude must stay well below a billion, which searches use for a win.
        """
        raise NotImplementedError
