"""The fuzzers again, on hot modules that are built to notice a stray read or write.

AddressSanitizer sees only what leaves an object. An index that runs from one of a state's arrays
into the next is for gcc's bounds check.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import HOT_MODULES, ROOT
from tests.fuzz.mutation import SCALE

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs gcc")]

CHECKS = "-fsanitize=address,bounds,shift,integer-divide-by-zero -fno-sanitize-recover=all"
PACKAGES = ["protocol", "games", "server", "migrations", "clients", "bots", "lab", "ops", "cli"]

PLANTED = """
import cython

class Planted:
    def by_index(self, place: cython.int):
        self.first[place] = 1

    def by_pointer(self, place: cython.int):
        start: cython.p_int = cython.address(self.second[0])
        start[place] = 1
"""
DECLARED = "cdef class Planted:\n    cdef int[4] first\n    cdef int[4] second\n"


def build(folder):
    """Times are kept, so Cython translates again only what changed since the last build."""
    unwanted = shutil.ignore_patterns("*.so", "__pycache__", "node_modules")
    for part in [*PACKAGES, "tests", "docs", "build/cython"]:
        if (ROOT / part).exists():
            shutil.copytree(ROOT / part, folder / part, ignore=unwanted)
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy2(ROOT / name, folder)
    (folder / "games/duelhall_games/planted.py").write_text(PLANTED)
    (folder / "games/duelhall_games/planted.pxd").write_text(DECLARED)
    built = subprocess.run(
        [sys.executable, "setup.py", "build_ext", "--inplace"],
        cwd=folder,
        env=os.environ | {"CC": "gcc", "CFLAGS": f"-O0 -g1 {CHECKS}"},
        capture_output=True,
        text=True,
    )
    assert built.returncode == 0, built.stderr


def python(folder, *arguments):
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    sanitized = {
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0",  # Python frees little as it exits.
        "PYTHONMALLOC": "malloc",  # Its own allocator leaves no gaps between objects.
        "PYTHONPATH": f"{folder}/games:{folder}/bots",
        "FUZZ_SCALE": str(SCALE / 2),
    }
    command = [sys.executable, *arguments]
    env = os.environ | sanitized
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.long
def test_no_input_makes_a_compiled_module_stray_and_a_planted_fault_is_caught(tmp_path):
    build(tmp_path)

    origins = f"[print(__import__(name, fromlist='_').__file__) for name in {[*HOT_MODULES]}]"
    loaded = [Path(line) for line in python(tmp_path, "-c", origins).stdout.splitlines()]
    assert len(loaded) == len(HOT_MODULES)
    for binary in loaded:
        assert binary.is_relative_to(tmp_path) and b"__asan_report" in binary.read_bytes()

    def planted(call):
        code = f"from duelhall_games.planted import Planted; Planted().{call}"
        return python(tmp_path, "-c", code)

    assert planted("by_pointer(3)").returncode == 0
    assert "heap-buffer-overflow" in planted("by_pointer(4)").stderr
    assert "index 4 out of bounds" in planted("by_index(4)").stderr

    # A report goes straight to the descriptor and ends the process, so pytest must not hold it.
    fuzzers = ["tests/fuzz/test_games.py", "-m", "slow", "-n0", "--capture=sys"]
    done = python(tmp_path, "-m", "pytest", *fuzzers)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[:5000]
    assert "hot modules: compiled" in done.stdout
