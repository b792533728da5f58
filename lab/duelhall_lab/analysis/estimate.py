"""What one side makes of a position, whoever is to move."""

from threading import Event
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.judge import is_result
from duelhall_games import Evaluator, FastChance, Game, IllegalMove, State


class SideSettings(BaseModel):
    """One side's parameters, and the limits at which its search stops."""

    model_config = ConfigDict(strict=True, frozen=True)

    parameters: dict[str, Any]
    depth: Annotated[int, Field(ge=1, le=64)] = 10
    seconds: Annotated[float, Field(gt=0, le=600)] = 0.5


class Estimate(NamedTuple):
    """Values are above 0 when the side that estimates is ahead."""

    static: float
    searched: float
    forced: Literal["win", "loss"] | None
    depth: int

    move: str
    """The best for the player to move, if they too judge by this side's function."""


class CalledOff(Exception):
    pass


class _OneSided(Evaluator):
    """One seat's function for both: what is good for that seat is as bad for the other.

    Being Python, it also lets other threads run, which a compiled search alone never would.
    """

    def __init__(self, evaluator: Evaluator, seat: int, called_off: Event) -> None:
        super().__init__()
        self._value = evaluator.value
        self._seat = seat
        self._is_called_off = called_off.is_set

    def value(self, state: State, seat: int) -> float:
        if self._is_called_off():
            raise CalledOff
        value = self._value(state, self._seat)
        return value if seat == self._seat else -value


def estimate(
    game: Game, state: State, seat: int, judge: SideSettings, called_off: Event
) -> Estimate:
    if state.result:
        raise IllegalMove("the game is over, so there is nothing to estimate")
    evaluator = game.evaluator().tuned(judge.parameters)
    search = AlphaBeta(_OneSided(evaluator, seat, called_off), FastChance(0))
    line = search.search(state, judge.seconds, judge.depth)
    value = line.value if seat == state.to_move else -line.value
    return Estimate(
        static=evaluator.value(state, seat),
        searched=value,
        forced=None if not is_result(value) else "win" if value > 0 else "loss",
        depth=line.depth,
        move=state.move_name(line.move),
    )
