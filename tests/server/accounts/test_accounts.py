"""Signing up, in and out; the tokens of bots; and preferences."""


async def sign_up(server, name, password="long enough"):
    return await server.http("POST", "/accounts", {"name": name, "password": password})


def status_and_code(answer):
    assert answer.json()["message"]
    return answer.status_code, answer.json()["code"]


async def test_signing_up_in_and_out(server):
    first = await sign_up(server, "Ada_9", "pässword 🔑")
    again = await server.http("POST", "/login", {"name": "ada_9", "password": "pässword 🔑"})
    assert (first.status_code, again.status_code) == (201, 200)
    server.tokens = {"first": first.json()["token"], "again": again.json()["token"]}
    assert await server.get("/me", by="first") == {"name": "Ada_9", "kind": "human"}
    assert (await server.http("POST", "/logout", by="first")).status_code == 204
    assert status_and_code(await server.http("GET", "/me", by="first")) == (401, "unauthorized")
    assert (await server.get("/me", by="again"))["name"] == "Ada_9"


async def test_a_wrong_sign_in_is_unauthorized(server):
    await server.bot_account("robot", owner="one")
    for name, password in [("one", "not the one"), ("nobody", "long enough"), ("robot", "")]:
        answer = await server.http("POST", "/login", {"name": name, "password": password})
        assert status_and_code(answer) == (401, "unauthorized")


async def test_names_and_passwords_that_are_refused(server):
    await server.account("taken")
    for name in ("ab", "x" * 33, "a b c", "añil", "abc\n", "<b>x</b>"):
        assert status_and_code(await sign_up(server, name)) == (400, "bad_message")
    for name in ("house-cat", "GUEST-1"):
        assert status_and_code(await sign_up(server, name)) == (403, "forbidden")
        assert (await server.http("POST", "/bots", {"name": name}, by="taken")).status_code == 403
    for password in ("7 chars", "x" * 257):
        assert status_and_code(await sign_up(server, "fine", password)) == (400, "bad_message")
    assert status_and_code(await sign_up(server, "TAKEN")) == (409, "forbidden")


async def test_neither_passwords_nor_tokens_are_stored(server):
    token = await server.account("one")
    stored = str(server.sql("SELECT * FROM accounts, tokens"))
    assert "$argon2id$" in stored and "long enough" not in stored and token not in stored


async def test_only_a_signed_in_person_creates_bots(server):
    await server.bot_account("robot")
    assert status_and_code(await server.http("POST", "/bots", {"name": "other"})) == (
        401,
        "unauthorized",
    )
    assert (await server.http("POST", "/bots", {"name": "other"}, by="robot")).status_code == 403


async def test_a_revoked_token_is_refused_and_its_socket_closed(server):
    socket = await server.bot("robot", owner="owner")
    added = await server.http("POST", "/bots/robot/tokens", by="owner")
    server.tokens["spare"] = added.json()["token"]
    (listed,) = (await server.get("/bots", by="owner"))["bots"]
    assert listed["online"] and len(listed["tokens"]) == 2 and "dh_" not in str(listed)

    first = f"/bots/robot/tokens/{listed['tokens'][0]['id']}"
    await server.account("stranger")
    assert status_and_code(await server.http("DELETE", first, by="stranger")) == (404, "not_found")
    assert (await server.http("DELETE", first, by="owner")).status_code == 204
    assert await socket.close_code() == 1008
    assert (await server.http("GET", "/me", by="robot")).status_code == 401
    assert (await server.http("GET", "/me", by="spare")).status_code == 200
    await server.http("DELETE", "/bots/robot/tokens", by="owner")
    assert (await server.http("GET", "/me", by="spare")).status_code == 401


async def test_settings_are_kept_with_the_account(server):
    await server.pair()
    defaults = await server.get("/settings", by="one")
    for change in ({"theme": "dark"}, {"animation_ms": 0}):
        await server.http("PATCH", "/settings", change, by="one")
    refused = await server.http(
        "PATCH", "/settings", {"theme": "light", "move_pause_ms": -1}, by="one"
    )
    assert "move_pause_ms" in refused.json()["message"]
    await server.restart()
    assert await server.get("/settings", by="one") == defaults | {
        "theme": "dark",
        "animation_ms": 0,
    }
    assert await server.get("/settings", by="two") == defaults
