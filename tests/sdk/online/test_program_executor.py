"""Programs online: one process for each match, on a core that it shares with no other thinker."""

import asyncio
import os

import psutil
import pytest

from duelhall import Choice, Resign
from duelhall.launcher import TrustedLauncher
from duelhall.online.program_executor import Cores, ProgramExecutor
from tests.support.programs import position, python_build, state
from tests.support.wire import until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell")

REPORTER = """
for state in states():
    print(state["turn"], file=sys.stderr)
    if state["view"] == "hang":
        open("hanging", "w").close()
        time.sleep(600)
    if state["legal"]:
        say(json.dumps({"move": "a1", "note": os.getpid()}))
"""

RESULT = {"winner": 0, "reason": "resignation"}


@pytest.fixture
def logs():
    return {}


@pytest.fixture
async def executor(tmp_path, logs):
    with TrustedLauncher() as launcher:
        build = python_build(tmp_path / "first", REPORTER)
        yield ProgramExecutor(
            build, launcher, on_fault=pytest.fail, on_log=logs.__setitem__, cores=Cores(1)
        )


async def pid_of(executor, match, turn):
    return int((await executor.answer(position(turn, 60, match=match))).choice.note)


async def test_each_match_has_its_own_process_until_it_ends(executor, logs):
    first, second = [await pid_of(executor, match, 0) for match in "ab"]
    for _ in range(2):  # A reconnection repeats the state.
        executor.observe(state(1, legal=[], match="a"))
    assert first == await pid_of(executor, "a", 2) != second

    executor.observe(state(3, legal=[], match="a", result=RESULT))
    executor.end_match("a")
    await executor.wait_until_idle()
    assert logs == {"a": "0\n1\n2\n3\n"}
    assert (psutil.pid_exists(first), psutil.pid_exists(second)) == (False, True)


async def test_a_program_reads_one_state_for_each_turn_and_the_one_in_which_it_is_out(
    executor, logs
):
    executor.observe(state(0, movers=[0, 1, 2]))
    await pid_of(executor, "m", 0)
    for turn, movers in [(0, [1, 2]), (0, [2]), (1, [1, 2]), (1, [2])]:
        executor.observe(state(turn, legal=[], movers=movers))
    executor.observe(state(2, legal=[], out=[{"seat": 0, "rank": 3, "reason": "eliminated"}]))
    executor.end_match("m")
    await executor.wait_until_idle()
    assert logs == {"m": "0\n1\n2\n"}


async def test_bots_that_share_a_core_and_move_at_once_share_a_short_clock(executor, tmp_path):
    code = "for s in turns(): say(json.dumps({'move': 'a1', 'note': s['budget_ms']}))"
    executor.build = python_build(tmp_path / "second", code)
    executor.cores.acquire("m", 1)  # The rival.

    async def budget_ms(turn, movers, clocks):
        clock = {"initial_ms": 30_000, "increment_ms": 0}
        asked = position(turn, 0.2, movers=movers, clock=clock, clocks=clocks)
        return int((await executor.answer(asked)).choice.note)

    assert await budget_ms(0, [0, 1], [30_000, 30_000]) == 200
    assert await budget_ms(1, [0], [30_000, 6000]) == 200
    assert await budget_ms(2, [0, 1], [30_000, 6000]) == 100
    # Seat 2 plays from elsewhere.
    assert await budget_ms(3, [0, 1, 2], [30_000, 30_000, 500]) == 200


async def test_a_running_match_keeps_its_build(executor, tmp_path):
    await pid_of(executor, "a", 0)
    executor.build = python_build(tmp_path / "second", "for _ in turns(): say('b2')")
    answers = [await executor.answer(position(2, 60, match=match)) for match in "ab"]
    assert (answers[0].choice.move, answers[1].choice) == ("a1", Choice("b2"))


async def test_a_match_that_ends_during_a_move_frees_the_core_without_a_fault(executor, logs):
    thinking = asyncio.create_task(executor.answer(position(0, 600, match="a", view="hang")))
    await until((executor.build.folder / "hanging").exists)
    waiting = asyncio.create_task(pid_of(executor, "b", 0))
    executor.end_match("a")
    await asyncio.gather(thinking, waiting, executor.wait_until_idle())
    assert logs == {"a": "0\n"}


def test_both_bots_of_a_match_share_a_core_and_matches_spread_out():
    cores = Cores(2)
    a, b, a_again = map(cores.acquire, "aba", [0, 0, 1])
    assert a is a_again is not b
    cores.release(b, "b", 0)
    assert cores.acquire("c", 0) is b


GATED = """
def wait_for(name):
    open(f"before-{name}", "w").close()
    while not os.path.exists(name):
        time.sleep(0.01)

wait_for("loaded")
for _ in turns():
    say("b2")
wait_for("exit")
"""


@pytest.mark.parametrize("beside_s", [600, 0])
async def test_a_program_that_loads_or_exits_keeps_no_other_from_moving(
    executor, tmp_path, monkeypatch, beside_s
):
    monkeypatch.setattr("duelhall.online.program_executor._LOAD_BESIDE_S", beside_s)
    monkeypatch.setattr("duelhall.programs.conversation._EXIT_TIMEOUT_S", 600)
    await pid_of(executor, "bystander", 0)
    executor.build = python_build(folder := tmp_path / "second", GATED)
    loading = asyncio.create_task(executor.answer(position(0, 60)))
    await until((folder / "before-loaded").exists)
    await pid_of(executor, "bystander", 2)
    (folder / "loaded").touch()
    assert (await loading).choice == Choice("b2")

    executor.observe(state(1, legal=[], result=RESULT))
    executor.end_match("m")
    await until((folder / "before-exit").exists)
    await asyncio.wait_for(pid_of(executor, "bystander", 4), 30)
    (folder / "exit").touch()
    await executor.wait_until_idle()


async def test_a_load_over_a_third_of_the_clock_resigns(executor, tmp_path, monkeypatch):
    monkeypatch.setattr("duelhall.online.program_executor._LOAD_BESIDE_S", 0.05)
    executor.build, faults = python_build(tmp_path / "second", GATED), []
    executor.on_fault = faults.append
    assert (await executor.answer(position(clocks=[1200, 9000]))).choice == Resign()
    (fault,) = faults
    assert fault.kind == "timeout" and "within 0.4 s of starting" in fault.cause
