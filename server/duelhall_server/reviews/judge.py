"""What the server needs of the search that judges moves."""

from collections.abc import Callable
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field

from duelhall_games import Json, Replay
from duelhall_protocol import DuelhallError
from duelhall_protocol.messages import State

Share = Annotated[float, Field(ge=0, le=1)]
Verdict = Literal["inaccuracy", "mistake", "blunder"]


class JudgeError(DuelhallError):
    """The judge has crashed. The message is for the server's log, as it may name a secret."""


class Estimate(BaseModel):
    """What the judge makes of one move."""

    turn: int
    seat: int
    move: str
    best: str
    chance: Share
    chances: list[Share]
    loss: Share
    luck: Annotated[float, Field(ge=-1, le=1)]
    verdict: Verdict | None


class Estimates(BaseModel):
    turns: list[Estimate]
    calibrated: bool


class Judge(Protocol):
    """Searches games away from the event loop. Cancelling a call ends its search.

    Its calls raise `JudgeError`, or a `Refusal` if the position cannot be searched. One review and
    one best move may be asked for at a time.
    """

    async def review(self, replay: Replay, on_progress: Callable[[float], None]) -> Estimates:
        """Judge each move of a game. `on_progress` is told the share that is done."""

    async def best_move(self, rules: Json, state: State) -> str:
        """Return a good move for the seat whose state this is."""

    async def close(self) -> None:
        """Give up whatever is kept between calls."""
