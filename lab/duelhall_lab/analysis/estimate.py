"""Estimates a position by one side's evaluator, whoever is to move."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.outcome import is_decisive
from duelhall_games import Evaluator, FastChance, Game, IllegalMove, State
from duelhall_protocol import DuelhallError


class SideSettings(BaseModel):
    """One side's parameters, and the limits at which its search stops."""

    model_config = ConfigDict(strict=True, frozen=True)

    parameters: dict[str, Any]
    depth: Annotated[int, Field(ge=1, le=64)] = 10
    seconds: Annotated[float, Field(gt=0, le=600)] = 0.5


class Estimate(NamedTuple):
    """A position's value without and with a search. It is above 0 if that side is ahead."""

    static: float
    searched: float
    forced: Literal["win", "loss"] | None
    depth: int

    move: str
    """The best move for the player to move, if they too judge by this side's evaluator."""


class SearchCancelledError(DuelhallError):
    """The page has left, or the command is stopping."""


class _OneSidedEvaluator(Evaluator):
    """Uses one seat's evaluator for both: what is good for that seat is as bad for the other.

    Being Python, it also lets other threads run, which a compiled search alone never would.
    """

    def __init__(self, evaluator: Evaluator, seat: int, is_cancelled: Callable[[], bool]) -> None:
        super().__init__()
        self._value = evaluator.value
        self._seat = seat
        self._is_cancelled = is_cancelled

    def value(self, state: State, seat: int) -> float:
        if self._is_cancelled():
            raise SearchCancelledError(
                "the search was stopped; is `duelhall analyse` still running?"
            )
        value = self._value(state, self._seat)
        return value if seat == self._seat else -value


def estimate(
    game: Game, state: State, seat: int, settings: SideSettings, is_cancelled: Callable[[], bool]
) -> Estimate:
    """Search by the settings of `seat`. Raises `SearchCancelledError` once `is_cancelled()`."""
    if state.result:
        raise IllegalMove("the game is over, so there is nothing to estimate")
    evaluator = game.evaluator().tuned(settings.parameters)
    search = AlphaBeta(_OneSidedEvaluator(evaluator, seat, is_cancelled), FastChance(0))
    line = search.search(state, settings.seconds, settings.depth)
    value = line.value if seat == state.to_move else -line.value
    return Estimate(
        static=evaluator.value(state, seat),
        searched=value,
        forced=None if not is_decisive(value) else "win" if value > 0 else "loss",
        depth=line.depth,
        move=state.move_name(line.move),
    )
