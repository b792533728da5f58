"""Who may read /metrics, and what /healthz says of the database."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest
from sqlalchemy import event

from tests.support.wire import eventually

TOKEN = "a token for Prometheus"


async def status_of(server, path, **arguments):
    return (await server.http("GET", f"/../..{path}", **arguments)).status_code


@pytest.mark.parametrize("proxies", ["", "127.0.0.1"])
async def test_a_proxy_on_loopback_makes_nobody_local(start_server, proxies):
    server = await start_server(trusted_proxies=proxies)
    assert await status_of(server, "/metrics") == 200
    for headers in [
        {"X-Forwarded-For": "192.0.2.1"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=192.0.2.1"},
        {"X-Real-IP": "192.0.2.1"},
        {"Via": "1.1 proxy"},
        {"Host": "192.0.2.80"},
    ]:
        for path in ("/metrics", "/%6detrics"):
            assert await status_of(server, path, headers=headers) == 401, headers
    reader, writer = await asyncio.open_connection("127.0.0.1", server.url.rpartition(":")[2])
    writer.write(b"GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
    assert b" 401 " in await reader.readline()
    writer.close()


@pytest.mark.parametrize("settings", [{"metrics_token": TOKEN}, {"public_host": "hall.example"}])
async def test_where_loopback_proves_nothing_metrics_need_a_token(start_server, settings):
    server = await start_server(**settings)
    await server.account("one")
    server.tokens |= {"prometheus": TOKEN, "guesser": TOKEN[:-1]}
    await server.admin("PUT", "/registration", {"registration": "closed"})
    callers = (None, "guesser", "one", "boss", "prometheus")
    statuses = [await status_of(server, "/metrics", by=caller) for caller in callers]
    assert statuses == [401, 401, 403, 200, 200 if "metrics_token" in settings else 401]


@contextmanager
def refusing_writes(server):
    """Reads still work: SQLite is locked by another process, and PostgreSQL is read-only."""
    url = server.engine.url
    if server.db.startswith("sqlite"):
        with closing(sqlite3.connect(url.database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
        return
    others = "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    with psycopg.connect(server.db, autocommit=True) as db:

        def set_read_only(value):
            db.execute(f"ALTER DATABASE {url.database} SET default_transaction_read_only = {value}")
            db.execute(f"SELECT pg_terminate_backend(pid) FROM {others}")

        set_read_only("on")
        yield
        set_read_only("off")


async def test_health_follows_the_database_though_nobody_writes(server):
    async def health_is(status):
        return await status_of(server, "/healthz") == status

    await eventually(lambda: health_is(200))
    with refusing_writes(server):
        await eventually(lambda: health_is(503))
        assert await status_of(server, "/livez") == 200
    await eventually(lambda: health_is(200))


async def test_many_health_checks_share_one_write(server, monkeypatch):
    monkeypatch.setattr("duelhall_server.db.database._PROBE_INTERVAL_S", 3600)
    inserts = []

    @event.listens_for(server.engine, "before_cursor_execute")
    def note(_db, _cursor, statement, *_):
        if statement.startswith("INSERT"):
            inserts.append(statement)

    await asyncio.gather(*(status_of(server, "/healthz") for _ in range(20)))
    assert len(inserts) == 1
