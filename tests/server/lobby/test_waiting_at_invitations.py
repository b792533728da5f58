"""A host hears who is waiting at their invitation."""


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
