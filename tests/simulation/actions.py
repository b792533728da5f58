"""What several steps have in common: finding a client or a match, and sending a move."""

from tests.simulation.accounts import GAMES
from tests.simulation.client import NOTE

CLOCKS = [
    {"initial_ms": 20_000, "increment_ms": 1000},
    {"initial_ms": 2000, "increment_ms": 100},
    None,
]
RIVALS = [("ann", "ben"), ("ben", "ann-bot"), ("ann", "ben-bot"), ("ann-bot", "ben-bot")]


class Actions:
    def __init__(self, world):
        self.world = world
        self._moves = []

    def _wait(self, ms):
        self.world.run(ms, stride=ms // 10)

    def _client(self, name, tab=-1):
        tabs = [client for client in self.world.clients if client.name == name]
        return tabs[tab] if tabs else self.world.connect(name, "1")

    def _running(self, pick):
        """Return a running match that clients know of. If none is running, try to start one."""
        if not self.world.model.running:
            self._start_match(
                *pick_from(RIVALS, pick), pick_from(GAMES, pick // 4), CLOCKS[0], rated=True
            )
            self.world.run(50)
        return pick_from([record for record in self.world.model.running if record.public], pick)

    def _new_or_running(self, pick):
        """Return a running match, which half of the time has just begun from a challenge."""
        if pick % 2:
            return self._running(pick)
        self._start_match("ann", "ben-bot", GAMES[pick % 4 // 2], CLOCKS[0], rated=True)
        self.world.run(50)
        return self._running(-1)

    def _public(self, pick):
        """Return a match that clients know of, usually a running one."""
        known = [record for record in self.world.model.records.values() if record.public]
        return (pick % 4 and self._running(pick)) or pick_from(known, pick)

    def _start_match(self, name, rival, game, clock, rated):
        self._client(rival)
        self.world.run(50)
        terms = {"game": game, "clock": clock, "rated": rated, "deck": "random"}
        self._client(name).send("challenge", opponent=rival, **terms)
        self.world.run(50)
        for offer in self._client(rival).challenges[-1:]:
            self._client(rival).send("accept", challenge=offer, deck="random")

    def _move(self, record, pick, tab=-1, name=None):
        if move := pick_from(record.current.legal, pick):
            self._send_move(name or record.mover(pick), record, record.turn, move, tab)

    def _retry(self, back):
        if sent := pick_from(self._moves[::-1], back):
            self._send_move(*sent)

    def _send_move(self, name, record, turn, move, tab=-1):
        self._moves.append((name, record, turn, move))
        self._client(name, tab).send("move", match=record.id, turn=turn, move=move, note=NOTE)


def pick_from(choices, pick):
    return choices[pick % len(choices)] if choices else None
