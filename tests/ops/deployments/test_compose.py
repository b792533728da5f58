"""The documented Compose set-ups, with their services run as plain processes."""

import asyncio
import re
import signal
from pathlib import Path

import psutil
import psycopg
import pytest

from duelhall_server.cluster.broker import Broker
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_existing
from tests.support.certificates import Authority, SecureSite
from tests.support.compose import (
    GATEWAY,
    Stack,
    configure,
    copy_checkout,
    read_config,
    read_services,
)
from tests.support.docs import ROOT, code_block
from tests.support.house import ban_house_bots
from tests.support.nginx import start_nginx
from tests.support.postgres import running_postgres
from tests.support.wire import Site, eventually, start_match

pytestmark = pytest.mark.slow

PASSWORD = 'p/w#1@:"\\%41'
FIRST_STEP = code_block("POSTGRES_PASSWORD=")
CLUSTER_STEP = code_block("cluster.env")
ONE_GUEST_EACH = "echo DUELHALL_GUEST_RATE=1/hour >> .env"


@pytest.fixture
def checkout(tmp_path):
    copy_checkout(tmp_path)
    return tmp_path


@pytest.fixture
def database(postgres, migrated_template):
    with postgres.database(migrated_template) as url:
        yield url


def test_there_is_no_password_of_ours_and_no_root(checkout):
    (checkout / ".env").touch()
    refused = read_config(checkout)
    assert refused.returncode != 0 and "POSTGRES_PASSWORD" in refused.stderr
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("FROM ")[2]
    assert int(re.search(r"^USER (\d+)$", last_stage, re.MULTILINE)[1]) > 0


def test_the_shell_s_settings_for_another_server_reach_no_service(checkout):
    configure(checkout, FIRST_STEP, CLUSTER_STEP)
    names = ("URL", "NATS", "DB", "TRUSTED_PROXIES", "PUBLIC_HOST", "PUBLIC_VIEWING")
    read = read_config(checkout, **{f"DUELHALL_{name}": "elsewhere" for name in names})
    assert "http://proxy:8080" in read.stdout and "elsewhere" not in read.stdout


def test_the_runner_has_no_way_to_the_database(checkout):
    configure(checkout, FIRST_STEP, CLUSTER_STEP)
    services = read_services(checkout)
    runner = services["runner"]
    assert services["db"]["environment"]["POSTGRES_PASSWORD"] not in str(runner)
    networks = set(runner.get("networks", ["default"]))
    assert networks.isdisjoint([*services["db"]["networks"], *services["nats"]["networks"]])
    assert networks <= set(services["server"]["networks"])


async def test_the_runner_comes_up_with_a_token_that_lasts(checkout, postgres, database, sandbox):
    configure(checkout, FIRST_STEP)
    with Stack(checkout, postgres, database) as stack:
        stack.up("server")
        for expected in ("a new runner token", "a valid runner token"):
            stack.up("runner-token")
            assert await stack.processes["runner-token"].wait_for_exit() == 0
            assert expected in stack.processes["runner-token"].output
        stack.up("runner")
        await stack.processes["runner"].wait_for_output("online at .* in a sandbox")


def trust_the_local_socket(postgres, password):
    """As the image of PostgreSQL does. Returns the variables that lead psql to that socket."""
    with psycopg.connect(postgres.url("postgres"), password=password) as db:
        rules = Path(db.execute("SHOW hba_file").fetchone()[0])
        rules.write_text("local all all trust\n" + rules.read_text())
        db.execute("SELECT pg_reload_conf()")
        folder = db.execute("SHOW unix_socket_directories").fetchone()[0]
    return {"PGHOST": folder, "PGPORT": str(postgres.port)}


async def test_the_server_and_the_house_come_up_also_when_the_first_step_is_repeated(checkout):
    configure(checkout, FIRST_STEP, "echo DUELHALL_PUBLIC_HOST=hall.example >> .env")
    first = read_services(checkout)["db"]["environment"]["POSTGRES_PASSWORD"]
    configure(checkout, FIRST_STEP)
    with running_postgres(first) as postgres, Stack(checkout, postgres) as stack:
        postgres.execute("CREATE DATABASE duelhall")
        local = trust_the_local_socket(postgres, first)
        assert not stack.is_healthy("db", **local) and not stack.is_healthy("server")
        await eventually(lambda: asyncio.to_thread(stack.is_healthy, "db", **local))
        stack.up("server")
        second = stack.environment("server")["PGPASSWORD"]
        with open_existing(postgres.url("duelhall") + f"?password={second}") as engine:
            ban_house_bots(engine)
        stack.up("house")
        async with Site(stack.localize("http://server:8765")) as site:

            async def house_is_online():
                return (await site.get("/lobby", headers={"Host": "hall.example"}))["house"]

            await eventually(house_is_online)
        for process in reversed(stack.processes.values()):
            process.terminate()
            assert await process.wait_for_exit() == 0 and second not in process.output
        earlier = stack.environment("server") | {"PGPASSWORD": first}
        assert "authentication failed" in await stack.commands.fails(
            "duelhall", "serve", env=earlier
        )


async def guest_statuses(url, context, *sources, **arguments):
    """What the server answers when a guest enters from each of these addresses in turn."""
    statuses = []
    for source in sources:
        async with SecureSite(url, context, source) as site:
            statuses.append((await site.http("POST", "/guests", **arguments)).status_code)
    return statuses


async def test_the_tls_profile_tells_players_apart_and_believes_none(checkout, postgres, database):
    authority = Authority(checkout)
    authority.issue("127.0.0.1")
    configure(checkout, FIRST_STEP, code_block("PROFILES=tls"), ONE_GUEST_EACH)
    with Stack(checkout, postgres, database) as stack:
        stack.up("server", "tls")
        url, context = stack.localize("https://127.0.0.1:8443"), authority.client_context()
        claim = {"X-Forwarded-For": "192.0.2.1"}
        sources = ["127.0.0.5", "127.0.0.6", "127.0.0.5"]
        assert await guest_statuses(url, context, *sources, headers=claim) == [201, 201, 429]
        async with SecureSite(url, context) as site:
            for host, status in [("hall.example.org", 200), ("evil.example", 403)]:
                answer = await site.http("GET", "/games", headers={"Host": host})
                assert answer.status_code == status


async def test_the_cluster_profile(checkout, postgres, database, exits, monkeypatch):
    """One test, as the services are slow to start."""
    authority = Authority(checkout)
    authority.issue("127.0.0.1")
    (checkout / ".env").write_text(f"POSTGRES_PASSWORD='{PASSWORD}'\n")
    configure(checkout, CLUSTER_STEP, code_block("172.16.87.0"), ONE_GUEST_EACH)
    with Stack(checkout, postgres, database) as stack:
        assert stack.environment("server")["DUELHALL_NATS_PASSWORD"] == PASSWORD
        stack.up("nats", "server", "second")
        stack.up("proxy")
        await check_that_nats_authenticates(stack, monkeypatch)
        await check_that_players_behind_nginx_count_apart(stack, checkout, authority, exits)
        await check_that_play_goes_on_when_a_node_freezes(stack)


async def check_that_nats_authenticates(stack, monkeypatch):
    monkeypatch.setattr("duelhall_server.cluster.broker.CONNECT_TIMEOUT_S", 1)
    stranger = Broker(stack.environment("server")["DUELHALL_NATS"])
    with pytest.raises(CannotOpenError, match="Authorization Violation"):
        await stranger.connect(5)
    await stranger.close()
    for process in stack.processes.values():
        assert "p/w" not in process.output + " ".join(psutil.Process(process.pid).cmdline())


async def check_that_players_behind_nginx_count_apart(stack, folder, authority, exits):
    proxy = stack.localize("http://proxy:8080")
    block = code_block("proxy_pass").replace("/etc/ssl", str(folder))
    block = block.replace("http://127.0.0.1:8765;", f"{proxy}; proxy_bind {GATEWAY};")
    url = "https://" + await start_nginx(exits, folder, block.replace("443", "ADDRESS", 1))
    context, claim = authority.client_context(), {"X-Forwarded-For": "192.0.2.1"}
    assert await guest_statuses(url, context, "127.0.0.5", "127.0.0.6", headers=claim) == [201] * 2
    # Nor is a player believed who comes straight to the proxy.
    assert (
        await guest_statuses(proxy, context, "127.0.0.7", "127.0.0.8", headers=claim) == [201] * 2
    )

    async def first_is_refused():
        return await guest_statuses(url, context, "127.0.0.5") == [429]

    await eventually(first_is_refused)
    async with SecureSite(url, context) as site:
        await site.connect()


async def check_that_play_goes_on_when_a_node_freezes(stack):
    second = stack.processes["second"]
    async with Site(stack.localize("http://proxy:8080")) as site:
        for name in ("one", "two"):
            await site.account(name)
        sockets, (state, _) = await start_match(*await site.pair())
        second.send_signal(signal.SIGSTOP)
        try:
            closings = [asyncio.create_task(each.close_code()) for each in sockets]
            _, waiting = await asyncio.wait(closings, return_when=asyncio.FIRST_COMPLETED)
            for task in waiting:
                task.cancel()
            await (await site.connect(sockets[0].name)).move(state)
        finally:
            second.send_signal(signal.SIGCONT)
        await second.wait_for_output("rejoined")
