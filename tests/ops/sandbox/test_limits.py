"""A sandboxed program is held to its limits, and nothing of it outlives its match."""

# ruff: noqa: ASYNC240

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from duelhall import Choice, Resign
from duelhall.launcher import LaunchError
from duelhall.programs import Program
from tests.support.commands import wait_until_ended
from tests.support.programs import position, python_build
from tests.support.wire import until

FORK = """
def fork(count, work=lambda: None):
    for _ in range(count):
        if not os.fork():
            kept = work()
            time.sleep(600)
"""

WRITE = """
def write(name):
    file = open(os.path.join(os.environ["TMPDIR"], name), "w+b", buffering=0)
    file.write(bytes(2**20))
    return file
"""

MAP_AND_DELETE = """
import ctypes
for n in range(8):
    with write(str(n)) as file:
        ctypes.CDLL(None).mmap(None, 4096, 1, 1, file.fileno(), ctypes.c_long(0))
        os.unlink(file.name)
    time.sleep(0.1)
"""

EXCESSES = {
    "memory": ("bytearray(300 * 2**20)", "MemoryError"),
    "memory in all": (FORK + "fork(3, lambda: b'x' * 80 * 2**20)", "more than 200 MB of memory"),
    "processes": (FORK + "fork(20)", "more than 8 processes"),
    "orphans": (FORK + "for _ in range(20): os.system('sleep 600 &')", "more than 8 processes"),
    "threads": (
        "import threading\nthreading.stack_size(2**17)\n"
        "for _ in range(200): threading.Thread(target=time.sleep, args=[600]).start()",
        "more than 128 threads",
    ),
    "one file": (WRITE + "write('a').truncate(2**30)", "File too large"),
    "many files": (WRITE + "for n in range(8): write(str(n))", "more than 4 MB of files"),
    "empty files": (
        "for n in range(999): os.mkdir(f'{os.environ[\"TMPDIR\"]}/{n}')",
        "more than 4 MB of files",
    ),
    "deep folders": ("os.makedirs(os.environ['TMPDIR'] + '/a' * 70)", "too deep"),
    "deleted files": (
        WRITE + "kept = [(file := write(str(n)), os.unlink(file.name)) for n in range(8)]",
        "more than 4 MB of files",
    ),
    "mapped files": (WRITE + MAP_AND_DELETE, "more than 4 MB of files"),
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_a_program_over_a_limit_loses_and_is_told_which(launcher, tmp_path, excess):
    code, cause = EXCESSES[excess]
    build, faults = python_build(tmp_path, f"{code}\ntime.sleep(600)"), []
    program = Program(build, launcher)
    assert program.answer(position(), faults.append).choice == Resign()
    assert cause in faults[0].cause


DAEMON = """
if not os.fork():
    os.setsid()
    if not os.fork():
        time.sleep(600)
    os._exit(0)
os.wait()
os.makedirs(os.environ["TMPDIR"] + "/locked/inner", mode=0o500)
for _ in turns():
    say(json.dumps({"move": "a1", "note": os.environ["TMPDIR"]}))
"""


def processes_in(folder):
    """Return the processes whose working directory is this folder of the test's."""
    return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)]


async def test_a_daemon_is_frozen_and_ends_with_the_match(launcher, tmp_path):
    program = Program(python_build(tmp_path, DAEMON), launcher, timed=False)
    scratch = Path(program.answer(position(), pytest.fail).choice.note)
    processes = processes_in(tmp_path)
    assert len(processes) >= 2 and scratch.is_dir()
    await until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in processes))
    program.close()
    assert not any(each.is_running() for each in processes)
    assert not scratch.exists()


HOST = """
import sys
from pathlib import Path
from duelhall.launcher import Limits
from duelhall.programs import Program
from duelhall_ops.sandbox import open_launcher
from tests.support.programs import position, python_build

folder, code, trusted = sys.argv[1:]
launcher = open_launcher(Limits(), trusted=bool(trusted))
program = Program(python_build(Path(folder), code), launcher, timed=False)
print(program.answer(position(), print).choice.note, flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("trusted", ["", "trusted"])
async def test_nothing_outlives_a_host_that_is_killed(tmp_path, trusted):
    code = DAEMON.replace("os.setsid()", "pass") if trusted else DAEMON
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[3]}
    host = await asyncio.create_subprocess_exec(
        sys.executable, "-c", HOST, tmp_path, code, trusted, **pipes
    )
    scratch = Path((await host.stdout.readline()).decode().strip())
    processes = processes_in(tmp_path) + psutil.Process(host.pid).children(recursive=True)
    assert len(processes_in(tmp_path)) == 2 and scratch.is_dir()
    host.kill()
    await wait_until_ended(processes)
    await host.wait()
    assert not scratch.exists()


@pytest.mark.parametrize("stop", ["terminate", "kill"])
async def test_a_sandbox_that_is_stopped_is_not_the_bots_fault(sandbox, tmp_path, stop):
    build = python_build(tmp_path, "for _ in turns(): say('a1')")
    program = Program(build, sandbox, timed=False)
    program.answer(position(), pytest.fail)
    [bot] = processes_in(tmp_path)
    monitor = bot.parent()
    assert monitor.parent().ppid() == os.getpid()
    getattr(monitor, stop)()
    await wait_until_ended([bot, monitor])
    with pytest.raises(LaunchError, match="stopped from outside"):
        program.answer(position(2), pytest.fail)
    assert program.answer(position(2), pytest.fail).choice == Choice("a1")
    program.close()


def test_a_program_cannot_pad_its_input_to_seem_not_to_have_read_it(launcher, tmp_path):
    code = "open('/dev/stdin').readline(); open('/dev/stdin', 'a').write('x')"
    program, faults = Program(python_build(tmp_path, code), launcher, timed=False), []
    program.answer(position(), faults.append)
    assert "PermissionError" in faults[0].cause


def test_a_program_is_bound_to_its_core(launcher, tmp_path):
    code = "for _ in turns(): say(json.dumps({'move': 'a1', 'note': [*os.sched_getaffinity(0)]}))"
    core = max(os.sched_getaffinity(0))
    program = Program(python_build(tmp_path, code), launcher, timed=False, core=core)
    assert program.answer(position(), pytest.fail).choice.note == f"[{core}]"
    program.close()
