"""Runs the services of docker-compose.yml as plain processes, since the tests have no engine.

Compose itself reads the files. Only addresses and paths are changed in what it makes of them.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import yaml

from tests.support.commands import Commands, free_ports
from tests.support.docs import ROOT
from tests.support.wire import TIMEOUT_S

GATEWAY = "127.0.0.2"
"""Stands for the address that containers see when the machine itself connects to them."""

_PATH = os.pathsep.join([str(Path(sys.executable).parent), "/usr/sbin", os.environ["PATH"]])


def copy_checkout(folder):
    """Copy the files that Compose needs, away from the developer's own .env."""
    (folder / "ops").mkdir(exist_ok=True)
    for file in [ROOT / "docker-compose.yml", *ROOT.glob("ops/*.env"), *ROOT.glob("ops/*.cfg")]:
        shutil.copy(file, folder / file.relative_to(ROOT))


def configure(folder, *lines):
    """Run shell lines from the docs, except those that need a container engine."""
    script = [line for each in lines for line in each.splitlines() if "docker " not in line]
    subprocess.run("\n".join(script), shell=True, cwd=folder, check=True)


def read_config(folder, **shell):
    command, env = ["docker-compose", "config"], {"PATH": _PATH, **shell}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def read_services(folder, **shell):
    read = read_config(folder, **shell)
    assert read.returncode == 0, read.stderr
    return yaml.safe_load(read.stdout.replace("$$", "$"))["services"]


class Stack:
    """The Compose services as processes. `db` replaces the database that the file names."""

    def __init__(self, folder, postgres, db=None):
        self._folder, self._postgres, self._db = folder, postgres, db
        self.services = read_services(folder)
        self.commands = Commands(folder, program=())
        self.processes = {}
        names = ("server", "second", "4222", "8222", "8080", "8443")
        self.ports = dict(zip(names, free_ports(len(names)), strict=True))
        (folder / "run").mkdir(exist_ok=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.commands.__exit__()

    def localize(self, text, service="server"):
        """Replace the containers' addresses and paths in a text by this machine's."""
        text = text.replace("127.0.0.1:8765", f"{service}:8765")
        text = re.sub(r"(server|second):8765", lambda old: f"127.0.0.1:{self.ports[old[1]]}", text)
        text = re.sub(r"\b(nats|proxy)(?=:\d)|(?<=bind )(?=:)", "127.0.0.1", text)
        text = re.sub(r"\b(4222|8222|8080|8443)\b", lambda old: str(self.ports[old[0]]), text)
        text = re.sub(
            "/usr/local/etc/haproxy|/run/tls|/run/duelhall|/tmp(?=/nats)",
            f"{self._folder}/run",
            text,
        )
        for old, new in {
            "'port: ": "'host: 127.0.0.1\\nport: ",
            "@db/": f"@127.0.0.1:{self._postgres.port}/",
            "--host db": "--host 127.0.0.1",
            "172.16.87.128/25": "127.0.0.1",
            "172.16.87.0/24": f"127.0.0.1,{GATEWAY}",
        }.items():
            text = text.replace(old, new)
        # Only root can become another user.
        return re.sub(r"(user|group) haproxy\n", "\n", text) if os.geteuid() else text

    def environment(self, name):
        given = self.services[name].get("environment", {})
        own = {
            key: self.localize(value) if "PASSWORD" not in key else value
            for key, value in given.items()
        }
        own |= {"PATH": f"{_PATH}{os.pathsep}{self._postgres.programs}", "no_proxy": "*"}
        own["DUELHALL_PORT"] = str(self.ports.get(name, ""))
        return own | ({"DUELHALL_DB": self._db} if self._db else {})

    def is_healthy(self, name, **env):
        kind, *words = self.services[name]["healthcheck"]["test"]
        command = ["sh", "-c", *words] if kind == "CMD-SHELL" else words
        command = [self.localize(word, name) for word in command]
        return self.commands.run(*command, env=self.environment(name) | env).returncode == 0

    def up(self, *names):
        """Start these services together, and wait until all are healthy."""
        for name in names:
            self._mount(name)
            command = map(self.localize, self.services[name]["command"])
            self.processes[name] = self.commands.start(*command, env=self.environment(name))
        deadline = time.monotonic() + TIMEOUT_S
        for name in (name for name in names if "healthcheck" in self.services[name]):
            # A health check starts a process, so it is not run before it can pass.
            while not (self._is_listening(name) and self.is_healthy(name)):
                assert self.processes[name].poll() is None, self.processes[name].output
                assert time.monotonic() < deadline
                time.sleep(0.1)

    def _is_listening(self, name):
        port = self.ports[{"nats": "8222", "proxy": "8080", "tls": "8443"}.get(name, name)]
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def _mount(self, name):
        for volume in self.services[name].get("volumes", []):
            is_short = isinstance(volume, str)
            source, target = (
                volume.split(":")[:2] if is_short else (volume["source"], volume["target"])
            )
            if source.startswith("/"):
                text = Path(source).read_text()
                Path(self.localize(target)).write_text(
                    self.localize(text) if ".cfg" in source else text
                )
