"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil
import psycopg

_USER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # It refuses to be root.


class Postgres:
    """Controls one PostgreSQL server, whose data lies in a temporary folder."""

    def __init__(self, folder, port, password):
        self.port = port
        self._folder = folder
        self.programs = _programs()
        self._password = password
        self._numbers = count()

    def run(self, program, *arguments, **more):
        command = [self.programs / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=_USER, cwd=self._folder, stdout=subprocess.DEVNULL, **more)

    def start(self):
        # The tests kill our server and never the machine, so fsync would only slow them.
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self.run("pg_ctl", "start", "--wait", "--log", "log", "-o", options, check=True)

    def stop(self):
        self.run("pg_ctl", "stop", "--mode=immediate")

    def limit_files(self, size):
        """Stop the server from writing past that byte of any file, until it is restarted."""
        pid = Path(self._folder, "data/postmaster.pid").read_text().split()[0]
        main = psutil.Process(int(pid))
        for process in (main, *main.children()):
            subprocess.run(["prlimit", f"--pid={process.pid}", f"--fsize={size}"], user=_USER)

    def url(self, database):
        return f"postgresql://duelhall@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), password=self._password, autocommit=True) as db:
            db.execute(statement)

    @contextmanager
    def database(self, template="template1", options=""):
        """Yield the URL of a new database, empty by default, and drop it afterwards."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _programs():
    """Return the folder of PostgreSQL's programs."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    assert found, "install PostgreSQL, or put its initdb on the PATH"
    return Path(found).resolve().parent


@contextmanager
def running_postgres(password=None):
    """Yield a new, running server, and remove it afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            postgres = Postgres(folder, free.getsockname()[1], password)
        Path(folder, "password").write_text(password or "")
        checks = ["--auth=scram-sha-256", "--pwfile=password"] if password else ["--auth=trust"]
        settings = ["--username=duelhall", "--encoding=UTF8", "--no-sync"]
        postgres.run("initdb", *settings, *checks, check=True)
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop()
