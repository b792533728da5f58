"""A recorded game that holds all that is needed to play it again, its rules included."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall_games.contract import Deck, Game, Options
from duelhall_games.errors import BadReplay, GameError
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.state import State
from duelhall_games.values import Json, Result

_CONCESSIONS = ("resignation", "timeout")
_VOID = Result(None, "void")


class Step(NamedTuple):
    state: State
    events: list[Json]
    """Of the move that led here."""


@dataclass(frozen=True, kw_only=True)
class Replay:
    """Lists of players and decks are by seat."""

    rules: Json
    options: Options
    players: list[str]
    decks: list[Deck | None]
    seed: bytes
    """The secret of the game's `KeyedChance`."""

    moves: list[str]
    notes: dict[int, str] = field(default_factory=dict)
    """By the number of moves made before."""

    result: Result | None
    """None for a game that was left unfinished."""

    start: Json | None = None
    """A position, if the game did not begin with a deal."""

    end: Json
    """The last position. It shows up a changed move that is still legal.

    It is empty if the engine that played the game was gone when this was recorded.
    """

    def verified(self, game: Game) -> list[Step]:
        """The start, and the game after each move, under `game_from_rules(self.rules)`.

        Raises `BadReplay` unless the moves lead to the recorded position and result.
        """
        if len(self.players) == 1 and not game.has_sandbox:
            raise BadReplay(f"{game.id} takes two players")
        options = game.options(self.options)
        steps = list(self._steps(game, options))
        last = steps[-1].state
        # Through the game, which may since have added optional fields to its positions.
        if game.from_position(self.end, options).position() != last.position():
            raise BadReplay("the moves do not lead to the recorded last position")
        if self.result == _VOID:
            return steps
        if self.result != last.result and (last.result or not self._ended_outside_the_rules()):
            raise BadReplay(
                f"the recorded result is {_words(self.result)}, "
                f"but the moves lead to {_words(last.result)}"
            )
        return steps

    def _ended_outside_the_rules(self) -> bool:
        if self.result in (None, (None, "aborted"), (None, "agreement")):
            return True
        winners = (0, 1) if len(self.players) == 2 else (None,)
        return self.result in [(seat, why) for seat in winners for why in _CONCESSIONS]

    def _steps(self, game: Game, options: Options) -> Iterator[Step]:
        chance = KeyedChance(self.seed)
        if self.start is None:
            state = game.new_state(options, self.decks, chance)
        else:
            state = game.from_position(self.start, options)
        yield Step(state, [])
        for number, move in enumerate(self.moves, 1):
            state = state.copy()
            try:
                yield Step(state, state.apply(move, chance))
            except GameError:
                why = "the game is over" if state.result else "it is not legal"
                raise BadReplay(f"move {number}, {move!r}, cannot be made: {why}") from None


def _words(result: Result | None) -> str:
    if result is None:
        return "an unfinished game"
    if result.reason == "aborted":
        return "an aborted game"
    outcome = "a draw" if result.winner is None else f"a win for seat {result.winner}"
    return f"{outcome} ({result.reason})"
