"""What a freeze, a sleep or a database outage costs a player, to the millisecond."""

import pytest

from duelhall_server.matches import outages
from tests.simulation.clock_model import FREEZE_NOTICED_MS
from tests.simulation.tournament_setup import start_tournament_without_ben
from tests.simulation.world import SETTINGS, World

CLOCK = {"initial_ms": 2000, "increment_ms": 0}


def start_match(world, clock=CLOCK):
    """A match that has run for 500 ms, and its players' connections by seat."""
    clients = {name: world.connect(name) for name in ("ann", "ben")}
    world.run(100)
    clients["ann"].send("challenge", opponent="ben", game="tic-tac-toe", clock=clock)
    world.run(100)
    clients["ben"].send("accept", challenge=clients["ben"].challenges[0])
    world.run(500)
    (record,) = world.model.running
    return record, *(clients[name] for name in record.players)


def left_after_move(world, record, client):
    (seat,) = record.movers
    client.send("move", match=record.id, turn=record.turn, move=record.current.legal[0])
    world.run(1)
    assert record.result is None
    return record.turns[-1].left[seat]


def ms_until_timeout(world, record):
    began = world.clock()
    while not record.result:
        world.run(50)
    assert record.result[1] == "timeout"
    return world.clock() - began


def database_outage(world, ms):
    world.set_database_down(True)
    world.run(ms)
    world.set_database_down(False)


OUTAGES = [World.freeze, database_outage]


def test_a_freeze_neither_takes_time_from_a_connected_player_nor_gives_any(world):
    record, mover, _ = start_match(world)
    world.freeze(40_000)
    world.run(1000)
    assert 500 - FREEZE_NOTICED_MS <= left_after_move(world, record, mover) <= 500


def test_a_long_freeze_is_followed_by_a_state_with_the_true_clocks(world):
    record, mover, _ = start_match(world)
    world.freeze(40_000)
    world.run(500)
    assert 1000 < mover.latest[record.id, 0]["clocks"][0] < 1500


def test_the_clock_waits_for_a_player_whom_a_freeze_has_cut_off_and_runs_once_they_are_back(world):
    record, mover, _ = start_match(world)
    world.freeze(40_000)
    world.disconnect(mover)
    world.run(2500)
    mover = world.connect(mover.name)
    world.run(300)
    assert 1200 - FREEZE_NOTICED_MS <= left_after_move(world, record, mover) <= 1200


def test_it_waits_for_the_other_player_too_when_their_turn_comes(world):
    record, mover, other = start_match(world)
    world.freeze(40_000)
    world.disconnect(other)
    left_after_move(world, record, mover)
    world.run(2500)
    assert left_after_move(world, record, world.connect(other.name)) == 2000


def test_leaving_later_or_again_and_again_gains_nothing(world):
    record, mover, _ = start_match(world)
    world.freeze(40_000)
    for _ in range(5):
        world.disconnect(mover)
        world.run(200)
        mover = world.connect(mover.name)
        world.run(1)
    world.disconnect(mover)
    assert ms_until_timeout(world, record) <= 1500


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_player_who_stays_away_loses_after_the_grace(world, outage):
    record, mover, _ = start_match(world)
    world.disconnect(mover)
    outage(world, 10_000)
    assert 0 <= ms_until_timeout(world, record) - SETTINGS.restart_pause_ms - 800 <= 1000


def test_a_short_freeze_earns_no_grace(world):
    record, mover, _ = start_match(world)
    world.freeze(700)
    world.disconnect(mover)
    assert ms_until_timeout(world, record) <= 1500


@pytest.mark.parametrize("ms", [1200, 30_000])
def test_a_database_outage_costs_a_disconnected_player_nothing_and_gives_nothing(world, ms):
    record, mover, _ = start_match(world)
    world.disconnect(mover)
    database_outage(world, ms)
    world.run(2000)
    assert left_after_move(world, record, world.connect(mover.name)) == 1500


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_is_no_absence_from_an_untimed_match(world, outage):
    record, mover, _ = start_match(world, clock=None)
    world.disconnect(mover)
    world.run(SETTINGS.absence_ms - 2000)
    outage(world, 1900)
    assert 0 <= ms_until_timeout(world, record) - SETTINGS.restart_pause_ms - 1300 <= 1300


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_forfeits_no_game_of_a_tournament(world, environment, outage):
    start_tournament_without_ben(world, absence_ms=2000)
    world.run(1300)
    outage(world, 1200)
    world.run(2500)
    world.connect("ben")
    world.run(500)
    assert [row["absent"] for row in environment.db.execute("SELECT absent FROM fixtures")] == [
        None
    ]


def test_after_a_sleep_the_clock_waits_for_a_player_who_only_seems_connected(world, monkeypatch):
    record, mover, _ = start_match(world)
    lead = outages._wall_clock_offset()
    monkeypatch.setattr(outages, "_wall_clock_offset", lambda: lead + 40)
    world._note_outage(world.clock())
    world.run(2500)
    mover = world.connect(mover.name)
    world.run(300)
    assert 1100 <= left_after_move(world, record, mover) <= 1200


def test_a_server_where_nobody_is_missed_asks_the_database_nothing(world, monkeypatch):
    asked = []
    monkeypatch.setattr(outages, "_probe_tokens", asked.append)
    _, mover, _ = start_match(world)
    world.run(500)
    assert not asked
    world.disconnect(mover)
    world.run(500)
    assert asked
