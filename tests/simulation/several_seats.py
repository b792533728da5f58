"""The same steps, in matches of up to five seats with moves at once or secret moves."""

from tests.simulation.accounts import PLAYERS
from tests.simulation.actions import CLOCKS
from tests.simulation.steps import Simulation

_GAMES_AND_SEATS = [("auction", 4), ("hoard", 3), ("auction", 2), ("auction", 5), ("hoard", 4)]


class SeveralSeats(Simulation):
    def start(self, game, thinking_ms, ladder):
        """Begin with a tie for last place and an agreed draw, as random steps seldom make those."""
        self._challenge("ann", "ben", "auction", 5, CLOCKS[1])
        self.world.run(50)
        (record,) = self.world.model.running
        self._client(record.mover()).send("resign", match=record.id)
        for name in record.players[-2:]:
            self._move(record, 0, name=name)
        self._wait(2100)
        self.offer_draw_and_answer(match=0, pick=0, answer="accept_draw")
        self.world.thinking_ms = thinking_ms
        for clock in (CLOCKS[0], None):
            self._start_match("ann", "ben", game, clock, rated=False)

    def _start_match(self, name, rival, game, clock, rated):
        self._challenge(name, rival, *self.world.rng.choice(_GAMES_AND_SEATS), clock)

    def _challenge(self, name, rival, game, seats, clock):
        opponents = [each for each in dict.fromkeys([rival, *PLAYERS]) if each != name][: seats - 1]
        for opponent in opponents:
            self._client(opponent)
        self.world.run(50)
        self._client(name).send("challenge", opponents=opponents, game=game, clock=clock)
        self.world.run(50)
        for client in map(self._client, opponents):
            for offer in client.challenges[-1:]:
                client.send("accept", challenge=offer)
