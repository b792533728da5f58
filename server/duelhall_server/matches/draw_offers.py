"""Who agrees to a draw, when an offer lapses, and how often a seat may make one."""

from collections.abc import Sequence

from msgspec import Struct

from duelhall_server.matches.log import Move

MAX_OFFERS_PER_SEAT = 3
TURNS_BETWEEN_OFFERS = 10


class DrawOffers(Struct, frozen=True):
    """The draw offers of one match, as they are stored after each offer and answer.

    A lapse is not stored. It follows from the log, so a move has nothing more to write.
    """

    seats: tuple[int, ...] = ()
    """Those that agreed as of the last change, the one that offered first."""

    entries: int = 0
    """How many entries the log had at the last change."""

    seats_out: int = 0
    """How many seats were out at the last change."""

    made: tuple[tuple[int, int], ...] = ()
    """The seat and the turn of each offer so far."""

    changes: int = 0
    """How many offers and answers there have been. Each raises the match's `seq`."""

    def standing(self, log: Sequence[Move], seats_out: int) -> tuple[int, ...]:
        """Return the seats that agree now.

        An offer lapses when a seat moves that has not agreed to it, and when any seat goes out.
        """
        if not self.seats or seats_out != self.seats_out:
            return ()
        later = (log[index].seat for index in range(self.entries, len(log)))
        return self.seats if all(seat in self.seats for seat in later) else ()

    def why_no_offer(self, seat: int, turn: int) -> str | None:
        """Return why a seat must not make a new offer at this turn, if it must not."""
        turns = [made_at for by, made_at in self.made if by == seat]
        if len(turns) >= MAX_OFFERS_PER_SEAT:
            return f"you have offered a draw {len(turns)} times, which is all that a match allows"
        if turns and (wait := turns[-1] + TURNS_BETWEEN_OFFERS - turn) > 0:
            return f"you can offer another draw in {wait} turn{'s' * (wait > 1)}"
        return None
