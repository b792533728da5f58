"""Signing in, and the tokens that are kept. The tutorial's test runs the commands."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from duelhall import DuelhallError, accounts, saved_tokens
from duelhall.http import is_unencrypted_remote
from duelhall.saved_tokens import bot_token, edit_tokens, load_tokens

URL = "http://localhost"  # Only a key in the file.


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/duelhall/tokens.json"


def sign_in(server, name="author", password="long enough", register=False):
    return asyncio.to_thread(accounts.sign_in, server.url, name, password, register=register)


async def create(server, name):
    return (await asyncio.to_thread(accounts.create_bot, server.url, name))[1]


def sign_out(server, bots=False):
    return asyncio.to_thread(accounts.sign_out, server.url, bots=bots)


async def is_accepted(server, token):
    return (
        await server.http("GET", "/me", headers={"Authorization": f"Bearer {token}"})
    ).is_success


async def test_tokens_are_private_and_no_password_is_kept(server, file):
    await sign_in(server, register=True)
    assert await create(server, "robot") in file.read_text()
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "long enough" not in file.read_text()


async def test_signing_in_again_revokes_the_old_token_and_a_failure_keeps_it(server):
    await sign_in(server, register=True)
    first = load_tokens(server.url).person.token
    with pytest.raises(DuelhallError, match="--register"):
        await sign_in(server, password="mistyped")
    with pytest.raises(DuelhallError, match="taken"):
        await sign_in(server, password="someone else's", register=True)
    assert load_tokens(server.url).person.token == first and await is_accepted(server, first)
    assert (await sign_in(server, "AUTHOR")).person.name == "author"
    assert not await is_accepted(server, first)


async def test_creating_a_bot_again_gives_a_token_that_works(server):
    await server.bot_account("Robot", owner="author")
    await server.bot_account("theirs")
    with pytest.raises(DuelhallError, match="run `duelhall login`"):
        await create(server, "robot")
    await sign_in(server)
    token = await create(server, "robot")
    assert await create(server, "ROBOT") == token != server.tokens["Robot"]
    await server.http("DELETE", "/bots/Robot/tokens", by="author")
    renewed = await create(server, "robot")
    assert await is_accepted(server, renewed) and load_tokens(server.url).bots == {"Robot": renewed}
    with pytest.raises(DuelhallError, match="taken"):
        await create(server, "theirs")


async def test_signing_out_revokes_and_leaves_the_bots_unless_told(server, file):
    await sign_in(server, register=True)
    own, robot = load_tokens(server.url).person.token, await create(server, "robot")
    assert await sign_out(server) == {"author": True}
    assert not await is_accepted(server, own) and await is_accepted(server, robot)
    assert await sign_out(server, bots=True) == {"robot": True}
    assert not await is_accepted(server, robot) and json.loads(file.read_text())["servers"] == {}


async def test_one_can_sign_out_of_a_server_that_is_gone(server):
    await sign_in(server, register=True)
    await server.stop()
    assert await sign_out(server) == {"author": False} and not load_tokens(server.url).person


def test_a_bot_runs_as_the_one_named_or_its_namesake_or_the_only_one():
    with edit_tokens(URL) as tokens:
        tokens.bots["One"] = "1"
    assert bot_token("HTTP://LocalHost:80/", None, "greedy") == "1"
    with pytest.raises(DuelhallError, match="bot create two"):
        bot_token(URL, "two", "one.py")
    with edit_tokens(URL) as tokens:
        tokens.bots["two"] = "2"
    assert (bot_token(URL, None, "bots/one.py"), bot_token(URL, "two", "one.py")) == ("1", "2")
    with pytest.raises(DuelhallError, match="--as: One, two"):
        bot_token(URL, None, "greedy")


@pytest.mark.parametrize("other", ["https://localhost", "http://localhost:81"])
def test_another_server_gets_no_token(other):
    with edit_tokens(URL) as tokens:
        tokens.bots["one"] = "1"
    with pytest.raises(DuelhallError, match=f"you have tokens for --url {URL}"):
        bot_token(other, None, "one.py")


def test_changes_at_the_same_time_lose_nothing():
    def add(number):
        with edit_tokens(URL) as tokens:
            tokens.bots[str(number)] = "token"

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(12)))
    assert len(load_tokens(URL).bots) == 12


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"{", "valid JSON"), (b'{"format": 2, "servers": {}}', "format must"), (b"\xff", "UTF-8")],
)
async def test_a_damaged_file_is_refused_before_an_account_is_made(server, file, content, cause):
    file.parent.mkdir(parents=True)
    file.write_bytes(content)
    with pytest.raises(DuelhallError, match=cause):
        await sign_in(server, register=True)
    assert saved_tokens.path().read_bytes() == content
    assert (await server.http("GET", "/players/author")).status_code == 404


def test_only_plain_http_beyond_this_machine_gets_a_warning():
    safe = ["https://hall.example", "http://localhost:1", "http://127.0.0.2", "http://[::1]:1"]
    assert not any(map(is_unencrypted_remote, safe))
    assert all(map(is_unencrypted_remote, ["http://hall.example", "http://127.hall.example"]))


async def test_play_uses_the_saved_token(server, commands):
    with edit_tokens(server.url) as tokens:
        tokens.person = saved_tokens.Person(name="author", token="dh_revoked")
    assert "sign in again" in await commands.fails("play", "--url", server.url)
