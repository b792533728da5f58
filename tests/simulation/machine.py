"""The steps, which Hypothesis takes in any order."""

import functools
from datetime import timedelta

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from duelhall_server.api.routes.admin.bodies import Reasoned
from duelhall_server.api.routes.admin.matches import abort_match, void_match
from duelhall_server.api.routes.admin.tournaments import NewTournament, create_tournament
from duelhall_server.core.times import utc_now
from tests.simulation.hands import CLOCKS, Hands, one
from tests.simulation.people import BOTS, CUP, GAMES, PEOPLE, PLAYERS
from tests.simulation.seams import Fate
from tests.simulation.world import World

REASON = Reasoned(reason="a dispute")

# Which of whatever there is just then. A step that finds nothing does nothing.
picks = st.sampled_from(range(12))
games = st.sampled_from(GAMES)
paces = st.sampled_from([300, 100, None])
players = st.sampled_from(PLAYERS)


def step(**arguments):
    """A rule that also draws the fate of the next write, and the wait before the next step.

    With no wait, the requests of several steps are in flight at once.
    """
    fates = st.sampled_from([Fate.STORED] * 12 + [*Fate, Fate.STORED_IN_DOUBT])

    def decorate(act):
        @functools.wraps(act, assigned=("__name__", "__qualname__"), updated=())
        def take(self, fate, wait, **drawn):
            self.failed = True
            act(self, **drawn)
            if fate is not Fate.STORED:
                self.world.storage.fates.append(fate)
            if wait is not None:
                self.world.run(wait)
            self.failed = False

        del take.__wrapped__
        return rule(fate=fates, wait=st.sampled_from([150, None, 0, 7, 45, 400]), **arguments)(take)

    return decorate


class Simulation(Hands, RuleBasedStateMachine):
    def __init__(self, stage, reached, transcript):
        super().__init__()
        self._stage, self._reached, self._transcript = stage, reached, transcript
        self.failed = True
        self._cups = 0

    @initialize(
        seed=st.sampled_from(range(100)), game=games, thinking_ms=paces, ladder=st.booleans()
    )
    def open(self, seed, game, thinking_ms, ladder):
        self.world = World(self._stage, seed, self._reached, self._transcript)
        self._meet("ann", "ben", "tic-tac-toe", CLOCKS[0], rated=True)
        self.world.thinking_ms = thinking_ms
        if ladder:
            for name in BOTS[1:]:
                self._client(name).send("join_ladder", ladder=game)
        else:
            self._meet("ben-bot", "ann-bot", game, CLOCKS[0], rated=True)
        self.failed = False

    def teardown(self):
        try:
            if not self.failed:
                self.world.wind_up()
        finally:
            if self.world:
                self.world.end()

    # Connections

    @step(name=players, version=st.sampled_from(["1", "2"]))
    def connect(self, name, version):
        """A person's second tab, or a bot taking over from itself."""
        is_there = any(client.name == name for client in self.world.clients)
        self._reached["second tab" if name in PEOPLE else "takeover"] += is_there
        self.world.connect(name, version)

    @step(pick=picks)
    def disconnect(self, pick):
        if client := one(self.world.clients, pick):
            self.world.disconnect(client)

    # The lobby

    @step(
        name=players, rival=players, game=games, clock=st.sampled_from(CLOCKS), rated=st.booleans()
    )
    def challenge(self, name, rival, game, clock, rated):
        self._client(rival)
        self._client(name).send("challenge", opponent=rival, game=game, clock=clock, rated=rated)

    @step(pick=picks, answer=st.sampled_from(["accept", "accept", "decline"]))
    def answer_challenge(self, pick, answer):
        """From every tab that has heard of it."""
        offers = [offer for client in self.world.clients for offer in client.challenges[-1:]]
        for client in self.world.clients:
            if (offer := one(offers, pick)) in client.challenges:
                client.send(answer, challenge=offer, deck="random")

    @step(name=players, rival=players, game=games, clock=st.sampled_from(CLOCKS))
    def challenge_and_accept(self, name, rival, game, clock):
        self._meet(name, rival, game, clock, rated=bool(clock))

    @step(names=st.tuples(players, players), game=games)
    def queue(self, names, game):
        for name in names:
            self._client(name).send("queue", game=game, deck="random")

    @step(pick=picks, game=games, concurrency=st.sampled_from([1, 2]))
    def join_ladder(self, pick, game, concurrency):
        for name in (BOTS * 4)[pick:][: 2 + pick % 2]:
            self._client(name).send("join_ladder", ladder=game, concurrency=concurrency)

    @step(name=players)
    def leave_queues_and_ladders(self, name):
        for game in GAMES:
            self._client(name).send("leave_queue", game=game)
            self._client(name).send("leave_ladder", ladder=game)

    @step(pick=picks, game=games)
    def hold_tournament(self, pick, game):
        if self.world.ledger.open_tournaments():
            return
        self._cups += 1
        name, starts_at = f"{CUP}{self._cups}", utc_now() + timedelta(milliseconds=400)
        terms = {"games": 1, "absence_ms": 1000, "clock": CLOCKS[1]}
        self.world.operate(
            create_tournament, NewTournament(name=name, game=game, starts_at=starts_at, **terms)
        )
        self.world.run(100)
        for player in (PLAYERS * 3)[pick:][:3]:
            self._client(player).send("check_in", tournament=name)
        self.world.run(299)

    # Play

    @step(thinking_ms=paces)
    def change_pace(self, thinking_ms):
        self.world.thinking_ms = thinking_ms

    @step(match=picks, pick=picks)
    def move(self, match, pick):
        if record := self._running(match):
            self._move(record, pick)

    @step(match=picks, pick=picks, moves=st.sampled_from([3, 9]))
    def play(self, match, pick, moves):
        record = self._running(match)
        while record and not record.result and (moves := moves - 1) >= 0:
            self.world.run(50)
            self._move(record, pick + moves)

    @step(match=picks, pick=picks, outage_ms=st.sampled_from([500, 2500, 30_000]))
    def move_into_outage(self, match, pick, outage_ms):
        if record := self._running(match):
            self._client(record.players[record.to_move])
            self.world.run(50)
            self.world.set_away(True)
            self._move(record, pick)
            self._wait(outage_ms)
            self.world.set_away(False)
            self._reached["outage under a move"] += 1
            self._retry(0)

    @step(match=picks, pick=picks)
    def race(self, match, pick):
        """Two tabs move differently, and the rival resigns or answers one of them blindly."""
        if record := self._running(match):
            self.world.connect(record.players[record.to_move])
            self.world.run(50)
            self._move(record, pick, tab=0)
            self._move(record, pick + 1, tab=-1)
            if pick % 3 == 0:
                self._client(record.players[1 - record.to_move]).send("resign", match=record.id)
            self._reached["race"] += 1

    @step(match=picks, pick=picks, stranger=players)
    def move_wrongly(self, match, pick, stranger):
        if record := self._public(match):
            mover, rival = record.players[record.to_move], record.players[1 - record.to_move]
            turn, move = record.turn, one(record.now.legal, pick) or "a1"
            self._send_move(mover, record, turn, "z9")
            self._send_move(mover, record, max(0, turn - 1), move)
            self._send_move(mover, record, turn + 1, move)
            self._send_move(rival, record, turn, move)
            self._send_move(stranger, record, turn, move)

    @step(back=st.sampled_from([0, 0, 1, 2, 5]))
    def retry(self, back):
        self._retry(back)

    @step(match=picks, seat=st.sampled_from([0, 1]))
    def resign(self, match, seat):
        if record := self._public(match):
            self._client(record.players[seat]).send("resign", match=record.id)

    @step(match=picks)
    def preview(self, match):
        if record := self._running(match):
            asked = {"match": record.id, "turn": record.turn, "moves": record.now.legal[:3]}
            self._client(record.players[record.to_move]).send("preview", **asked)

    @step(match=picks, name=st.sampled_from([None, *PEOPLE]))
    def watch(self, match, name):
        if record := self._public(match):
            client = self._client(name)
            client.send("unwatch" if record.id in client.watching else "watch", match=record.id)

    # The operator

    @step(match=picks)
    def abort(self, match):
        if record := self._running(match):
            record.abort_asked = True
            self.world.operate(abort_match, record.id, REASON)

    @step(match=picks)
    def void(self, match):
        if record := one(
            [each for each in self.world.ledger.records.values() if each.result], match
        ):
            self.world.operate(void_match, record.id, REASON)

    # Time, storage and the process

    @step(ms=st.sampled_from([900, 2100, 6000, 70_000]))
    def pass_time(self, ms):
        self._wait(ms)

    @step(ms=st.sampled_from([700, 40_000]), drops=st.booleans())
    def freeze(self, ms, drops):
        self.world.freeze(ms)
        for client in self.world.clients if drops else ():
            self.world.disconnect(client)

    @step(lag_ms=st.sampled_from([0, 5, 20, 300]), away=st.sampled_from([False, False, True]))
    def change_storage(self, lag_ms, away):
        self.world.storage.lag_ms = lag_ms
        self.world.set_away(away)

    @step()
    def recover(self):
        self.world.recover()

    @step(clean=st.booleans(), down_ms=st.sampled_from([0, 500, 3_600_000]))
    def restart(self, clean, down_ms):
        self._reached["clean restart" if clean else "crash"] += 1
        self.world.restart(clean, down_ms)
