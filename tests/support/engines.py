"""Imitates an upgrade that raises a game's `engine` number."""

from contextlib import contextmanager

import pytest

from duelhall_games import load_game
from duelhall_games.registry import game_class


@contextmanager
def engine_raiser(server):
    """Yield a function that restarts the server with a game's next engine and `changes`."""

    async def restart(game, **changes):
        await server.stop()
        kind = game_class(game)
        for name, value in {"engine": kind.engine + 1, **changes}.items():
            patch.setattr(kind, name, value)
        load_game.cache_clear()
        await server.start()

    with pytest.MonkeyPatch.context() as patch:
        try:
            yield restart
        finally:
            load_game.cache_clear()
