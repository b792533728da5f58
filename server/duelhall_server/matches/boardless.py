"""Steps through a stored match without its rules, which gives its moves but no boards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast

from duelhall_games import Json, State
from duelhall_games.ranking import Out
from duelhall_protocol import messages
from duelhall_protocol.messages import MAX_SEATS, MatchHeader
from duelhall_server.matches.log import MatchLog, Move


class _EmptyState(State):
    def __init__(self, to_move: int) -> None:
        self.to_move, self.result = to_move, None

    def position(self) -> Json:
        return {}


@dataclass(frozen=True)
class BoardlessPlay:
    """Takes the place of `Play` in a match that no installed engine plays as it was played.

    Only the rules know which moves are secret, so until the match is over all of them are.
    """

    log: MatchLog
    applied: int = 0
    """How many of the log's entries have been applied."""

    last_step: tuple[Move, ...] = ()
    this_step: tuple[Move, ...] = ()
    """The entries of the current turn that have been applied."""

    out: tuple[Out, ...] = ()
    """Always empty, as only the rules can rank those who are out."""

    @property
    def turn(self) -> int:
        log = self.log
        if self.applied < len(log.moves):
            return log.moves[self.applied].turn
        return min(log.ending.turns, log.steps_begun) if log.ending else log.steps_begun

    @property
    def movers(self) -> list[int]:
        """The seats that went on to move at this turn."""
        following = self.log.moves[self.applied : self.applied + 2 * MAX_SEATS]
        return sorted(
            each.seat for each in following if each.turn == self.turn and not each.is_departure
        )

    @property
    def state(self) -> State:
        # After the last move only the rules could name the seat to move, so it stays as it was.
        return _EmptyState((self.movers or [each.seat for each in self.last_step] or [0])[0])

    def is_out(self, seat: int) -> bool:
        return False

    def after_logged(self, move: str, seat: int) -> "BoardlessPlay":
        entries = (*self.this_step, self.log.moves[self.applied])
        play = replace(self, applied=self.applied + 1, this_step=entries)
        return play if play.turn == self.turn else replace(play, last_step=entries, this_step=())

    def view(self, seat: int | None) -> Json:
        return {}

    def states(self, header: MatchHeader, seats: Iterable[int | None]) -> list[messages.State]:
        movers = [] if header["result"] else self.movers
        public = {**header, "turn": self.turn, "movers": movers}
        public |= {"view": {}, "legal": [], "boardless": True}
        states = []
        for seat in seats:
            to_move = seat if seat in movers else self.state.to_move
            own = {**public, "seat": seat, "to_move": to_move, "last": self._last_for(seat)}
            states.append(cast(messages.State, own))
        return states

    def _last_for(self, seat: int | None) -> messages.LastMove | None:
        if not self.last_step:
            return None
        moves = [
            messages.SeatMove(
                seat=each.seat, move=each.move if self.log.ending or each.seat == seat else None
            )
            for each in sorted(self.last_step, key=lambda each: each.seat)
            if not each.is_departure
        ]
        first = moves[0] if moves else {"seat": self.last_step[-1].seat, "move": None}
        last = cast(messages.LastMove, {**first, "events": []})
        if len(moves) != 1:
            last["moves"] = moves
        return last
