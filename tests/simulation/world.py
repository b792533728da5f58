"""One database through the lives of its servers, with their clients."""

import math
from contextlib import contextmanager, suppress

from duelhall_protocol import JSON, MSGPACK, Refusal
from duelhall_server.admin.context import AdminContext
from duelhall_server.app.application import Application
from duelhall_server.core.settings import Settings
from tests.simulation.client import Client
from tests.simulation.ledger import Ledger
from tests.simulation.loop import Loop
from tests.simulation.people import PLAYERS
from tests.simulation.promises import Promise
from tests.simulation.seams import Storage
from tests.simulation.timekeeper import FREEZE_NOTICED_MS

# Rate limits go by the wall's clock. The waits are short, so that runs come to their ends.
SETTINGS = Settings(
    no_rate_limits=True,
    restart_pause_ms=3000,
    absence_ms=5000,
    challenge_ms=4000,
    pairing_ms=500,
    bench_ms=5000,
)


class World:
    def __init__(self, stage, seed, reached, transcript):
        stage.reset(seed)
        self._stage = stage
        self.clock, self.tokens, self.reached = stage.clock, stage.tokens, reached
        self.ledger = Ledger(stage.db, stage.games, reached)
        self.transcript = transcript
        self.rng = stage.rng
        self.thinking_ms = None
        """How long bots take to answer a state by themselves. With None they never do."""

        self._failure = None
        self._start()

    @property
    def clients(self):
        return [client for client in self._clients if client.socket.is_open]

    def connect(self, name, version=None):
        client = Client(self, name, JSON if len(self._clients) % 3 else MSGPACK)
        self._clients.append(client)
        self._spawn(client.socket.serve())
        client.send("hello", token=self.tokens.get(name), version=version)
        return client

    def disconnect(self, client):
        self._loop.call_soon(client.socket.drop)
        self.run(0)

    def operate(self, route, *arguments):
        async def call():
            with suppress(Refusal):
                await route(*arguments, AdminContext(self.application, self._stage.operator))

        self._spawn(call())

    def run(self, ms, stride=1):
        # A slow database on a machine that oversleeps may run out of the server's patience.
        self.has_been_ill |= stride > 1 and self.storage.lag_ms > 0
        if stride > 1 and self.storage.lag_ms > 0:
            self._note_outage(self.clock() + ms + stride)
        with self._until_crash():
            self._loop.run_for(ms, stride, self._skipping)
        if self.storage.dead:
            self.restart(clean=False, down_ms=100)
        self.note_absences()
        self._raise_findings()

    def freeze(self, ms):
        """Time passes, and no code of the server runs."""
        noticed = self.clock() + FREEZE_NOTICED_MS
        self.clock.ms += ms
        self._note_trouble()
        self._note_outage(self.clock())
        for name in PLAYERS:
            self._seen[name] += self.clock() - noticed
        for record in self.ledger.running:
            self.reached["freeze in a running match"] += 1
            if record.clock:
                record.turns[-1].stop(noticed)[1] = self.clock()

    def restart(self, clean, down_ms):
        self.reached["restart with a running match"] += bool(self.ledger.running)
        if clean:
            with self._until_crash():
                self._loop.run_until_complete(self._stop())
        self.end()
        self.clock.ms += down_ms
        self._start()

    def end(self):
        self.storage.dead = True
        self._loop.end()
        self.storage.release()

    def set_away(self, away):
        if self.storage.away or away:
            self.has_been_ill, self.ledger.calm_since = True, math.inf if away else self.clock()
            self._note_outage(self.clock())
        self.storage.away = away
        while self._held and not away:
            self.release(self._held.pop(), failed=True)

    def recover(self):
        self.set_away(False)
        self.storage.fates.clear()
        self.storage.lag_ms = 0
        thinking_ms, self.thinking_ms = self.thinking_ms, None
        self.run(8000, stride=1000)
        self.thinking_ms = thinking_ms
        for client in self.clients:
            client.check_up_to_date()

    def wind_up(self):
        """Everybody leaves, and time alone must then finish all that was begun."""
        self.recover()
        for client in self.clients:
            self.disconnect(client)
        for _ in range(8):
            self.run(15 * 60_000, stride=15 * 60_000)
        self.ledger.check_finished()

    @contextmanager
    def judging(self):
        """Keeps a failed check from the server, which would catch it."""
        try:
            yield
        except Exception as failure:
            self._failure = self._failure or failure

    def note_arrival(self, name):
        for record in self.ledger.records.values():
            if record.clock and record.players[record.to_move] == name:
                record.turns[-1].resume(self.clock())

    def note_welcome(self, name):
        """The clock of a player who was away may have waited for them after an outage."""
        for record in self.ledger.running:
            if record.clock and record.players[record.to_move] == name:
                record.turns[-1].excuse(min(self.clock(), self._grace_ends))

    def note_absences(self):
        now, present = self.clock(), {client.name for client in self.clients if client.welcomed}
        for name in PLAYERS:
            if name in present:
                self._seen[name] = now
            elif now - self._seen[name] >= SETTINGS.absence_ms:
                for record in self.ledger.running:
                    if now - record.absences_since >= SETTINGS.absence_ms:
                        record.absentees.add(name)

    def release(self, stop, failed):
        if failed and self.storage.away:
            self._held.append(stop)
        else:
            stop[1] = self.clock() + (SETTINGS.restart_pause_ms if failed else 0)

    @contextmanager
    def _skipping(self):
        """A stride stands for time in which the server runs, so it must not see a freeze."""
        outages = self.application.matches.outages
        self.storage.database.stalls.over(outages)
        yield
        outages.heartbeat()

    def _note_outage(self, ends):
        # The server finds the database well again within a second.
        self._grace_ends = max(self._grace_ends, ends + 1000 + SETTINGS.restart_pause_ms)

    @contextmanager
    def _until_crash(self):
        try:
            yield
        except RuntimeError:
            if not self.storage.dead:
                raise

    def _start(self):
        now = self.clock()
        self._loop = Loop(self.clock)
        self._clients, self._held, self._tasks = [], [], []
        self._seen = dict.fromkeys(PLAYERS, now)
        self.has_been_ill = False
        self._grace_ends = now
        self.ledger.note_restart(now, SETTINGS.restart_pause_ms)
        self._loop.run_until_complete(self._open())

    async def _open(self):
        self.storage = Storage(
            self._stage.engine, self.ledger.commits, self._note_write, self._note_trouble
        )
        database, games = self.storage.database, self._stage.games.values()
        self.application = Application(
            SETTINGS, database, games, now=self.clock, rng=self._stage.rng
        )
        await self.application.open()

    async def _stop(self):
        await self.application.stop_pairing()
        for client in self.clients:
            client.socket.drop()
        await self.application.close()
        await self.storage.database.close()

    def _note_trouble(self):
        self.has_been_ill = True
        self.ledger.calm_since = max(self.ledger.calm_since, self.clock())

    def _note_write(self, fate, asked):
        self.reached[f"commit {fate.name.lower().replace('_', ' ')}"] += 1
        self.note_absences()
        with self.judging():
            self.ledger.follow(asked, self.clock())

    def _spawn(self, work):
        self._tasks.append(self._loop.create_task(work))

    def _raise_findings(self):
        if self._failure:
            raise self._failure
        Promise.NO_ERRORS.check(not self._stage.errors, *self._stage.errors)
        for task in self._tasks:
            if task.done():
                task.result()
