"""A server with `--tls-cert`, and each of our clients against it."""

import asyncio
import shutil
import signal
import ssl
import subprocess
from datetime import UTC, datetime

import httpx
import pytest

from duelhall import Client, Disconnected, DuelhallError
from duelhall.http import HttpClient
from duelhall_server.app.tls import Certificate
from duelhall_terminal.app import Duelhall
from duelhall_terminal.sign_in import guest_token
from tests.support.certificates import Authority, SecureSite
from tests.support.docs import code_block
from tests.support.house import prepare_small_house
from tests.support.wire import eventually, play_match


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
async def secure(start_server, authority):
    chain, key = authority.issue("127.0.0.1", "hall.example", "*.halls.example")
    return await start_server(tls_cert=chain, tls_key=key)


async def test_it_plays_and_closes_sockets_with_their_code(secure, authority):
    async with SecureSite(secure.url, authority.client_context()) as site:
        one, two = await site.pair()
        await play_match(one, two, "tic-tac-toe")
        await site.http("POST", "/logout", by="one")
        assert await one.close_code() == 1008
        too_long = await site.http("GET", "/games", headers={"Padding": "x" * 40_000})
        assert too_long.status_code == 431


async def test_it_answers_to_the_names_in_its_certificate(secure, authority):
    async with SecureSite(secure.url, authority.client_context()) as site:
        for host, status in [("hall.example", 200), ("a.halls.example", 200), ("a.example", 403)]:
            assert (await site.http("GET", "/games", headers={"Host": host})).status_code == status


async def test_an_idle_client_does_not_hold_up_a_stop(secure, authority, caplog):
    with httpx.Client(verify=authority.client_context(), trust_env=False) as idle:
        await asyncio.to_thread(idle.get, f"{secure.url}/livez")
        await secure.stop()
    assert "timeout graceful shutdown exceeded" not in caplog.text


async def over_http(url):
    http = HttpClient(url)
    try:
        await http.request("GET", "/games")
    finally:
        await http.close()


async def over_a_socket(url):
    async with Client(url):
        pass


@pytest.mark.parametrize("connect", [over_http, over_a_socket])
async def test_the_sdk_trusts_a_private_authority_when_told_to(
    secure, authority, monkeypatch, connect
):
    with pytest.raises(Disconnected, match="set DUELHALL_CA_FILE"):
        await connect(secure.url)
    monkeypatch.setenv("DUELHALL_CA_FILE", str(authority.file))
    await connect(secure.url)
    with pytest.raises(Disconnected, match="use the name that the server's certificate is for"):
        await connect(secure.url.replace("127.0.0.1", "localhost"))
    with pytest.raises(Disconnected, match="use https://"):
        await connect(secure.url.replace("https", "http"))
    monkeypatch.setenv("DUELHALL_CA_FILE", str(authority.file.with_name("missing.pem")))
    with pytest.raises(DuelhallError, match="DUELHALL_CA_FILE: cannot read"):
        await connect(secure.url)


@pytest.mark.parametrize("connect", [over_http, over_a_socket])
async def test_the_sdk_says_when_a_port_has_no_tls(server, connect):
    with pytest.raises(Disconnected, match="try http://"):
        await connect(server.url.replace("http", "https"))


async def test_a_renewed_certificate_is_taken_up_and_half_a_renewal_is_not(
    secure, authority, tmp_path
):
    async def is_signed_by(signer):
        port = int(secure.url.rpartition(":")[2])
        try:
            _, writer = await asyncio.open_connection(
                "127.0.0.1", port, ssl=signer.client_context()
            )
        except ssl.SSLCertVerificationError:
            return False
        writer.transport.abort()
        return True

    (tmp_path / "next").mkdir()
    successor = Authority(tmp_path / "next")
    chain, key = successor.issue("127.0.0.1")
    shutil.copy(chain, tmp_path)
    assert await is_signed_by(authority)
    shutil.copy(key, tmp_path)
    assert await is_signed_by(successor) and not await is_signed_by(authority)


def test_what_is_wrong_with_the_files_is_named(authority, tmp_path):
    chain, key = authority.issue("hall.example")
    _, other_key = authority.issue("hall.example", name="other")
    old = authority.issue("hall.example", name="old", not_after=datetime(2020, 1, 2, tzinfo=UTC))
    locked = tmp_path / "locked.key"
    lock = ["openssl", "pkey", "-in", key, "-out", locked, "-aes256", "-passout", "pass:secret"]
    subprocess.run(lock, check=True)
    for cause, files in {
        "cannot read .*missing.pem": (tmp_path / "missing.pem", key),
        "hall.key holds no certificate": (key, chain),
        "hall.pem holds no private key.*--tls-key": (chain, None),
        "other.key does not work with": (chain, other_key),
        "expired on 2020-01-02": old,
        "has a passphrase": (chain, locked),
        "has no subjectAltName": (authority.file, key),
    }.items():
        with pytest.raises(DuelhallError, match=cause):
            Certificate(*files)
    (both := tmp_path / "both.pem").write_text(key.read_text() + chain.read_text())
    assert Certificate(both, None).hosts == ["hall.example"]


@pytest.mark.slow
async def test_the_documented_certificate_serves_the_house_and_every_client(
    commands, tmp_path, monkeypatch
):
    make = code_block("openssl req", "operators").replace("192.0.2.7", "127.0.0.1")
    await asyncio.to_thread(subprocess.run, make, shell=True, cwd=tmp_path, check=True)
    prepare_small_house(tmp_path)
    up = commands.start("up", "--port", 0, "--tls-cert", "hall.pem", "--tls-key", "hall.key")
    url = await up.wait_for_output(r"https://127\S+")
    monkeypatch.setenv("DUELHALL_URL", url)
    assert "set DUELHALL_CA_FILE" in await commands.fails("standings", "checkers")
    monkeypatch.setenv("DUELHALL_CA_FILE", str(tmp_path / "hall.pem"))
    for line in ("login ada --register", "bot create robot", "standings checkers"):
        done = await asyncio.to_thread(commands.run, *line.split(), stdin="long enough\n")
        assert done.returncode == 0 and "others on the network" not in done.stderr, done
    bot = commands.start("bot", "run", "random", "--ladder", "tic-tac-toe")
    await bot.wait_for_output("(beat|lost to|drew with) house-")

    app = Duelhall(url, await asyncio.to_thread(guest_token, url, tmp_path / "guests.json"))
    async with app.run_test():

        async def offers_a_house_bot():
            lists = app.screen.query("OptionList")
            return any("house-" in str(each.prompt) for own in lists for each in own.options)

        await eventually(offers_a_house_bot)
    bot.kill()
    up.send_signal(signal.SIGINT)
    assert await up.wait_for_exit() == 0 and "Traceback" not in up.output


@pytest.mark.slow
async def test_workers_serve_tls(commands, authority, postgres, migrated_template, nats):
    chain, key = authority.issue("127.0.0.1")
    with postgres.database(migrated_template) as db:
        flags = ("--port", 0, "--db", db, "--nats", nats.url, "--workers", 2)
        serve = commands.start("serve", *flags, "--tls-cert", chain, "--tls-key", key)
        async with SecureSite(
            await serve.wait_for_output(r"https://\S+"), authority.client_context()
        ) as site:
            await play_match(*await site.pair(), "tic-tac-toe")
        serve.terminate()
        assert await serve.wait_for_exit() == 0 and "Traceback" not in serve.output
