"""The SDK is light to import."""

import subprocess
import sys

import pytest

HEAVY_LIBRARIES = {"httpx", "numpy", "pydantic", "sqlalchemy", "uvicorn", "websockets"}


@pytest.mark.parametrize("module", ["duelhall", "duelhall.worker"])
def test_a_bot_s_process_loads_no_server_no_lab_and_no_network_library(module):
    script = f"import sys, {module}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    own = {name for name in loaded if name.startswith("duelhall")}
    assert own == {"duelhall", "duelhall_protocol"}
    assert not loaded & HEAVY_LIBRARIES
