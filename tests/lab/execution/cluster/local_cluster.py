"""A real Dask cluster on loopback, whose workers cannot read the tests' folders."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import psutil
from distributed import Client

from tests.support.wire import TIMEOUT_S

HIDE_HOME = """
import sys

def refuse(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and str(arguments[0]).startswith({home!r}):
        raise FileNotFoundError(2, "This is another machine", str(arguments[0]))

sys.addaudithook(refuse)
"""

NO_DUELHALL = {"duelhall_lab.py": "raise ModuleNotFoundError(\"No module named 'duelhall_lab'\")"}

_LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(check):
    deadline = time.monotonic() + TIMEOUT_S
    while not (answer := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return answer


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class LocalCluster:
    def __init__(self, folder, home):
        self._folder, self._home = folder, home
        self._numbers, self._started = count(), []

    def __enter__(self):
        file = self._folder / "scheduler.json"
        self.scheduler = self._dask(
            NO_DUELHALL, {}, "scheduler", "--port=0", "--scheduler-file", file
        )
        self.client = Client(scheduler_file=str(file), set_as_default=False, timeout=TIMEOUT_S)
        self.address = self.client.scheduler.address
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in self._started:
            self.kill(process)

    def add_worker(self, *flags, modules=None, **env):
        """Start a worker and wait for it. `modules` are files that come first on its path."""
        before = set(self.client.nthreads())
        flags = [*(flags or ["--no-nanny", "--nthreads=1"]), "--local-directory=."]
        worker = self._dask(modules or {}, env, "worker", self.address, *flags)
        (worker.address,) = wait_until(lambda: set(self.client.nthreads()) - before)
        return worker

    def remove(self, worker):
        self.kill(worker)
        wait_until(lambda: worker.address not in self.client.nthreads())

    def kill(self, process):
        """Kill a process, and a nanny's worker. What they have started must end by itself."""
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait(TIMEOUT_S)

    def _dask(self, modules, env, *arguments):
        folder = self._folder / str(next(self._numbers))
        hiding = {"sitecustomize.py": HIDE_HOME.format(home=str(self._home))}
        for name, text in (modules | hiding).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *_LOOPBACK_ONLY],
                stdout=log,
                stderr=log,
                cwd=folder,
                env=os.environ
                | env
                | {"PYTHONPATH": str(folder), "DUELHALL_CACHE_DIR": str(folder / "cache")},
                start_new_session=True,
            )
        self._started.append(process)
        return process
