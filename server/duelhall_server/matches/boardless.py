"""Steps through a stored match without its rules, which gives its moves but no boards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from duelhall_games import Json, State
from duelhall_protocol import messages
from duelhall_protocol.messages import MatchHeader
from duelhall_server.matches.log import Move


class _EmptyState(State):
    def __init__(self, to_move: int) -> None:
        self.to_move, self.result = to_move, None

    def position(self) -> Json:
        return {}


@dataclass(frozen=True)
class BoardlessPlay:
    """Takes the place of `Play` in a match that no installed engine plays as it was played."""

    moves: tuple[Move, ...]
    turn: int = 0
    last: messages.LastMove | None = None

    @property
    def state(self) -> State:
        # After the last move only the rules could name the seat to move, so it stays as it was.
        moves = self.moves
        return _EmptyState(moves[min(self.turn, len(moves) - 1)].seat if moves else 0)

    def after(self, move: str) -> "BoardlessPlay":
        last = messages.LastMove(seat=self.state.to_move, move=move, events=[])
        return BoardlessPlay(self.moves, self.turn + 1, last)

    def view(self, seat: int | None) -> Json:
        return {}

    def states(self, header: MatchHeader, seats: Iterable[int | None]) -> list[messages.State]:
        public = {**header, "turn": self.turn, "to_move": self.state.to_move, "last": self.last}
        public |= {"view": {}, "legal": [], "boardless": True}
        return [cast(messages.State, {**public, "seat": seat}) for seat in seats]
