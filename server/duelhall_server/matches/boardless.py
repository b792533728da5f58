"""Follows a stored match without any rules: who moved, and what the move was called."""

from dataclasses import dataclass, replace

from duelhall_games import Json, State
from duelhall_protocol.messages import LastMove
from duelhall_server.matches.log import MatchLog, Setup
from duelhall_server.matches.play import Showing


class _Blank(State):
    def __init__(self, to_move: int) -> None:
        self.to_move, self.result = to_move, None

    def position(self) -> Json:
        return {}


@dataclass(frozen=True)
class BoardlessPlay:
    """Takes the place of `Play` in a match that no installed engine plays as it was played."""

    log: MatchLog
    turn: int = 0
    last: LastMove | None = None
    seen: None = None
    played: frozenset[tuple[int, str]] = frozenset()

    @property
    def setup(self) -> Setup:
        return self.log.setup

    @property
    def state(self) -> State:
        """After the last move only the rules could name the seat to move, so it stays as it was."""
        moves = self.log.moves
        return _Blank(moves[min(self.turn, len(moves) - 1)].seat if moves else 0)

    def after(self, move: str) -> "BoardlessPlay":
        last = LastMove(seat=self.state.to_move, move=move, events=[])
        return replace(self, turn=self.turn + 1, last=last)

    def checksum(self) -> None:
        return None

    def view(self, seat: int | None) -> Json:
        return {}

    def showing(self) -> Showing:
        return Showing({seat: {} for seat in [*range(len(self.setup.players)), None]}, [], None)
