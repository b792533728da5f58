"""Compose reads our file, and its commands run here without containers: no engine is needed."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.support.commands import Commands
from tests.support.postgres import running_postgres
from tests.support.wire import Site, eventually, house_has_played, start_match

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


async def test_the_cluster_profile_plays_on_through_its_proxy_when_a_node_freezes(
    tmp_path, postgres
):
    lines = (ROOT / "ops/cluster.env").read_text().splitlines()
    given = dict(line.split("=") for line in lines if not line.startswith("#"))
    services = yaml.safe_load(compose_config(POSTGRES_PASSWORD="x", **given).stdout)["services"]
    with ExitStack() as taken:
        ports = {
            old: str(taken.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1])
            for old in ("server", "second", "4222", "8222", "8080")
        }

    def here(text):
        """Only the addresses change."""
        text = re.sub(r"(server|second):8765", lambda old: f"127.0.0.1:{ports[old[1]]}", text)
        text = re.sub(r"(?<=//)(nats|proxy)(?=:)|(?<=bind )", "127.0.0.1", text)
        text = re.sub(r"\b(4222|8222|8080)\b", lambda old: ports[old[0]], text)
        return text.replace("/usr/local/etc/haproxy", str(tmp_path))

    (tmp_path / "haproxy.cfg").write_text(here((ROOT / "ops/haproxy.cfg").read_text()))
    path = os.pathsep.join([str(Path(sys.executable).parent), "/usr/sbin", os.environ["PATH"]])
    with postgres.database() as db, Commands(tmp_path, program=()) as commands:
        started = {}
        for name in ("nats", "server", "second", "proxy"):
            own = {key: here(value) for key, value in services[name].get("environment", {}).items()}
            own |= {"PATH": path, "no_proxy": "*", "DUELHALL_DB": db}
            own["DUELHALL_PORT"] = ports.get(name, "")
            on_loopback = ["--addr", "127.0.0.1"] if name == "nats" else []
            command = [*map(here, services[name]["command"]), *on_loopback]
            started[name] = commands.start(*command, env=own)
            check = [
                here(word.replace("127.0.0.1:8765", f"{name}:8765"))
                for word in services[name]["healthcheck"]["test"][1:]
            ]

            async def is_healthy(check=check, own=own):
                return (await asyncio.to_thread(commands.run, *check, env=own)).returncode == 0

            await eventually(is_healthy)
        async with Site(here(given["DUELHALL_URL"])) as site:
            for name in ("one", "two"):
                await site.account(name)
            sockets, (state, _) = await start_match(*await site.pair())
            started["second"].send_signal(signal.SIGSTOP)
            try:
                closings = [asyncio.create_task(each.close_code()) for each in sockets]
                _, waiting = await asyncio.wait(closings, return_when=asyncio.FIRST_COMPLETED)
                for task in waiting:
                    task.cancel()
                await (await site.connect(sockets[0].name)).move(state)
            finally:
                started["second"].send_signal(signal.SIGCONT)
            await started["second"].says("rejoined")
