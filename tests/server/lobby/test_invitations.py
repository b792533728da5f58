"""An invitation is a link that starts one match, once its host and a friend both attend."""

from datetime import timedelta
from itertools import count

import pytest

from duelhall_server.core.times import utc_now
from duelhall_server.db.engine import for_writing
from duelhall_server.db.schema import invitations
from tests.support.scenarios import connect_guest
from tests.support.wire import eventually

pytestmark = pytest.mark.on_nodes


async def invite(server, by, **terms):
    answer = await server.http("POST", "/invitations", {"game": "token-battle", **terms}, by=by)
    return answer.raise_for_status().json()["id"]


async def test_an_invitation_outlasts_a_restart_and_starts_once_when_both_are_there(server):
    await server.account("host")
    invitation = await invite(server, "host", options={"stacks": "open"}, clock=None)
    await server.restart()
    friends = [await connect_guest(server), await connect_guest(server)]
    for friend in friends:
        await friend.must("attend", invitation=invitation)
    assert [await friend.rest() for friend in friends] == [[], []]
    await (host := await server.connect("host")).must("attend", invitation=invitation)
    state = await friends[0].expect("state", challenge=invitation, options={"stacks": "open"})
    assert (await server.get(f"/invitations/{invitation}"))["match"] == state["match"]
    await friends[1].expect("invitation_closed", invitation=invitation, reason="taken")
    assert await friends[0].rest() == []
    for late in (host, friends[1]):
        assert await late.refused("attend", invitation=invitation) == "not_found"


async def test_an_invitation_needs_its_host_there_and_does_not_pair_their_tabs(server):
    host, tab, friend = [await server.connect(name) for name in ("host", "host", "friend")]
    invitation = await invite(server, "host")
    for socket in (host, tab):
        await socket.must("attend", invitation=invitation)
    for socket in (host, tab):
        await socket.must("leave_invitation")
    await friend.must("attend", invitation=invitation)
    assert [message.get("code") for message in await host.rest()] == ["invitation_accepted"]
    path = f"/invitations/{invitation}"
    assert (await server.http("DELETE", path, by="friend")).status_code == 403
    assert (await server.http("DELETE", path, by="host")).status_code == 204
    await friend.expect("invitation_closed", invitation=invitation, reason="withdrawn")
    assert await host.refused("attend", invitation=invitation) == "not_found"


async def test_an_invitation_expires_and_tells_whoever_waits_at_it(server):
    host = await server.connect("host")
    invitation = await invite(server, "host")
    lifetimes = (timedelta(seconds=0.25 * 2**attempt) for attempt in count())

    async def attends_just_in_time():  # On a busy machine, it takes a longer lifetime.
        with for_writing(server.engine).begin() as db:
            db.execute(invitations.update().values(expires_at=utc_now() + next(lifetimes)))
        return (await host.ask("attend", invitation=invitation))["type"] == "ok"

    async def refusal():
        return (await host.ask("attend", invitation=invitation)).get("message")

    await eventually(attends_just_in_time)
    await host.expect("invitation_closed", invitation=invitation, reason="expired")
    assert "expired" in await eventually(refusal)
    assert await server.get("/invitations", by="host") == {"invitations": []}


async def test_only_open_invitations_are_listed_and_count_against_the_limit(start_server):
    server = await start_server(invitations_per_account=2)
    sockets = await server.pair()
    spent, kept = await invite(server, "one"), await invite(server, "one")
    await invite(server, "two")
    refused = await server.http("POST", "/invitations", {"game": "arcomage"}, by="one")
    assert refused.status_code == 429
    for socket in sockets:
        await socket.must("attend", invitation=spent)
    newest = await invite(server, "one")
    listed = (await server.get("/invitations", by="one"))["invitations"]
    assert [invitation["id"] for invitation in listed] == [newest, kept]


async def test_a_host_is_told_of_an_acceptance_on_each_connection_until_the_friend_leaves(server):
    host, friend = await server.pair()
    made = await server.http("POST", "/invitations", {"game": "checkers"}, by=host.name)
    invitation = made.json()["id"]
    await friend.must("attend", invitation=invitation)
    sockets = [host, await server.connect(host.name)]
    for socket in sockets:
        notice = await socket.expect("notice", code="invitation_accepted", invitation=invitation)
        assert notice["message"] == "two has accepted your invitation to Checkers"
    await friend.must("leave_invitation")
    for socket in sockets:
        await socket.expect("notice", code="invitation_left", invitation=invitation)
    assert await (await server.connect(host.name)).rest() == []
