"""A recorded game, and its verification by playing it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs

from duelhall_games.contract import Deck, Game, Options
from duelhall_games.errors import BadReplay, GameError
from duelhall_games.play import DEPARTURES, Play
from duelhall_games.ranking import with_seats_out
from duelhall_games.state import State
from duelhall_games.values import Json, Result

_VOID = Result(None, "void")
_OPEN_ENDINGS = (None, Result(None, "aborted"), Result(None, "agreement"))


class Step(NamedTuple):
    """One state of a replayed game."""

    state: State
    events: list[Json]
    """The events of the move that led here. A move that waits for others has none."""

    seat: int | None = None
    """The seat that made that move."""

    turn: int = 0
    """The number of steps made, where moves made at once are one step."""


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
    """In the order of arrival. A seat that leaves while others play on has one of `DEPARTURES`."""

    seats: list[int] | None = None
    """The seat of each of `moves`, or None if two seats moved one at a time."""

    notes: dict[int, str] = field(default_factory=dict)
    """The players' notes, by the index in `moves` of the move that they go with."""

    result: Result | None
    """None for a game that was left unfinished."""

    ranks: list[int] | None = None
    """Each seat's rank. It is None without a result, and wherever `seats` is."""

    start: Json | None = None
    """The first position, if the game did not begin with a deal."""

    seen: Json | None = None
    """What had been revealed to everyone before `start`."""

    end: Json
    """The last position, which reveals a move that was changed to another legal one.

    It is empty if the engine that played the game was gone when this was recorded.
    """

    def with_seats(self, seats: Sequence[int], ranks: Sequence[int] | None, turns: int) -> "Replay":
        """Return the replay with the seat of each move and the ranks, if it needs them.

        `turns` is the number of steps made. With two seats and a step for each move, the rules say
        who has moved and the result gives the ranks.
        """
        if len(self.players) <= 2 and len(self.moves) == turns:
            return self
        return replace(self, seats=list(seats), ranks=list(ranks) if ranks else None)

    def verified(self, game: Game) -> list[Step]:
        """Play the game again, and return the initial state and the state after each move.

        `game` is `game_from_rules(self.rules)`. Raises `BadReplay` unless the moves lead to the
        recorded position, result and ranks.
        """
        count = len(self.players)
        if count not in game.seat_counts() and not (count == 1 and game.has_sandbox):
            raise BadReplay(f"{game.id} takes {game.seats} players, not {count}")
        options, steps = game.options(self.options), list[Step]()
        for play, step in self._steps(game, options):  # noqa: B007
            steps.append(step)
        last = self._with_last_departure(play)
        # Through the game, which may since have added optional fields to its positions.
        if game.from_position(self.end, options).position() != last.state.position():
            raise BadReplay("the moves do not lead to the recorded last position")
        if self.result == _VOID or (not last.result and self.result in _OPEN_ENDINGS):
            return steps
        if self.result != last.result:
            raise BadReplay(
                f"the recorded result is {_describe(self.result)}, "
                f"but the moves lead to {_describe(last.result)}"
            )
        if self.ranks not in (None, last.ranks):
            raise BadReplay(f"the recorded ranks are {self.ranks}, but the moves give {last.ranks}")
        return steps

    def plays(self, game: Game) -> list[Play]:
        """Return the game at its start and after each move. Raises `BadReplay`."""
        return [play for play, _ in self._steps(game, game.options(self.options))]

    def _with_last_departure(self, play: Play) -> Play:
        """Return the game after the departure that has ended it, which only the result records.

        Several seats leave together only by running out of time, and all only if all were awaited.
        """
        if play.result or not self.result or self.result.reason not in DEPARTURES.values():
            return play
        winner, reason = self.result
        seats = [s for s in range(play.seat_count) if s != winner and not play.is_out(s)]
        if len(seats) > 1 and (reason != "timeout" or (winner is None and seats != play.movers)):
            return play
        return structs.replace(play, out=with_seats_out(play.out, seats, reason, play.seat_count))

    def _steps(self, game: Game, options: Options) -> Iterator[tuple[Play, Step]]:
        if self.start is None:
            play = Play.deal(game, options, self.decks, self.seed)
        else:
            play = Play.from_position(game, options, self.start, self.seed, len(self.players))
            if self.seen:
                game.check_view(play.view(play.state.to_move), self.seen)
                play = structs.replace(play, seen=self.seen)
        yield play, Step(play.state, [])
        for index, move in enumerate(self.moves):
            before, seat = play, self.seats[index] if self.seats else min(play.movers, default=0)
            try:
                play = play.after_logged(move, seat) if self.seats else play.after(move)
            except GameError:
                why = "it is not legal" if seat in play.movers else f"seat {seat} is not to move"
                why = "the game is over" if play.result else why
                raise BadReplay(f"move {index + 1}, {move!r}, cannot be made: {why}") from None
            events = play.last["events"] if play.last and play.turn > before.turn else []
            yield play, Step(play.state, events, seat, play.turn)


def _describe(result: Result | None) -> str:
    if result is None:
        return "an unfinished game"
    if result.reason == "aborted":
        return "an aborted game"
    outcome = "a draw" if result.winner is None else f"a win for seat {result.winner}"
    return f"{outcome} ({result.reason})"
