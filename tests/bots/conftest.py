from random import Random

import pytest

from duelhall import Turn
from duelhall_bots import turn_state
from duelhall_games.play import Play
from duelhall_lab.play.local_match import state_message


@pytest.fixture
def turn_of(monkeypatch):
    """Return a function that builds a seat's turn in a `Play`, even of a game not installed."""

    def build(play: Play, seat, nodes=300, seed=0, memory=None):
        monkeypatch.setitem(turn_state._games, play.game.rules_hash, play.game)
        return Turn.from_state(
            state_message(play, "test", [""] * play.seat_count, seat),
            rules_document=play.game.rules,
            memory={} if memory is None else memory,
            rng=Random(seed),
            budget=0,
            nodes=nodes,
        )

    return build
