"""Who has agreed to a draw in one match, worked out from what is stored and what was asked."""

from collections import defaultdict

from tests.simulation.guarantees import Guarantee


class DrawModel:
    def __init__(self, is_allowed):
        self._is_allowed = is_allowed
        self._stored = None
        self._offered_at = defaultdict(list)
        self._by_entries = defaultdict(list, {0: [[]]})
        """Each list of agreeing seats that has stood while the log had so many entries."""

        self._by_seq = {}
        self.agreeing = []
        self.asked = set()
        """Each seat and type of request that the server has taken up."""

    def follow(self, stored, entries, turn, playing):
        """Check the stored offers. Return what has happened, if they have changed."""
        if stored == self._stored:
            return None
        self._stored, seats = stored, stored["seats"]
        if not seats:
            event, has_cause = "declined", any((s, "decline_draw") in self.asked for s in playing)
        elif self.agreeing:
            event, has_cause = "accepted", self._has_agreed(seats[-1])
        else:
            earlier = self._offered_at[seats[0]]
            is_patient = len(earlier) < 3 and all(turn >= each + 10 for each in earlier)
            event, has_cause = "offered", is_patient and (seats[0], "offer_draw") in self.asked
            earlier.append(turn)
        is_next = not seats or (seats[:-1] == self.agreeing and seats[-1] in playing)
        Guarantee.DRAWS.check(self._is_allowed and has_cause and is_next, self.agreeing, stored)
        self.agreeing = seats
        self._by_entries[entries].append(seats)
        return event

    def note_entry(self, seat, entries, has_seat_gone):
        if has_seat_gone or seat not in self.agreeing:
            self.agreeing = []
        self._by_entries[entries].append(self.agreeing)

    def may_end(self, playing):
        """Return whether all but one seat have agreed, and that one has asked to."""
        last = [seat for seat in playing if seat not in self.agreeing]
        return bool(self.agreeing) and len(last) == 1 and self._has_agreed(last[0])

    def check_state(self, state, entries):
        shown = state["draw_offers"]
        stood = [[]] if state["result"] else self._by_entries[entries]
        Guarantee.DRAWS.check(shown in stood, shown, stood)
        Guarantee.ORDER.check(self._by_seq.setdefault(state["seq"], shown) == shown, state["seq"])

    def _has_agreed(self, seat):
        return bool({(seat, "offer_draw"), (seat, "accept_draw")} & self.asked)
