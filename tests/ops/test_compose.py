"""Compose reads our file, and its commands run here without containers: no engine is needed."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from tests.support.commands import Commands
from tests.support.postgres import running_postgres
from tests.support.wire import Site, eventually, house_has_played

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PASSWORD = "p@ss/word:#1"


def compose_config(**env):
    with tempfile.NamedTemporaryFile() as empty:  # In place of your own .env.
        command = ["docker-compose", "--env-file", empty.name, "config"]
        env = {"PATH": os.environ["PATH"], **env}
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def test_there_is_no_password_of_ours_and_no_root():
    refused = compose_config()
    assert refused.returncode != 0 and "POSTGRES_PASSWORD" in refused.stderr
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("FROM ")[2]
    assert int(re.search(r"^USER (\d+)$", last_stage, re.MULTILINE)[1]) > 0


async def test_its_very_commands_bring_up_the_server_and_the_house(tmp_path):
    services = yaml.safe_load(compose_config(POSTGRES_PASSWORD=PASSWORD).stdout)["services"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = services["db"]["environment"]["POSTGRES_PASSWORD"]
    with running_postgres(password) as postgres, Commands(tmp_path, program=()) as commands:
        postgres.execute(f"CREATE DATABASE {services['db']['environment']['POSTGRES_DB']}")

        def here(text):
            """Only the addresses change."""
            text = text.replace("@db/", "@127.0.0.1:5432/").replace("//server:", "//127.0.0.1:")
            return re.sub(
                "5432|8765", lambda old: str(port if old[0] == "8765" else postgres.port), text
            )

        def environment(name):
            path = os.pathsep.join([str(Path(sys.executable).parent), str(postgres.programs)])
            own = {key: here(value) for key, value in services[name]["environment"].items()}
            return {"PATH": path, "DUELHALL_PORT": str(port), "no_proxy": "*", **own}

        async def is_healthy(name):
            check = map(here, services[name]["healthcheck"]["test"][1:])
            return (
                await asyncio.to_thread(commands.run, *check, env=environment(name))
            ).returncode == 0

        assert await is_healthy("db")
        started = []
        for name in ("server", "house"):
            assert not await is_healthy(name)
            started.append(
                commands.start(*map(here, services[name]["command"]), env=environment(name))
            )
            await eventually(lambda name=name: is_healthy(name))
        async with Site(f"http://127.0.0.1:{port}") as site:
            assert await house_has_played(site)
        for process in started[::-1]:
            process.terminate()
            assert await process.ends() == 0 and PASSWORD not in process.output
        wrong = environment("server") | {"PGPASSWORD": "wrong"}
        assert "authentication failed" in await commands.fails("duelhall", "serve", env=wrong)
