"""A program pays for computing and sleeping, but not for a busy machine or its rival's turn."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from duelhall import Choice, Resign
from duelhall.launcher import TrustedLauncher
from duelhall.programs import Program
from duelhall.programs.allowance import Allowance
from tests.support.commands import wait_until_ended
from tests.support.programs import position, python_build
from tests.support.wire import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def start(tmp_path):
    with TrustedLauncher() as launcher:
        yield lambda code, **options: Program(python_build(tmp_path, code), launcher, **options)


def test_overruns_draw_on_one_reserve_and_the_first_move_has_more():
    allowance, move = Allowance(None), position(budget=0.1)
    limits = []
    for took_s in (1.1, 0.13, 0.63, 0.01, 0.63, 0.1):
        limits.append(round(allowance.limit_s(move), 2))
        allowance.spend(move, took_s)
    assert limits == [2.13, 1.13, 1.13, 0.63, 0.63, 0.13]


def test_a_move_is_given_up_before_the_servers_clock_runs_out():
    assert Allowance(None).limit_s(position(budget=0.1, clocks=[500, 9000])) == 0.4


@pytest.mark.slow
@pytest.mark.parametrize("wait", ["think", "time.sleep"])
def test_900_ms_a_move_under_a_budget_of_100_loses(start, wait):
    program, faults = start(f"for _ in turns(): {wait}(0.9); say('a1')"), []
    choices = [program.answer(position(turn), faults.append).choice for turn in range(6)]
    assert choices[:2] == [Choice("a1")] * 2
    assert choices[-1] == Resign()
    assert (faults[0].kind, faults[-1].kind) == ("slow", "timeout")


@pytest.mark.slow
def test_loading_is_not_charged(start):
    program = start("time.sleep(1)\nfor _ in turns(): say('a1')", timeout_s=0.5)
    assert program.answer(position(), pytest.fail).choice == Choice("a1")


@pytest.mark.slow
def test_a_busy_core_costs_a_program_nothing(start):
    core = min(os.sched_getaffinity(0))
    program = start("for _ in turns(): think(0.1); say('a1')", core=core, timeout_s=0.3)
    hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(6)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, {core})
        started = time.monotonic()
        choices = [program.answer(position(turn), pytest.fail).choice for turn in range(2)]
        took_s = time.monotonic() - started
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert choices == [Choice("a1")] * 2
    assert took_s > 2 * 0.3, "by the wall's clock it would have lost"


async def test_a_program_and_its_children_are_frozen_between_moves(start):
    program = start("""
        child = os.fork()
        while not child:
            pass
        for _ in turns():
            say(json.dumps({"move": "a1", "note": f"{os.getpid()} {child}"}))
    """)
    note = program.answer(position(budget=60), pytest.fail).choice.note
    processes = [psutil.Process(int(pid)) for pid in note.split()]
    await until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in processes))
    assert program.answer(position(2, budget=60), pytest.fail).choice.note == note
    program.close()
    await wait_until_ended(processes)
