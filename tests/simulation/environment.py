"""What all runs share because it is slow to make: games, an engine and a fresh database."""

import logging
import random
import secrets
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import event

from duelhall_games import load_game
from duelhall_server.core import times
from duelhall_server.core.ids import SECURE_RANDOM
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve
from tests.simulation.accounts import GAMES, create_accounts
from tests.simulation.virtual_time import Clock
from tests.support.seat_games import Auction, Hoard

_FIRST_DAY = datetime(2030, 1, 1, tzinfo=UTC)


class Environment(logging.Handler):
    def __init__(self, engine):
        super().__init__(logging.ERROR)
        self.engine = engine
        self.games = {game: load_game(game) for game in GAMES}
        self.games |= {game.id: game for game in (Auction(), Hoard())}
        self.clock = Clock()
        self.rng = random.Random(0)
        self.errors = []
        self.db = sqlite3.connect(engine.url.database, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self._image = sqlite3.connect(":memory:")

    def populate(self):
        with for_writing(self.engine).begin() as db:
            self.operator, self.tokens = create_accounts(db)
        self.db.backup(self._image)

    def reset(self, seed):
        self._image.backup(self.db)
        self.clock.ms = 0
        self.rng.seed(seed)
        self.errors.clear()

    def emit(self, record):
        self.errors.append(self.format(record))

    def release_database(self):
        self.db.close()
        self._image.close()


@contextmanager
def simulation_environment(folder):
    with (
        open_to_serve(f"sqlite:///{folder}/simulation.db") as engine,
        pytest.MonkeyPatch.context() as patch,
    ):
        # No power is cut here, so a commit need not wait for the disk.
        event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous = OFF"))
        engine.dispose()
        with closing(Environment(engine)) as environment:
            _make_deterministic(patch, environment)
            try:
                environment.populate()
                yield environment
            finally:
                environment.release_database()


def _make_deterministic(patch, environment):
    """Take ids, seeds and dates from the environment, and send logged errors to it."""

    class Calendar(datetime):
        @classmethod
        def now(cls, tz=None):
            return _FIRST_DAY + timedelta(milliseconds=environment.clock())

    patch.setattr(times, "datetime", Calendar)
    patch.setattr(SECURE_RANDOM, "randbytes", environment.rng.randbytes)
    patch.setattr(secrets, "token_bytes", environment.rng.randbytes)
    for name in ("duelhall_server", "asyncio"):
        patch.setattr(logging.getLogger(name), "handlers", [environment])
        patch.setattr(logging.getLogger(name), "propagate", False)
