"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


class Postgres:
    def __init__(self, port, password):
        self.port = port
        self.programs = _programs()
        self._password = password
        self._numbers = count()

    def url(self, database):
        return f"postgresql://duelhall@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), password=self._password, autocommit=True) as db:
            db.execute(statement)

    @contextmanager
    def database(self):
        """The URL of a new, empty one."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    assert found, "install PostgreSQL, or put its initdb on the PATH"
    return Path(found).resolve().parent


@contextmanager
def running_postgres(password=None):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [_programs() / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        Path(folder, "password").write_text(password or "")
        checks = ["--auth=scram-sha-256", "--pwfile=password"] if password else ["--auth=trust"]
        run("initdb", "--username=duelhall", "--encoding=UTF8", "--no-sync", *checks)
        # The tests kill our server and never the machine, so fsync would only slow them.
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield Postgres(port, password)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
