"""Follows who is connected to a match, and stops the clocks of those whom an outage has cut off.

`clocks.py` explains the lost-node hold and the grace period.
"""

from collections.abc import Collection
from itertools import compress
from typing import NamedTuple

from duelhall_server.connections.connection import Connection
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.matches.match import Match


class _GracePeriod(NamedTuple):
    until: int
    connection: Connection | None
    """The player's connection when it began, which may be dead. A newer one ends it."""


class Attendance:
    """One match's holds and grace periods. Its methods return the match with those applied."""

    def __init__(self, connections: ConnectionRegistry, with_absences: set[str]) -> None:
        """It keeps the match's id in `with_absences` while one of the players is disconnected."""
        self._connections = connections
        self._with_absences = with_absences
        self._lost_with_node: set[int] = set()
        """The accounts that lost their connection when its node stopped, and are not back."""

        self._grace_periods: dict[int, _GracePeriod] = {}
        """By seat."""

    def note_lost_with_node(self, account_ids: Collection[int]) -> None:
        self._lost_with_node.update(account_ids)

    def note_move(self, seat: int) -> None:
        """End a seat's grace period, because it has moved."""
        self._grace_periods.pop(seat, None)

    def with_presence(self, match: Match, now: int, *, keeps_holds: bool = False) -> Match:
        """Record who is connected, and end the holds and grace periods of those who are back."""
        if match.setup.is_correspondence:  # Nobody need be connected to it.
            return match
        connections = self._connections
        players = [player.account_id for player in match.setup.players]
        online = [connections.is_online(player) for player in players]
        if all(online) or match.ending:
            self._with_absences.discard(match.setup.id)
        else:
            self._with_absences.add(match.setup.id)
        if back := self._lost_with_node.intersection(compress(players, online)):
            self._lost_with_node -= back
            if not keeps_holds:
                match = match.without_hold(map(players.index, back), now)
        for seat, grace in list(self._grace_periods.items()):
            if connections.newest_of(players[seat]) not in (None, grace.connection):
                del self._grace_periods[seat]
                match = match.without_grace_period(seat, now)
        return match.with_presence(online, now)

    def after_commit(self, match: Match, earlier_turn: int, now: int) -> Match:
        """Carry the grace periods and holds over to the clocks that a commit has started."""
        if self._grace_periods and match.clocks:
            for seat, grace in self._grace_periods.items():
                match = match.with_grace_period(seat, now, grace.until)
        if self._lost_with_node and match.turn != earlier_turn:
            match = self.with_lost_node_hold(match, now)
        if match.ending:
            self._with_absences.discard(match.setup.id)
        return match

    def with_lost_node_hold(self, match: Match, now: int) -> Match:
        """Hold the clock of each awaited player who lost their connection with its node."""
        players = match.setup.players
        lost = [seat for seat in match.movers if players[seat].account_id in self._lost_with_node]
        return match.with_clock_held(now, lost) if lost else match

    def with_grace(
        self, match: Match, since: int, until: int, *, everyone: bool, only: int | None
    ) -> Match:
        """Give a grace period to the players who are disconnected, or to `everyone`.

        With `only`, no other account gets one.
        """
        for seat, player in enumerate(match.setup.players):
            connection = self._connections.newest_of(player.account_id)
            if (everyone or not connection) and only in (None, player.account_id):
                earlier = self._grace_periods.get(seat)
                start = max(since, earlier.until) if earlier else since
                match = match.with_grace_period(seat, start, until)
                self._grace_periods[seat] = _GracePeriod(max(start, until), connection)
        return match
