"""A recorded game, and its verification by playing it again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall_games.contract import Deck, Game, Options
from duelhall_games.errors import BadReplay, GameError
from duelhall_games.play import Play
from duelhall_games.state import State
from duelhall_games.values import Json, Result

_FORFEIT_REASONS = ("resignation", "timeout")
_VOID = Result(None, "void")


class Step(NamedTuple):
    """One state of a replayed game."""

    state: State
    events: list[Json]
    """The events of the move that led here."""


@dataclass(frozen=True, kw_only=True)
class Replay:
    """Everything that is needed to play a game again, including its rules document.

    `players` and `decks` are indexed by seat.
    """

    rules: Json
    options: Options
    players: list[str]
    decks: list[Deck | None]
    seed: bytes
    """The secret of the game's `KeyedChance`."""

    moves: list[str]
    notes: dict[int, str] = field(default_factory=dict)
    """The players' notes, by the index in `moves` of the move that they go with."""

    result: Result | None
    """None for a game that was left unfinished."""

    start: Json | None = None
    """The first position, if the game did not begin with a deal."""

    end: Json
    """The last position, which reveals a move that was changed to another legal one.

    It is empty if the engine that played the game was gone when this was recorded.
    """

    def verified(self, game: Game) -> list[Step]:
        """Play the game again, and return the initial state and the state after each move.

        `game` is `game_from_rules(self.rules)`. Raises `BadReplay` unless the moves lead to the
        recorded position and result.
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
                f"the recorded result is {_describe(self.result)}, "
                f"but the moves lead to {_describe(last.result)}"
            )
        return steps

    def _ended_outside_the_rules(self) -> bool:
        if self.result in (None, (None, "aborted"), (None, "agreement")):
            return True
        winners = (0, 1) if len(self.players) == 2 else (None,)
        return self.result in [(seat, why) for seat in winners for why in _FORFEIT_REASONS]

    def _steps(self, game: Game, options: Options) -> Iterator[Step]:
        if self.start is None:
            play = Play.deal(game, options, self.decks, self.seed)
        else:
            play = Play.from_position(game, options, self.start, self.seed)
        yield Step(play.state, [])
        for number, move in enumerate(self.moves, 1):
            try:
                play = play.after(move)
            except GameError:
                why = "the game is over" if play.state.result else "it is not legal"
                raise BadReplay(f"move {number}, {move!r}, cannot be made: {why}") from None
            assert play.last is not None
            yield Step(play.state, play.last["events"])


def _describe(result: Result | None) -> str:
    if result is None:
        return "an unfinished game"
    if result.reason == "aborted":
        return "an aborted game"
    outcome = "a draw" if result.winner is None else f"a win for seat {result.winner}"
    return f"{outcome} ({result.reason})"
