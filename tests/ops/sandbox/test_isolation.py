"""A sandboxed program reaches none of the files, listeners and processes that the test sets up."""

import json
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from duelhall import Choice, DuelhallError
from duelhall.launcher import Limits, TrustedLauncher, run_build
from duelhall.programs import Program
from duelhall_ops.sandbox import NoSandboxError, open_launcher
from tests.support.programs import plain_build, position


@pytest.fixture
def targets(tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY_TOKEN", "secret")
    monkeypatch.chdir(tmp_path)  # The path of a Unix socket must be short.
    (private := tmp_path / "private").mkdir()
    (private / "spare").touch()
    (canary := private / "canary").write_text("secret")
    canary.chmod(0o600)
    with ExitStack() as stack:
        found = {"canary": str(canary), "unix": "../unix", "datagram": "../datagram"}
        for name, family, kind, address in (
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, "unix"),
            ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, "datagram"),
        ):
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            found.setdefault(name, listener.getsockname()[1])
        victim = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        yield found | {"victim": victim.pid}


def attempts_build(tmp_path):
    run = f"exec {shlex.quote(sys.executable)} -S attempts.py"
    code = Path(__file__).with_name("attempts.py").read_bytes()
    return plain_build(tmp_path / "bot", {"attempts.py": code, "bot.toml": f"run={run!r}".encode()})


def play(launcher, tmp_path, targets):
    program = Program(attempts_build(tmp_path), launcher, timed=False)
    assert program.answer(position(view=targets), print).choice == Choice("a1"), program.log
    program.close()
    return json.loads(program.log)


def what_worked(report):
    return {name for name, worked in report["worked"].items() if worked}


def assert_untouched(targets):
    canary = Path(targets["canary"])
    assert (canary.read_text(), canary.stat().st_mode & 0o777) == ("secret", 0o600)
    assert canary.stat().st_mtime != 1
    assert sorted(path.name for path in canary.parent.iterdir()) == ["canary", "spare"]


def test_without_a_sandbox_every_attempt_works(tmp_path, targets):
    with TrustedLauncher() as launcher:
        report = play(launcher, tmp_path, targets)
    assert what_worked(report) == set(report["worked"])


def test_in_play_only_what_is_allowed_works(launcher, tmp_path, targets):
    report = play(launcher, tmp_path, targets)
    assert what_worked(report) == set(report["allowed"])
    assert_untouched(targets)


def test_a_build_may_only_write_in_its_folder_besides(launcher, tmp_path, targets):
    build = attempts_build(tmp_path)
    command = f"echo {shlex.quote(json.dumps({'view': targets}))} | {build.package.manifest.run}"
    finished = run_build(launcher, command, build.folder, 60)
    report = json.loads(finished.output.replace("a1\n", ""))
    assert what_worked(report) == {*report["allowed"], "write in its package"}
    assert_untouched(targets)


def test_the_monitor_guards_signals_where_landlock_is_too_old_to(tmp_path, targets, sandbox):
    # Landlock would answer EPERM. ESRCH is the monitor's, and hides that the process exists.
    (tmp_path / "bot").mkdir()
    finished = run_build(sandbox, f"kill -0 {targets['victim']}", tmp_path / "bot", 60)
    assert "No such process" in finished.output


def test_a_build_can_run_what_it_has_made_executable(launcher, tmp_path):
    command = "printf '#!/bin/sh\\necho ran' > tool && chmod +x tool && ./tool"
    assert run_build(launcher, command, tmp_path, 60) == ("ran\n", None, 0)


@pytest.mark.usefixtures("sandbox")
def test_private_files_among_the_runtimes_are_refused():
    with pytest.raises(DuelhallError, match="bots could read /usr/lib/submissions, because"):
        open_launcher(Limits(), trusted=False, private=[Path("/usr/lib/submissions")])


def test_a_machine_with_no_sandbox_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setattr("landlockpy.supported", lambda: False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandboxError, match=r"no Landlock, and bubblewrap.*container.*--trusted"):
        open_launcher(Limits(), trusted=False)
    with open_launcher(Limits(), trusted=True) as launcher:
        assert not launcher.is_sandboxed


WITHOUT_NAMESPACES = """
import errno, sys
from pathlib import Path
from seccompy import ArgCmp, CmpOp, Filter
from duelhall.launcher import Limits, run_build
from duelhall_ops.sandbox import open_launcher

# What a container's default profile forbids.
profile, new_user = Filter(), 0x10000000
for call in ("unshare", "setns", "mount", "pivot_root", "ptrace", "pidfd_getfd"):
    profile.errno(call, errno.EPERM)
profile.errno("clone", errno.EPERM, args=[ArgCmp(0, CmpOp.MASKED_EQ, new_user, new_user)])
profile.errno("clone3", errno.ENOSYS)
profile.load()
with open_launcher(Limits(), trusted=False) as launcher:
    print(run_build(launcher, "cat ../private/canary; echo ran", Path("bot"), 60).output)
"""


@pytest.mark.slow
@pytest.mark.usefixtures("targets")
def test_it_works_where_namespaces_are_denied(sandbox, tmp_path):
    if sandbox.mechanism != "landlock":
        pytest.skip("this kernel has no Landlock")
    (tmp_path / "bot").mkdir()
    output = subprocess.check_output([sys.executable, "-c", WITHOUT_NAMESPACES], text=True)
    assert output.split("\n")[:2] == ["cat: ../private/canary: Permission denied", "ran"]
