"""A guest can register, and keeps what the guest account had."""

import pytest

from tests.support.scenarios import connect_guest
from tests.support.wire import concede

pytestmark = pytest.mark.on_nodes


async def test_a_guest_who_registers_keeps_decks_settings_and_history(server):
    visitor, rival = await connect_guest(server), await server.connect("rival")
    name = visitor.name
    assert await server.get("/me", by=name) == {"name": name, "kind": "human", "guest": True}
    assert (await server.http("POST", "/bots", {"name": "robot"}, by=name)).status_code == 403
    match = await concede(visitor, rival)
    await server.http("PATCH", "/settings", {"theme": "dark"}, by=name)
    decks = await server.get("/decks", by=name)

    async def register(chosen):
        body = {"name": chosen, "password": "long enough"}
        return (await server.http("POST", "/me/registration", body, by=name)).status_code

    assert [await register(n) for n in ("Rival", "member", "again")] == [409, 200, 403]
    assert await visitor.close_code() == 1012
    signed_in = await server.http("POST", "/login", {"name": "member", "password": "long enough"})
    server.tokens["member"] = signed_in.json()["token"]
    assert await server.get("/decks", by="member") == decks
    assert (await server.get("/settings", by="member"))["theme"] == "dark"
    assert [m["id"] for m in (await server.get("/matches?player=member"))["matches"]] == [match]
    assert [player["name"] for player in (await server.get("/lobby"))["players"]] == ["rival"]
