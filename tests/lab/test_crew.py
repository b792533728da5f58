import subprocess
import sys

import pytest

from tests.support.wire import PATIENCE

LEAVING_EARLY = """
import time
from functools import partial
from duelhall_lab.work.crew import Crew

with Crew(2) as crew:
    print(next(crew.run([partial(int, 7), *[partial({job})] * 9])))
    time.sleep(0.5)
"""


@pytest.mark.parametrize("job", ["time.sleep, 1000", "bytes, 10**8"], ids=["at work", "answering"])
def test_a_crew_can_be_left_whatever_its_workers_are_doing(job):
    program = [sys.executable, "-c", LEAVING_EARLY.format(job=job)]
    done = subprocess.run(program, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "7\n", "")
