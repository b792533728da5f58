"""Nodes against a real NATS that has a password, TLS, permissions or a small max_payload."""

import json
import logging
import shlex
from urllib.parse import quote

import pytest

from benchmarks.broker import Nats
from duelhall_server.cluster.broker import Broker
from duelhall_server.core.settings import read_settings
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.rpc.peers import procedure
from tests.support.certificates import Authority
from tests.support.docs import code_block
from tests.support.nodes import Nodes
from tests.support.wire import play_match

pytestmark = pytest.mark.slow


@pytest.fixture
def nats_with(tmp_path):
    def configured(**config):
        (tmp_path / "nats.conf").write_text(json.dumps(config, indent=1, ensure_ascii=False))
        return Nats("--config", str(tmp_path / "nats.conf"))

    return configured


@pytest.fixture
def short_connect_timeout(monkeypatch):
    monkeypatch.setattr("duelhall_server.cluster.broker.CONNECT_TIMEOUT_S", 1)


async def join(*arguments, **more):
    broker = Broker(*arguments, **more)
    try:
        await broker.connect(5)
        await broker.subscribe(1, print)
        return broker.is_connected
    finally:
        await broker.close()


@pytest.mark.parametrize("password", ["p/w#1", "a@b:c?d", "x, y", "100%", "[é]\\"])
async def test_a_password_works_as_it_is_escaped_or_in_its_own_setting(nats_with, password):
    with nats_with(authorization={"user": "hall", "password": password}) as nats:
        host = f"127.0.0.1:{nats.port}"
        assert await join(f"nats://hall:{password}@{host}")
        assert await join(f"nats://hall:{quote(password, safe='')}@{host}")
        assert await join(f"nats://hall:{password}@{host}, nats://hall:{password}@{host}")
        assert await join(f"nats://hall@{host}", password)


async def test_a_token_works(nats_with):
    with nats_with(authorization={"token": "t/k#1"}) as nats:
        assert await join(f"nats://t/k#1@127.0.0.1:{nats.port}")
        assert await join(nats.url, "t/k#1")


async def test_a_wrong_password_is_named_and_not_shown(nats_with, short_connect_timeout, caplog):
    caplog.set_level(logging.DEBUG)
    with (
        nats_with(authorization={"user": "hall", "password": "right"}) as nats,
        pytest.raises(CannotOpenError, match="Authorization Violation") as refusal,
    ):
        await join(f"nats://hall:head/mid#@tail@127.0.0.1:{nats.port}")
    assert not any(part in f"{refusal.value}{caplog.text}" for part in ("head", "mid", "tail"))


async def test_the_documented_set_up_needs_both_its_certificate_and_its_password(
    tmp_path, monkeypatch, short_connect_timeout
):
    monkeypatch.chdir(tmp_path)
    authority = Authority(tmp_path)
    authority.issue("127.0.0.1", name="nats")
    (tmp_path / "nats.conf").write_text(code_block("authorization"))
    with Nats("--config", "nats.conf") as nats:
        exports = code_block("DUELHALL_NATS=").replace("nats:4222", nats.url[7:])
        for word in shlex.split(exports.replace("nats.pem", "authority.pem"), comments=True):
            if word.startswith("DUELHALL_"):
                monkeypatch.setenv(*word.split("=", 1))
        given = read_settings()
        assert await join(given.nats, given.nats_password, given.ca_file)
        with pytest.raises(CannotOpenError, match="certificate verify failed"):
            await join(given.nats, given.nats_password)
        with pytest.raises(CannotOpenError, match="Authorization Violation"):
            await join(given.nats, None, given.ca_file)


@pytest.mark.parametrize("denied", ["publish", "subscribe"])
async def test_a_user_without_the_subjects_is_refused_by_cause(nats_with, denied):
    user = {"user": "hall", "password": "right", "permissions": {denied: "other.>"}}
    with (
        nats_with(authorization={"users": [user]}) as nats,
        pytest.raises(CannotOpenError, match=r"permissions violation.*duelhall\.\*"),
    ):
        await join(f"nats://hall:right@127.0.0.1:{nats.port}")


@pytest.mark.parametrize("max_payload", [1024, 64 * 1024])
async def test_large_messages_cross_a_nats_with_a_small_max_payload(nats_with, db_url, max_payload):
    with nats_with(max_payload=max_payload) as nats:
        async with Nodes(db_url, nats.url) as server:
            await play_match(*await server.pair(), "tic-tac-toe")

            @procedure("test.size_of")
            async def size_of(data: bytes) -> int:
                return len(data)

            here, there = (node.application.peers for node in server.nodes)
            for peers in (here, there):
                peers.register(size_of)
            assert await here.call(there.node_id, size_of, bytes(200_000)) == 200_000


async def test_a_max_payload_that_is_too_small_is_refused_by_cause(nats_with):
    with nats_with(max_payload=512) as nats, pytest.raises(CannotOpenError, match="max_payload"):
        await join(nats.url)
