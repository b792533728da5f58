"""Keeps ladders and tournaments from starting more matches than a shared machine has room for.

Bots that give the same `machine` in `hello` run on one machine, as a runner's bots do. All ladders
together fill at most its `seats`, and all tournaments as many again.
"""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from duelhall_server.connections.connection import Connection
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.starter import MatchStarter


class MachineLoad:
    """The seats that some of the running matches fill on each machine. Make one for each choice."""

    def __init__(self, starter: MatchStarter, counts: Callable[[RunningMatch], bool]) -> None:
        self._starter = starter
        self._counts = counts

    def has_room(self, connection: Connection, seat_count: int = 2) -> bool:
        """Return whether a player's machine could hold every seat of one more match.

        An idle machine takes a match of any size, or its bots could never play a large one.
        """
        if (machine := connection.machine) is None:
            return True
        filled = self._filled[machine.id]
        return not filled or filled + seat_count <= machine.seats

    @cached_property
    def _filled(self) -> Counter[str]:
        matches = filter(self._counts, self._starter.directory.newest_first())
        players = (account_id for match in matches for account_id in match.playing)
        connections = map(self._starter.connections.newest_of, players)
        return Counter(each.machine.id for each in connections if each and each.machine)
