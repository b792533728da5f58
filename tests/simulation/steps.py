"""The steps of the simulation, which `runner.py` takes in random order."""

from datetime import timedelta
from itertools import product

from duelhall_server.api.routes.admin.bodies import WithReason
from duelhall_server.api.routes.admin.matches import abort_match, void_match
from duelhall_server.api.routes.admin.tournaments import NewTournament, create_tournament
from duelhall_server.core.times import utc_now
from tests.simulation.accounts import BOTS, GAMES, PEOPLE, PLAYERS, TOURNAMENT_PREFIX
from tests.simulation.actions import CLOCKS, Actions, pick_from
from tests.simulation.fakes import CommitOutcome

REASON = WithReason(reason="a dispute")

# An index into whatever there is at that position. A step that finds nothing does nothing.
PICKS = range(12)
THINKING_MS = [300, 100, None]

START_CHOICES = {
    "seed": range(100),
    "game": GAMES,
    "thinking_ms": THINKING_MS,
    "ladder": [False, True],
}
STEP_CHOICES = {}
"""For each step, the values that each of its arguments is drawn from."""


def step(**choices):
    """Make a method a step. It also gets the outcome of the next commit, and a wait after it."""

    def register(method):
        STEP_CHOICES[method.__name__] = {
            **choices,
            "outcome": [CommitOutcome.STORED] * 12
            + [*CommitOutcome, CommitOutcome.STORED_IN_DOUBT],
            "wait_ms": [150, None, 0, 7, 45, 400],
        }
        return method

    return register


class Simulation(Actions):
    def __init__(self, world):
        super().__init__(world)
        self._reached = world.reached
        self._tournaments = 0

    def start(self, game, thinking_ms, ladder):
        self._start_match("ann", "ben", "tic-tac-toe", CLOCKS[0], rated=True)
        self.world.thinking_ms = thinking_ms
        if ladder:
            for name in BOTS[1:]:
                self._client(name).send("join_ladder", ladder=game)
        else:
            self._start_match("ben-bot", "ann-bot", game, CLOCKS[0], rated=True)

    def take_step(self, step_name, /, outcome, wait_ms, **arguments):
        """With no wait, the requests of several steps are in flight at once."""
        getattr(self, step_name)(**arguments)
        if outcome is not CommitOutcome.STORED:
            self.world.storage.outcomes.append(outcome)
        if wait_ms is not None:
            self.world.run(wait_ms)

    # Connections

    @step(name=PLAYERS, version=["1", "2"])
    def connect(self, name, version):
        """A person's second tab, or a bot taking over from itself."""
        is_there = any(client.name == name for client in self.world.clients)
        self._reached["second tab" if name in PEOPLE else "takeover"] += is_there
        self.world.connect(name, version)

    @step(pick=PICKS)
    def disconnect(self, pick):
        if client := pick_from(self.world.clients, pick):
            self.world.disconnect(client)

    # The lobby

    @step(name=PLAYERS, rival=PLAYERS, game=GAMES, clock=CLOCKS, rated=[False, True])
    def challenge(self, name, rival, game, clock, rated):
        self._client(rival)
        self._client(name).send("challenge", opponent=rival, game=game, clock=clock, rated=rated)

    @step(pick=PICKS, answer=["accept", "accept", "decline"])
    def answer_challenge(self, pick, answer):
        """From every tab that has heard of it."""
        offers = [offer for client in self.world.clients for offer in client.challenges[-1:]]
        for client in self.world.clients:
            if (offer := pick_from(offers, pick)) in client.challenges:
                client.send(answer, challenge=offer, deck="random")

    @step(name=PLAYERS, rival=PLAYERS, game=GAMES, clock=CLOCKS)
    def challenge_and_accept(self, name, rival, game, clock):
        self._start_match(name, rival, game, clock, rated=bool(clock))

    @step(names=list(product(PLAYERS, repeat=2)), game=GAMES)
    def queue(self, names, game):
        for name in names:
            self._client(name).send("queue", game=game, deck="random")

    @step(pick=PICKS, game=GAMES, concurrency=[1, 2])
    def join_ladder(self, pick, game, concurrency):
        for name in (BOTS * 4)[pick:][: 2 + pick % 2]:
            self._client(name).send("join_ladder", ladder=game, concurrency=concurrency)

    @step(name=PLAYERS)
    def leave_queues_and_ladders(self, name):
        for game in GAMES:
            self._client(name).send("leave_queue", game=game)
            self._client(name).send("leave_ladder", ladder=game)

    @step(pick=PICKS, game=GAMES)
    def hold_tournament(self, pick, game):
        if self.world.model.open_tournaments():
            return
        self._tournaments += 1
        name, starts_at = (
            f"{TOURNAMENT_PREFIX}{self._tournaments}",
            utc_now() + timedelta(milliseconds=400),
        )
        terms = {"games": 1, "absence_ms": 1000, "clock": CLOCKS[1]}
        self.world.call_admin_route(
            create_tournament, NewTournament(name=name, game=game, starts_at=starts_at, **terms)
        )
        self.world.run(100)
        for player in (PLAYERS * 3)[pick:][:3]:
            self._client(player).send("check_in", tournament=name)
        self.world.run(299)

    # Play

    @step(thinking_ms=THINKING_MS)
    def change_pace(self, thinking_ms):
        self.world.thinking_ms = thinking_ms

    @step(match=PICKS, pick=PICKS)
    def move(self, match, pick):
        if record := self._running(match):
            self._move(record, pick)

    @step(match=PICKS, pick=PICKS, moves=[3, 9])
    def play(self, match, pick, moves):
        record = self._running(match)
        while record and not record.result and (moves := moves - 1) >= 0:
            self.world.run(50)
            self._move(record, pick + moves)

    @step(match=PICKS, pick=PICKS, outage_ms=[500, 2500, 30_000])
    def move_into_outage(self, match, pick, outage_ms):
        if record := self._running(match):
            self._client(record.mover(pick))
            self.world.run(50)
            self.world.set_database_down(True)
            self._move(record, pick)
            self._wait(outage_ms)
            self.world.set_database_down(False)
            self._reached["outage under a move"] += 1
            self._retry(0)

    @step(match=PICKS, pick=PICKS)
    def race(self, match, pick):
        """Two tabs move differently, and the rival resigns or answers one of them blindly."""
        if record := self._running(match):
            self.world.connect(record.mover(pick))
            self.world.run(50)
            mover = record.mover(pick)
            self._move(record, pick, tab=0, name=mover)
            self._move(record, pick + 1, tab=-1, name=mover)
            if pick % 3 == 0:
                self._client(record.rival_of(mover, pick)).send("resign", match=record.id)
            self._reached["race"] += 1

    @step(match=PICKS, pick=PICKS, stranger=PLAYERS)
    def move_wrongly(self, match, pick, stranger):
        if record := self._public(match):
            mover = record.mover(pick)
            rival = record.rival_of(mover, pick)
            turn, move = record.turn, pick_from(record.current.legal, pick) or "a1"
            self._send_move(mover, record, turn, "z9")
            self._send_move(mover, record, max(0, turn - 1), move)
            self._send_move(mover, record, turn + 1, move)
            self._send_move(rival, record, turn, move)
            self._send_move(stranger, record, turn, move)

    @step(back=[0, 0, 1, 2, 5])
    def retry(self, back):
        self._retry(back)

    @step(match=PICKS, seat=[0, 1])
    def resign(self, match, seat):
        if record := self._public(match):
            self._client(record.players[seat]).send("resign", match=record.id)

    @step(match=PICKS, pick=PICKS)
    def offer_draw(self, match, pick):
        if record := self._running(match):
            self._client(pick_from(record.players, pick)).send("offer_draw", match=record.id)

    @step(match=PICKS, pick=PICKS, answer=["accept_draw", "offer_draw", "decline_draw"])
    def offer_draw_and_answer(self, match, pick, answer):
        """All but the last of the others accept, one by one."""
        if record := self._new_or_running(match):
            *others, last = record.players[:: 1 if pick % 2 else -1]
            for name in others:
                self._client(name).send("offer_draw", match=record.id)
                self.world.run(50)
            self._client(last).send(answer, match=record.id)

    @step(match=PICKS, pick=PICKS)
    def ask_to_abort(self, match, pick):
        """It may race a move."""
        if record := self._new_or_running(match):
            if pick % 3 == 0:
                self._move(record, pick)
            self._client(pick_from(record.players, pick)).send("abort", match=record.id)

    @step(match=PICKS)
    def preview(self, match):
        if record := self._running(match):
            asked = {"match": record.id, "turn": record.turn, "moves": record.current.legal[:3]}
            self._client(record.mover()).send("preview", **asked)

    @step(match=PICKS, name=[None, *PEOPLE])
    def watch(self, match, name):
        if record := self._public(match):
            client = self._client(name)
            client.send("unwatch" if record.id in client.watching else "watch", match=record.id)

    # The operator

    @step(match=PICKS)
    def abort(self, match):
        if record := self._running(match):
            record.abort_asked = True
            self.world.call_admin_route(abort_match, record.id, REASON)

    @step(match=PICKS)
    def void(self, match):
        if record := pick_from(
            [each for each in self.world.model.records.values() if each.result], match
        ):
            self.world.call_admin_route(void_match, record.id, REASON)

    # Time, storage and the process

    @step(ms=[900, 2100, 6000, 70_000])
    def pass_time(self, ms):
        self._wait(ms)

    @step(ms=[700, 40_000], drops=[False, True])
    def freeze(self, ms, drops):
        self.world.freeze(ms)
        for client in self.world.clients if drops else ():
            self.world.disconnect(client)

    @step(lag_ms=[0, 5, 20, 300], is_down=[False, False, True])
    def change_storage(self, lag_ms, is_down):
        self.world.storage.lag_ms = lag_ms
        self.world.set_database_down(is_down)

    @step()
    def recover(self):
        self.world.recover()

    @step(clean=[False, True], down_ms=[0, 500, 3_600_000])
    def restart(self, clean, down_ms):
        self._reached["clean restart" if clean else "crash"] += 1
        self.world.restart(clean, down_ms)
