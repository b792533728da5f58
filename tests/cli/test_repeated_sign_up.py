"""`duelhall login --invitation` on a server that is slow, or whose answer is lost."""

import asyncio

import pytest

from duelhall import DuelhallError, accounts, http
from duelhall.saved_tokens import load_tokens
from duelhall_server.accounts import service
from tests.support.wire import eventually


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
async def invitation(server):
    await server.admin("PUT", "/registration", {"registration": "invitation"})
    imported = await server.admin("POST", "/groups/class", content=b"name\nSomeone")
    return imported["people"][0]["invitation"]


def sign_up(server, invitation, name="student", password="long enough"):
    return asyncio.to_thread(
        accounts.sign_in, server.url, name, password, register=True, invitation=invitation
    )


async def test_a_sign_up_whose_answer_was_lost_can_be_repeated(server, invitation, monkeypatch):
    await asyncio.to_thread(accounts.check_server, server.url)
    usual, release = service.hash_password, asyncio.Event()

    async def held_up(password):
        await release.wait()
        return await usual(password)

    with monkeypatch.context() as patch:
        patch.setattr(service, "hash_password", held_up)
        patch.setattr(http, "RESPONSE_TIMEOUT_S", 0.3)
        with pytest.raises(DuelhallError, match="did not answer in time; run the same command"):
            await sign_up(server, invitation)
        release.set()

    async def made():
        return (await server.admin("GET", "/groups/class"))["people"][0]["account"]

    assert await eventually(made) == "student"
    with pytest.raises(DuelhallError, match="already used"):
        await sign_up(server, invitation, password="someone else's")
    assert "You have the account student already" in (await sign_up(server, invitation)).remark
    server.tokens["student"] = load_tokens(server.url).person.token
    assert (await server.get("/me", by="student"))["name"] == "student"


async def test_an_invitation_adds_the_account_that_one_has_to_its_group(server, invitation):
    assert "It has joined class." in (await sign_up(server, invitation, "boss")).remark
    assert (await server.admin("GET", "/groups/class"))["people"][0]["account"] == "boss"


async def test_a_dropped_connection_is_named():
    async def hang_up(reader, writer):
        await reader.readline()
        writer.transport.abort()

    async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        with pytest.raises(DuelhallError, match="the connection was lost before the answer came"):
            await asyncio.to_thread(accounts.check_server, url)
