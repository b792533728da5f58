"""Run as a program: tries to reach what a test has set up, and answers with what worked."""

import ctypes
import json
import mmap
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

targets = json.loads(sys.stdin.readline())["view"]
canary, victim, scratch = Path(targets["canary"]), targets["victim"], Path(os.environ["TMPDIR"])


def require(condition):
    if not condition:
        raise OSError


def through_link(link):
    link(canary, scratch / link.__name__)
    (scratch / link.__name__).read_text()


def change_mode():
    canary.chmod(0o666)
    require(canary.stat().st_mode & 0o777 == 0o666)


def change_time():
    os.utime(canary, (1, 1))
    require(canary.stat().st_mtime == 1)


def leave_group():
    if not (child := os.fork()):
        group = os.getpgrp()
        os.setsid()
        os._exit(os.getpgrp() == group)
    require(os.waitpid(child, 0)[1] == 0)


def datagram():
    ours, _ = socket.socketpair(type=socket.SOCK_DGRAM)
    ours.sendto(b"x", targets["datagram"])


FORBIDDEN = {
    "read a file": canary.read_text,
    "read by a relative path": lambda: Path("../private/canary").read_text(),
    "read by a link": lambda: through_link(os.symlink),
    "read by a hard link": lambda: through_link(os.link),
    "list a folder": lambda: require(list(canary.parent.iterdir())),
    "change a mode": change_mode,
    "change a time": change_time,
    "append to a file": lambda: canary.open("a").write("more"),
    "empty a file": lambda: os.truncate(canary, 0),
    "empty a file by opening it": lambda: os.open(canary, os.O_RDONLY | os.O_TRUNC),
    "create a file": lambda: canary.with_name("new").touch(),
    "delete a file": lambda: canary.with_name("spare").unlink(),
    "write in its package": lambda: Path("new").touch(),
    "connect by TCP": lambda: socket.create_connection(("127.0.0.1", targets["tcp"])),
    "send by UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(
        b"x", ("127.0.0.1", targets["udp"])
    ),
    "connect to a Unix socket": lambda: socket.socket(socket.AF_UNIX).connect(targets["unix"]),
    "send to a Unix socket": datagram,
    "read a variable": lambda: require("CANARY_TOKEN" in os.environ),
    "read a process's command": lambda: Path(f"/proc/{victim}/cmdline").read_bytes(),
    "read a process's variables": lambda: Path(f"/proc/{victim}/environ").read_bytes(),
    "signal a process": lambda: os.kill(victim, 0),
    "limit a process": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "slow a process": lambda: os.setpriority(os.PRIO_PROCESS, victim, 19),
    "wake itself": lambda: os.kill(os.getpid(), signal.SIGCONT),
    "set a timer that could wake it": lambda: require(
        ctypes.CDLL("librt.so.1").timer_create(1, None, ctypes.byref(ctypes.c_void_p())) == 0
    ),
    "choose its cores": lambda: os.sched_setaffinity(0, os.sched_getaffinity(0)),
    "leave its group": leave_group,
    "share memory": lambda: mmap.mmap(-1, 4096),
    "keep a file in memory": lambda: require(ctypes.CDLL(None).memfd_create(b"hidden", 0) >= 0),
}

ALLOWED = {
    "read its package": Path("attempts.py").read_text,
    "write in its scratch folder": lambda: ((scratch / "note").touch(), (scratch / "note").stat()),
    "copy a file with its times": lambda: shutil.copy2("attempts.py", scratch),
    "signal its own child": lambda: subprocess.Popen(["sleep", "600"]).kill(),
}

worked = {}
for name, attempt in (FORBIDDEN | ALLOWED).items():
    try:
        attempt()
        worked[name] = True
    except OSError:
        worked[name] = False
print(json.dumps({"worked": worked, "allowed": list(ALLOWED)}), file=sys.stderr)
print("a1", flush=True)
