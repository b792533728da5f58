"""A server whose registration is not open. test_access.py tries every route and message on one."""

import asyncio

import pytest

from tests.support.wire import Socket, start_match

pytestmark = pytest.mark.on_nodes

LOGIN = {"name": "one", "password": "long enough"}


async def set_registration(server, mode):
    await server.admin("PUT", "/registration", {"registration": mode})


async def connect_guest(server):
    made = (await server.http("POST", "/guests")).json()
    server.tokens[made["name"]] = made["token"]
    return await server.connect(made["name"])


@pytest.mark.parametrize("mode", ["invitation", "closed"])
async def test_strangers_get_the_page_and_sign_in_and_members_the_rest(server, mode):
    await server.bot_account("robot", owner="one")
    assert await server.get("/registration") == {"registration": "open", "private": False}
    await set_registration(server, mode)
    await server.restart()
    assert await server.get("/registration") == {"registration": mode, "private": True}
    assert (await server.http("GET", "/players/one")).status_code == 401
    for path in ("/", "/join", "/static/js/main.js"):
        assert (await server.http("GET", f"/../..{path}")).status_code == 200
    stale = {"Authorization": "Bearer dh_revoked"}
    assert (await server.http("GET", "/lobby", headers=stale)).status_code == 401
    assert (await server.http("POST", "/login", LOGIN, headers=stale)).is_success
    for member in ("one", "robot"):
        assert (await server.get("/players/one", by=member))["name"] == "one"
    await set_registration(server, "open")
    assert (await server.get("/players/one"))["name"] == "one"


async def test_the_operator_can_let_strangers_look(start_server):
    server = await start_server(public_viewing=True)
    _, (state, _) = await start_match(*await server.pair())
    await set_registration(server, "closed")
    assert await server.get("/registration") == {"registration": "closed", "private": False}
    assert (await server.get("/lobby"))["matches"]
    await (await server.connect()).must("watch", match=state["match"])
    assert (await server.http("POST", "/guests")).status_code == 403


async def test_turning_private_ends_a_stranger_s_watching_and_no_member_s(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    stranger, member = await server.connect(), await server.connect("three")
    for socket in (stranger, member):
        await socket.must("watch", match=state["match"])
    await set_registration(server, "invitation")
    assert await stranger.close_code() == 1012
    assert await (await server.connect()).refused("watch", match=state["match"]) == "unauthorized"
    await mover.move(state)
    await member.expect("state", turn=1)


async def test_an_earlier_guest_finishes_its_match_and_can_join_by_invitation(server):
    guest, member = await connect_guest(server), await server.connect("one")
    _, (own, _) = await start_match(guest, member, "tic-tac-toe")
    _, (other, _) = await start_match(await server.connect("two"), await server.connect("three"))
    await set_registration(server, "invitation")
    assert await guest.close_code() == 1012

    sockets = [await server.connect(name) for name in own["players"]]
    assert (await server.get(f"/matches/{own['match']}/states", by=guest.name))["states"]
    refused = await server.http("GET", f"/matches/{other['match']}/states", by=guest.name)
    assert refused.status_code == 403
    states = [await socket.expect("state") for socket in sockets]
    (*_, last), _ = await asyncio.gather(*map(Socket.play_out, sockets, states))
    assert last["result"]

    (person,) = (await server.admin("POST", "/groups/class", content=b"name\nSomeone"))["people"]
    body = LOGIN | {"name": "student", "invitation": person["invitation"]}
    assert (await server.http("POST", "/me/registration", body, by=guest.name)).is_success
    assert (await server.get(f"/matches/{other['match']}/states", by=guest.name))["states"]
