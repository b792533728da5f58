"""Shared settings: seeded Hypothesis, `--uncompiled`, the build cache, and which tests run."""

import gc
import os
import shutil
import signal
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import spec_from_file_location
from pathlib import Path

import pytest
from hypothesis import settings

from duelhall_cli.common import gc_paused

ROOT = Path(__file__).parent.parent
HOT_MODULES = {
    ".".join(declarations.relative_to(ROOT / root).with_suffix("").parts): declarations
    for root in ("games", "bots")
    for declarations in (ROOT / root).rglob("*.pxd")
}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.fixtures"]


class UncompiledFinder:
    """Imports the hot modules from their `.py` files, whether or not they are compiled."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in HOT_MODULES:
            return spec_from_file_location(name, HOT_MODULES[name].with_suffix(".py"))
        return None


def pytest_addoption(parser):
    parser.addoption("--uncompiled", action="store_true", help="run the hot modules as Python")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The workers inherit the folder, so that they share builds and the user's cache gets none.
    if not hasattr(config, "workerinput"):
        cache = os.environ["DUELHALL_CACHE_DIR"] = tempfile.mkdtemp(prefix="duelhall-cache-")
        config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    if config.getoption("--uncompiled"):
        assert not HOT_MODULES.keys() & sys.modules.keys(), "a hot module was imported too early"
        sys.meta_path.insert(0, UncompiledFinder)
        return
    for declarations in HOT_MODULES.values():
        binary = declarations.with_suffix(EXTENSION_SUFFIXES[0])
        sources = [declarations, declarations.with_suffix(".py")]
        if binary.exists() and any(s.stat().st_mtime > binary.stat().st_mtime for s in sources):
            raise pytest.UsageError(f"{binary} is older than its source; run `uv sync`")


def pytest_report_header():
    from duelhall_games import COMPILED

    return f"hot modules: {'compiled' if COMPILED else 'uncompiled'}"


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    # Collecting the tests loads every library, which the garbage collector need never search.
    gc.set_threshold(100_000)
    with gc_paused():
        return (yield)


def pytest_collection_modifyitems(config, items):
    # A long test that began last would leave the other worker idle.
    items.sort(key=lambda item: not item.get_closest_marker("long"))
    if "slow" not in config.getoption("markexpr"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run with `-m slow`"))
