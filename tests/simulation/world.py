"""One database, the servers that run on it one after another, and their clients."""

import math
from contextlib import contextmanager, suppress
from typing import get_type_hints

from duelhall_protocol import JSON, MSGPACK, Refusal
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.app.application import Application
from duelhall_server.core.settings import Settings
from tests.simulation.accounts import PLAYERS
from tests.simulation.client import Client
from tests.simulation.clock_model import FREEZE_NOTICED_MS
from tests.simulation.database_model import DatabaseModel
from tests.simulation.fakes import FaultyStorage
from tests.simulation.guarantees import Guarantee
from tests.simulation.virtual_time import VirtualTimeLoop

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
    def __init__(self, environment, seed, reached, transcript):
        environment.reset(seed)
        self._environment = environment
        self.clock, self.tokens, self.reached = environment.clock, environment.tokens, reached
        self.model = DatabaseModel(environment.db, environment.games, reached)
        self.transcript = transcript
        self.rng = environment.rng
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

    def call_admin_route(self, route, *arguments):
        async def call():
            with suppress(Refusal):
                admin = AdminContext(self.application.database, self._environment.operator)
                *_, service_class, _returned = get_type_hints(route).values()
                await route(*arguments, admin, self.application.services[service_class])

        self._spawn(call())

    def run(self, ms, stride=1):
        # A slow database on a machine that oversleeps may exceed the server's timeout.
        self.has_had_failure |= stride > 1 and self.storage.lag_ms > 0
        if stride > 1 and self.storage.lag_ms > 0:
            self._note_outage(self.clock() + ms + stride)
        with self._until_crash():
            self._loop.run_for(ms, stride, self._skipping)
        if self.storage.has_crashed:
            self.restart(clean=False, down_ms=100)
        self.note_absences()
        self._raise_failures()

    def freeze(self, ms):
        """Time passes, and no code of the server runs."""
        noticed = self.clock() + FREEZE_NOTICED_MS
        self.clock.ms += ms
        self._note_failure()
        self._note_outage(self.clock())
        for name in PLAYERS:
            self._seen[name] += self.clock() - noticed
        for record in self.model.running:
            self.reached["freeze in a running match"] += 1
            if record.clock:
                record.turns[-1].stop(noticed)[1] = self.clock()

    def restart(self, clean, down_ms):
        self.reached["restart with a running match"] += bool(self.model.running)
        self.reached["restart in mid-step"] += any(r.is_in_mid_step for r in self.model.running)
        if clean:
            with self._until_crash():
                self._loop.run_until_complete(self._stop())
        self.close()
        self.clock.ms += down_ms
        self._start()

    def close(self):
        self.storage.has_crashed = True
        self._loop.cancel_all_and_close()
        self.storage.close()

    def set_database_down(self, is_down):
        if self.storage.is_down or is_down:
            self.has_had_failure, self.model.last_failure_at = (
                True,
                math.inf if is_down else self.clock(),
            )
            self._note_outage(self.clock())
        self.storage.is_down = is_down
        while self._open_stops and not is_down:
            self.end_stop(self._open_stops.pop(), failed=True)

    def recover(self):
        self.set_database_down(False)
        self.storage.outcomes.clear()
        self.storage.lag_ms = 0
        thinking_ms, self.thinking_ms = self.thinking_ms, None
        self.run(8000, stride=1000)
        self.thinking_ms = thinking_ms
        for client in self.clients:
            client.check_up_to_date()

    def finish(self):
        """Disconnect everybody, and check that time alone then finishes all that was begun."""
        self.recover()
        for client in self.clients:
            self.disconnect(client)
        for _ in range(8):
            self.run(15 * 60_000, stride=15 * 60_000)
        self.model.check_finished()

    @contextmanager
    def catching_failures(self):
        """Keep a failed check from the server, which would catch it."""
        try:
            yield
        except Exception as failure:
            self._failure = self._failure or failure

    def note_arrival(self, name):
        for record in self.model.records.values():
            if record.clock:
                record.turns[-1].resume(record.seat_of(name), self.clock())

    def note_welcome(self, name):
        """The clock of a player who was away may have waited for them after an outage."""
        for record in self.model.running:
            if record.clock and record.seat_of(name) in record.movers:
                record.turns[-1].extend_grace(min(self.clock(), self._grace_ends))

    def note_absences(self):
        now, present = self.clock(), {client.name for client in self.clients if client.welcomed}
        for name in PLAYERS:
            if name in present:
                self._seen[name] = now
            elif now - self._seen[name] >= SETTINGS.absence_ms:
                for record in self.model.running:
                    if now - record.absences_since >= SETTINGS.absence_ms:
                        record.absentees.add(name)

    def end_stop(self, stop, failed):
        if failed and self.storage.is_down:
            self._open_stops.append(stop)
        else:
            stop[1] = self.clock() + (SETTINGS.restart_pause_ms if failed else 0)

    @contextmanager
    def _skipping(self):
        """A stride stands for time in which the server runs, so it must not see a freeze."""
        outages = self.application.matches.outages
        self.storage.database.stalls.clear(outages)
        yield
        outages.heartbeat()

    def _note_outage(self, ends):
        # The server finds the database back within a second.
        self._grace_ends = max(self._grace_ends, ends + 1000 + SETTINGS.restart_pause_ms)

    @contextmanager
    def _until_crash(self):
        try:
            yield
        except RuntimeError:
            if not self.storage.has_crashed:
                raise

    def _start(self):
        now = self.clock()
        self._loop = VirtualTimeLoop(self.clock)
        self._clients, self._open_stops, self._tasks = [], [], []
        self._seen = dict.fromkeys(PLAYERS, now)
        self.has_had_failure = False
        self._grace_ends = now
        self.model.note_restart(now, SETTINGS.restart_pause_ms)
        self._loop.run_until_complete(self._open())

    async def _open(self):
        self.storage = FaultyStorage(
            self._environment.engine, self.model.commits, self._note_write, self._note_failure
        )
        database, games = self.storage.database, self._environment.games.values()
        self.application = Application(
            SETTINGS, database, games, now=self.clock, rng=self._environment.rng
        )
        await self.application.open()

    async def _stop(self):
        await self.application.stop_pairing()
        for client in self.clients:
            client.socket.drop()
        await self.application.close()
        await self.storage.database.close()

    def _note_failure(self):
        self.has_had_failure = True
        self.model.last_failure_at = max(self.model.last_failure_at, self.clock())

    def _note_write(self, outcome, asked):
        self.reached[f"commit {outcome.name.lower().replace('_', ' ')}"] += 1
        self.note_absences()
        with self.catching_failures():
            self.model.follow(asked, self.clock())

    def _spawn(self, work):
        self._tasks.append(self._loop.create_task(work))

    def _raise_failures(self):
        if self._failure:
            raise self._failure
        Guarantee.NO_ERRORS.check(not self._environment.errors, *self._environment.errors)
        for task in self._tasks:
            if task.done():
                task.result()
