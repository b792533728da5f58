"""A bot takes the matches that it can keep up with, and says why it declines the others."""

import asyncio
from types import SimpleNamespace

import pytest

from duelhall.online import workload
from duelhall.online.worker_pool import WorkerPool
from duelhall.online.workload import MatchTerms, Workload
from duelhall.positions import Position

FIVE_SECONDS = {"initial_ms": 5000, "increment_ms": 0}
TEN_MINUTES = {"initial_ms": 600_000, "increment_ms": 5000}


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workload, "usable_cores", lambda: 2)


def accepted(load, clock, offers):
    running = []
    for terms in [MatchTerms("checkers", clock)] * offers:
        if not load.reason_to_decline(terms, running):
            running.append(terms)
    return len(running)


def after_a_move(seconds, budget):
    load = Workload(move_ms=1000)
    load.record_move(SimpleNamespace(state={"game": "checkers"}, budget=budget), seconds)
    return load


def test_it_takes_as_many_as_its_moves_have_shown_it_to_have_time_for():
    assert accepted(Workload(move_ms=1000), FIVE_SECONDS, 40) == 2
    assert accepted(after_a_move(0.001, budget=1), FIVE_SECONDS, 40) == 15
    # One that uses up a small budget will use up a large one too.
    assert accepted(after_a_move(0.1, budget=0.1), TEN_MINUTES, 300) == 29


@pytest.mark.parametrize("clock", [None, TEN_MINUTES])
def test_a_house_bot_takes_a_whole_class(clock):
    assert accepted(Workload(move_ms=50), clock, 300) == 300


def test_a_limit_of_the_author_s_own_takes_the_place_of_the_estimate():
    assert [accepted(Workload(1000, 7), clock, 40) for clock in (FIVE_SECONDS, None)] == [7, 7]


async def test_of_a_flood_it_declines_the_most_and_says_why(server, go_online, write_bot, caplog):
    body = "def choose(self, turn):\n    time.sleep(turn.budget)\n    return turn.legal[0]"
    await go_online(server, write_bot(body))
    person = await server.connect("person")
    for _ in range(5):
        await person.must("challenge", opponent="robot", game="tic-tac-toe", clock=FIVE_SECONDS)
    why = (await person.expect("challenge_closed", reason="declined"))["message"]
    assert "could not keep up" in why and f"declining person's challenge: {why}" in caplog.text
    offer = await person.must("challenge", opponent="robot", game="tic-tac-toe", clock=None)
    await person.expect("state", challenge=offer["challenge"])


async def test_the_move_with_the_least_clock_gets_the_next_worker(write_bot, monkeypatch):
    monkeypatch.setattr("duelhall.online.worker_pool.MAX_WORKERS", 1)
    order = []
    bot = write_bot("def choose(self, turn):\n    return turn.legal[0]")
    workers = WorkerPool(bot, None, lambda position, _: order.append(position.state["clocks"]))
    state = dict.fromkeys(["match", "game", "players", "options", "rules", "view", "turn"], "")
    state |= {"seat": 0, "to_move": 0, "legal": ["a1"]}
    clocks = [None, [600_000], [2000]]
    try:
        await asyncio.gather(
            *(workers.answer(Position(state | {"clocks": each}, {}, None, 0, 1)) for each in clocks)
        )
    finally:
        workers.close()
    assert order == clocks[::-1]
