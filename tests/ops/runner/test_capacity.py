"""A runner takes no more matches than its cores and memory can serve."""

import pytest

from duelhall_ops.runner.capacity import IDLE_S, Capacity, ChallengeSeat, ChallengeSeats

TWO_CORES = Capacity.estimate(cores=2, move_ms=200, memory_mb=8192, bot_memory_mb=1024)


def clock(seconds, increment):
    return {"initial_ms": 1000 * seconds, "increment_ms": int(1000 * increment)}


def test_the_seats_follow_the_cores_the_memory_and_the_time_for_a_move():
    assert TWO_CORES.seats == 4 and not TWO_CORES.is_overloaded
    assert Capacity.estimate(16, 200, 65_536, 1024).seats == 32
    assert Capacity.estimate(16, 200, 8192, 1024).seats == 5
    assert Capacity.estimate(16, 1000, 65_536, 1024).seats == 7
    smallest = Capacity.estimate(1, 1000, 512, 1024)
    assert smallest.seats == 2 and smallest.is_overloaded


@pytest.mark.parametrize("capacity", [TWO_CORES, Capacity(seats=100, cores=1, move_ms=1000)])
def test_the_clock_that_a_refusal_recommends_is_always_enough(capacity):
    assert "30 seconds plus 1" in capacity.clock_problem(clock(60, 0))
    assert capacity.clock_problem(clock(2, 10))
    assert capacity.clock_problem(clock(30, 1)) is capacity.clock_problem(None) is None


def test_one_challenger_gets_half_of_the_seats_and_none_with_a_long_clock():
    seats = ChallengeSeats()
    assert "too long" in seats.reason_to_decline(TWO_CORES, "one", clock(3600, 0))
    for challenger in ("one", "one", "two", "two"):
        assert seats.reason_to_decline(TWO_CORES, challenger, clock(1800, 20)) is None
        seats.taken.add(ChallengeSeat(challenger, is_timed=True))
    assert "your share" in seats.reason_to_decline(TWO_CORES, "one", None)
    assert "no seat free" in seats.reason_to_decline(TWO_CORES, "three", None)


def test_only_an_idle_untimed_match_gives_way_and_only_when_its_seat_is_needed():
    seats, resigned = ChallengeSeats(), []

    def add(name, is_timed, idle_s):
        seats.taken.add(seat := ChallengeSeat(name, is_timed, lambda: resigned.append(name)))
        seat.last_move -= idle_s

    add("timed", True, 2 * IDLE_S)
    add("idle", False, IDLE_S)
    add("active", False, 0)
    for newcomer, expected in [("first", []), ("second", ["idle"])]:
        assert seats.reason_to_decline(TWO_CORES, newcomer, None) is None
        assert resigned == expected
        add(newcomer, False, 0)
    assert seats.reason_to_decline(TWO_CORES, "third", None) and resigned == ["idle"]


def test_a_clock_must_last_while_all_the_bots_of_a_step_think_in_turn():
    roomy = Capacity(seats=2, cores=4, move_ms=200)
    assert roomy.clock_problem(clock(30, 0), players=2) is None
    assert roomy.clock_problem(clock(30, 0), players=4)
    assert roomy.clock_problem(clock(30, 1), players=8) is None


def test_a_challenge_that_has_one_seat_gets_the_others_that_it_needs():
    seats = ChallengeSeats()
    for _ in range(TWO_CORES.seats + 1):
        assert seats.reason_to_decline(TWO_CORES, "one", None, "first", players=8) is None
        seats.taken.add(ChallengeSeat("one", is_timed=False, challenge="first"))
    assert "no seat free" in seats.reason_to_decline(TWO_CORES, "two", None, "second")


def test_a_match_of_many_rounds_needs_a_clock_that_lasts_for_them():
    assert TWO_CORES.clock_problem(clock(120, 0), options={"rounds": 100}) is None
    assert "1000 rounds" in TWO_CORES.clock_problem(clock(120, 0), options={"rounds": 1000})
    assert TWO_CORES.clock_problem(clock(120, 1), options={"rounds": 1000}) is None
