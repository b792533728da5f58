"""`JobExecutor` on this machine's cores."""

import os
import subprocess
import sys
from functools import partial

import pytest

from duelhall import DuelhallError
from duelhall_lab.execution.executor import JobExecutor, batches
from tests.support.wire import TIMEOUT_S

LEAVE_DURING_A_JOB = """
import os, time
from functools import partial
from duelhall_lab.execution.executor import JobExecutor

with JobExecutor(2) as executor:
    print(next(executor.run([partial(int, 7), *[partial(eval, {job!r})] * 9])))
    while not os.path.exists("marker"):
        time.sleep(0.01)
"""
MARK = "open('marker', 'w').close()"


@pytest.mark.parametrize(
    "job",
    [f"{MARK}, __import__('time').sleep(1000)", f"bytes(10**8), {MARK}"],
    ids=["working", "answering"],
)
def test_an_executor_can_be_left_whatever_its_workers_are_doing(job, tmp_path):
    program = [sys.executable, "-c", LEAVE_DURING_A_JOB.format(job=job)]
    done = subprocess.run(program, capture_output=True, text=True, timeout=TIMEOUT_S, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "7\n", "")


def test_a_jobs_exception_is_raised_and_a_workers_death_is_explained():
    with JobExecutor(1) as executor:
        with pytest.raises(ZeroDivisionError):
            next(executor.run([partial(divmod, 1, 0)]))
        assert list(executor.run(partial(int, number) for number in range(9))) == list(range(9))
        with pytest.raises(DuelhallError, match="a worker died"):
            next(executor.run([partial(os._exit, 1)]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups")
def test_a_worker_stays_in_the_terminal_s_process_group():
    with JobExecutor(1) as executor:
        assert list(executor.run([os.getpgrp])) == [os.getpgrp()]


def test_batches_end_at_multiples_of_their_size_wherever_they_start():
    assert list(batches(7, 25, 10)) == [range(7, 10), range(10, 20), range(20, 25)]
