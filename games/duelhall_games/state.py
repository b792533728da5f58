"""`State` and `Evaluator`: the half of the game contract that a search calls millions of times.

This module is compiled. A game in plain Python subclasses these just as a compiled one does.
"""

from __future__ import annotations

import reprlib
from collections.abc import Mapping, Sequence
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
    `copy`, `move_name` and `position`. The other methods have defaults. A game in which seats
    move at once subclasses `SimultaneousState`.
    """

    if TYPE_CHECKING:
        to_move: int
        """The seat that moves next, counted from 0. A seat may move several times in a row."""

        turn: int
        """The number of steps so far. A step is one move, or all the moves made at once."""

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
        as JSON objects that each have a `type`. Events go to all seats and to spectators, so they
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

        An example is each seat's income. All seats and spectators receive them.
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
        raise illegal_move(name, self)

    def movers(self) -> list[int]:
        """Return the seats that move in this step, lowest first. The first is `to_move`."""
        return [self.to_move]

    def legal_for(self, seat: int) -> list[str]:
        """Return the names of the legal moves of one of `movers()`."""
        return self.legal()

    def labels_for(self, seat: int) -> list[str] | None:
        """Return words for each of `legal_for(seat)`, or None if the names will do for a person."""
        return None

    def apply_step(self, names: Sequence[str], chance: Chance) -> list[Json]:
        """Like `apply`, with a move for each of `movers()`."""
        return self.apply(names[0], chance)

    def ranks(self) -> list[int] | None:
        """Return each seat's rank in a terminal state, or None if all but the winner are equal.

        1 is best, and equals share a rank, as in 1, 1, 3. They must agree with `result.winner`.
        """
        return None

    def eliminated(self) -> list[int]:
        """Return the seats that have lost by the rules, while the others play on.

        Each takes the last rank that is free when it first appears here, and never moves again.
        """
        return []

    def withdraw(self, seat: int, chance: Chance, events: list[Json]) -> None:
        """Take a seat that has resigned or run out of time out of a game that goes on without it.

        This is called between steps, while at least two other seats play. It leaves `turn` alone.
        By default the seat stays in the game, and `stand_in_move` plays for it.
        """

    def stand_in_move(self, seat: int, chance: Chance) -> str:
        """Return the move of a seat that has left but must move. By default it is a random one."""
        legal = self.legal_for(seat)
        return legal[chance.below(len(legal))]


def illegal_move(name: str, state: State) -> IllegalMove:
    why = "the game is over" if state.result else "choose one from `legal`"
    return IllegalMove(f"{reprlib.repr(name)} is not a legal move: {why}")


class Evaluator:
    """A heuristic evaluation function, which estimates who is ahead in a non-terminal state.

    It must be deterministic and zero-sum: the same state always gets the same value, and the values
    of all its seats add up to 0.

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
