"""Faults that the simulation once found, each in its fewest steps."""

import pytest

from duelhall_server.api.routes.admin.bodies import WithReason
from duelhall_server.api.routes.admin.matches import void_match
from duelhall_server.db import writer
from tests.simulation.fakes import CommitOutcome
from tests.simulation.guarantees import GuaranteeError
from tests.simulation.tournament_setup import start_tournament_without_ben
from tests.simulation.world import SETTINGS


def column(environment, query):
    return [row[0] for row in environment.db.execute(query)]


@pytest.mark.parametrize("commit", ["start", "forfeit", "finish"])
def test_a_tournament_goes_on_after_a_commit_in_doubt(world, environment, commit):
    ann = start_tournament_without_ben(world, absence_ms=0)
    earlier = ["start", "forfeit", "finish"].index(commit)
    world.storage.outcomes += [CommitOutcome.STORED] * earlier + [CommitOutcome.STORED_IN_DOUBT]
    world.run(3000)
    assert column(environment, "SELECT status FROM tournaments") == ["finished"]
    assert len(column(environment, "SELECT absent FROM fixtures")) == 1
    assert ann.notices == ["finished"]


def test_a_house_bot_has_one_entry_however_often_it_joins(world, environment):
    for _ in range(2):
        world.connect("house-bot").send("join_ladder", ladder="arcomage")
        world.run(100)
    assert column(environment, "SELECT ladder FROM entries") == ["arcomage"]


def test_a_benching_is_stored_when_storage_is_back(world, environment):
    bots = [world.connect(name) for name in ("ann-bot", "ben-bot")]
    for bot in bots:
        bot.send("join_ladder", ladder="tic-tac-toe")
    while not any(bot.notices for bot in bots):
        assert world.clock() < 600_000
        while not world.model.running and world.clock() < 600_000:
            world.run(100)
        world.run(59_000, stride=59_000)
        world.storage.outcomes += [
            CommitOutcome.STORED,
            CommitOutcome.FAILS,
        ]  # The timeout, and what comes next.
        world.run(1100)
    world.run(2000)
    assert len(column(environment, "SELECT name FROM accounts WHERE bench_reason IS NOT NULL")) == 1


def test_a_ladder_pairs_by_new_ratings_though_their_first_reading_failed(world):
    bots = [world.connect(name) for name in ("ann-bot", "ben-bot")]
    for bot in bots:
        bot.send("join_ladder", ladder="tic-tac-toe")
    world.run(1000)
    world.storage.lag_ms = 10
    bots[0].send("resign", match=world.model.running[0].id)
    world.run(15)
    world.set_database_down(True)
    world.run(100)
    world.recover()
    loser, winner = (bot.rating.rating for bot in world.application.scheduler._contenders.values())
    assert loser < 1500 == winner  # An instant resignation earns nothing.


def test_an_outage_is_no_absence_when_the_move_in_doubt_was_stored(world):
    ann, ben = world.connect("ann"), world.connect("ben")
    world.run(100)
    ann.send("challenge", opponent="ben", game="tic-tac-toe", clock=None)
    world.run(100)
    ben.send("accept", challenge=ben.challenges[0])
    world.run(100)
    (record,) = world.model.running
    mover, rival = (ann, ben) if record.players[0] == "ann" else (ben, ann)
    world.disconnect(rival)
    world.storage.outcomes.append(CommitOutcome.STORED_IN_DOUBT)
    mover.send("move", match=record.id, turn=0, move="a1")
    world.run(100)
    world.set_database_down(True)
    world.run(2 * SETTINGS.absence_ms)
    world.set_database_down(False)
    world.run(SETTINGS.absence_ms // 2)
    assert (record.turn, record.result) == (1, None)


def test_a_recount_that_storage_fails_is_tried_again_without_an_error(world, environment):
    clients = [world.connect(name) for name in ("ann", "ben")]
    for client in clients:
        client.send("queue", game="tic-tac-toe")
    world.run(1000)
    (record,) = world.model.running
    clients[0].send("resign", match=record.id)
    world.run(100)
    world.storage.outcomes += [CommitOutcome.STORED, CommitOutcome.LOST_IN_DOUBT]
    world.call_admin_route(void_match, record.id, WithReason(reason="a dispute"))
    world.run(2000)
    assert column(environment, "SELECT games FROM ratings") == []


def think_through_a_slow_commit(world):
    """The mover takes a second, and another match's start takes 600 ms of it to commit."""
    clients = {name: world.connect(name) for name in ("ann", "ben")}
    world.run(100)
    clock = {"initial_ms": 20_000, "increment_ms": 0}
    for lag_ms in (0, 300):
        clients["ann"].send("challenge", opponent="ben", game="tic-tac-toe", clock=clock)
        world.run(100)
        world.storage.lag_ms = lag_ms
        clients["ben"].send("accept", challenge=clients["ben"].challenges[-1])
        world.run(900 if lag_ms else 0)
    record = world.model.running[0]
    clients[record.players[0]].send("move", match=record.id, turn=0, move="a1")
    world.run(1000)


def test_a_slow_commit_stops_other_clocks_past_a_quarter_of_a_second(world, environment):
    think_through_a_slow_commit(world)
    assert column(environment, "SELECT clock_ms FROM moves") == [20_000 - 1000 + (600 - 250)]


def test_the_model_finds_a_clock_that_a_slow_commit_stops_sooner(world, monkeypatch):
    monkeypatch.setattr(writer, "_STALL_AFTER_S", 0.249)
    with pytest.raises(GuaranteeError, match="charged"):
        think_through_a_slow_commit(world)
