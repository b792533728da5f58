"""The supervisor of child processes, with real children of all three kinds."""

import asyncio
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from duelhall.supervisor import (
    ChildDiedError,
    keep_running,
    start_command,
    start_function,
    start_isolated,
    wait_for_any,
)

TIMEOUT_S = 120

CHILDREN = """
import os, signal, subprocess, sys, time
from pathlib import Path

def echo(parent):
    while True:
        message = parent.recv()
        print("a print must not get into the messages", flush=True)
        parent.send(message)

def send_and_exit(parent, code):
    parent.send("last words")
    os._exit(code)

def return_at_once(parent):
    pass

def send_variable(parent, name):
    parent.send(os.environ[name])

def fork_and_exit(parent):
    if pid := os.fork():
        parent.send(pid)
        os._exit(7)
    time.sleep(600)

def start_sleeper(parent):
    parent.send(subprocess.Popen(["sleep", "600"]).pid)
    time.sleep(600)

def clean_up_on_sigterm(parent, file):
    def clean_up(*_):
        Path(file).write_text("cleaned up")
        sys.exit(0)
    signal.signal(signal.SIGTERM, clean_up)
    parent.send("ready")
    while True:
        time.sleep(0.05)

def refuse_to_stop(parent):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    parent.send("ready")
    time.sleep(600)
"""

python_children = pytest.mark.parametrize("start", [start_function, start_isolated])


@pytest.fixture
def children(tmp_path, monkeypatch):
    """A module of functions that any child can import."""
    (tmp_path / "supervised_children.py").write_text(CHILDREN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield __import__("supervised_children")
    del sys.modules["supervised_children"]


def wait_until_ended(pid):
    deadline = time.monotonic() + TIMEOUT_S
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, f"process {pid} still runs"
            time.sleep(0.02)
    except psutil.NoSuchProcess:
        pass


@python_children
def test_messages_go_both_ways_and_a_timeout_leaves_the_child_running(start, children):
    with start(children.echo) as child:
        with pytest.raises(TimeoutError):
            child.receive(0.01)
        for message in [None, {"lines": "a\nb"}, os.urandom(1_000_000)]:
            child.send(message)
            assert child.receive(TIMEOUT_S) == message
    assert not child.is_alive()


@python_children
def test_a_death_is_reported_after_the_last_message(start, children):
    child = start(children.send_and_exit, 3)
    assert child.wait(TIMEOUT_S) == 3
    assert child.receive(0) == "last words"
    with pytest.raises(ChildDiedError, match=r"^process died \(exit code 3\)$"):
        child.receive(0)
    with pytest.raises(ChildDiedError):
        child.send("anything")


@python_children
def test_a_death_is_noticed_while_a_forked_process_holds_the_pipe(start, children):
    child = start(children.fork_and_exit)
    forked = child.receive(TIMEOUT_S)
    with pytest.raises(ChildDiedError, match="exit code 7"):
        child.receive(TIMEOUT_S)
    wait_until_ended(forked)


@python_children
def test_a_function_that_returns_ends_its_process_cleanly(start, children, capfd):
    assert start(children.return_at_once).wait(TIMEOUT_S) == 0
    assert capfd.readouterr().err == ""


@python_children
def test_extra_variables_reach_only_the_child(start, children):
    with start(children.send_variable, "COLOUR", extra_env={"COLOUR": "red"}) as child:
        assert child.receive(TIMEOUT_S) == "red"
    assert "COLOUR" not in os.environ


@python_children
def test_stop_lets_a_child_clean_up(start, children, tmp_path):
    child = start(children.clean_up_on_sigterm, tmp_path / "note", grace_s=TIMEOUT_S)
    child.receive(TIMEOUT_S)
    assert child.stop() == 0
    assert (tmp_path / "note").read_text() == "cleaned up"


@python_children
def test_stop_kills_a_child_that_outstays_its_grace(start, children):
    child = start(children.refuse_to_stop, grace_s=0.1)
    child.receive(TIMEOUT_S)
    assert child.stop() == -signal.SIGKILL


@python_children
def test_a_busy_child_and_its_own_children_end_with_a_killed_parent(start, children):
    script = (
        f"from duelhall.supervisor import {start.__name__} as start\n"
        "from supervised_children import start_sleeper\n"
        "child = start(start_sleeper)\n"
        "print(child.pid, child.receive(), flush=True)\n"
        "child.wait()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        pids = parent.stdout.readline().split()
        parent.kill()
    assert len(pids) == 2
    for pid in pids:
        wait_until_ended(int(pid))


def test_signals_sent_while_the_first_child_starts_do_not_end_it(children):
    script = (
        "import os, signal\n"
        "from duelhall.supervisor import start_function\n"
        "from supervised_children import echo\n"
        "child = start_function(echo, ignore_sigterm=True)\n"
        "os.kill(child.pid, signal.SIGINT)\n"
        "os.kill(child.pid, signal.SIGTERM)\n"
        "child.send('alive')\n"
        "assert child.receive() == 'alive'"
    )
    # The script never stops its child, and must exit all the same.
    subprocess.run([sys.executable, "-c", script], check=True, timeout=TIMEOUT_S)


def test_a_command_exchanges_lines_and_is_stopped_by_sigterm():
    with start_command(["cat"]) as echo, start_command(["sleep", "600"], grace_s=60) as silent:
        echo.send(b"one\ntwo")
        assert wait_for_any([silent, echo], TIMEOUT_S) == [echo]
        assert [echo.receive(TIMEOUT_S), echo.receive(TIMEOUT_S)] == [b"one", b"two"]
        assert silent.stop() == -signal.SIGTERM


async def test_killing_a_child_interrupts_calls_that_are_blocked_in_threads():
    child = start_command(["sleep", "600"])
    calls = [child.in_thread(child.receive), child.in_thread(child.send, bytes(1_000_000))]
    child.kill()
    for call in calls:
        with pytest.raises(ChildDiedError):
            await call


async def test_a_child_is_restarted_after_longer_and_longer_delays():
    started, last_runs = [], asyncio.Event()

    def start():
        command = ["true"] if len(started) < 3 else ["sleep", "600"]
        started.append((time.monotonic(), start_command(command)))
        return started[-1][1]

    async def watch(child):
        if len(started) == 4:
            last_runs.set()
        await child.in_thread(child.wait)

    keeping = asyncio.create_task(keep_running(start, watch, first_delay_s=0.1, max_delay_s=600))
    await last_runs.wait()
    keeping.cancel()
    await asyncio.wait([keeping])
    assert started[3][0] - started[2][0] >= 0.4
    assert not started[3][1].is_alive()
