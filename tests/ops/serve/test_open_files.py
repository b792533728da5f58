"""The room that the server makes for its sockets."""

import subprocess
import sys

import pytest

_RESERVE = """
import os
from duelhall_ops.serve.open_files import reserve_descriptors
before = os.listdir("/proc/self/fd")
reserve_descriptors(2**31 - 1)  # Past the limit, which is no error.
reserve_descriptors(1000)
assert os.listdir("/proc/self/fd") == before
print(open("/proc/self/status").read())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs it")
def test_reserving_grows_the_table_and_leaves_no_file_open():
    assert "FDSize:\t1024\n" in subprocess.check_output([sys.executable, "-c", _RESERVE], text=True)
