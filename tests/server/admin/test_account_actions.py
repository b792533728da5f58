"""An operator bans, benches and appoints accounts, and resets their passwords and tokens."""

from tests.support.scenarios import sign_in
from tests.support.wire import concede, start_match

REASON = {"reason": "shared code"}


async def test_a_ban_shuts_a_person_and_their_bots_out_until_it_is_lifted(server):
    bot, rival = await server.bot("robot", owner="cheat"), await server.connect("rival")
    await concede(rival, bot, rated=True)
    _, (running, _) = await start_match(rival, bot)
    await server.admin("PUT", "/accounts/CHEAT/ban", REASON)
    assert await bot.close_code() == 1008
    ended = await rival.ending(running["match"])
    assert ended["result"]["winner"] == ended["seat"]
    assert "banned: shared code" in (await sign_in(server, "cheat")).json()["message"]
    assert "shared code" not in (await sign_in(server, "cheat", "a wrong guess")).text
    assert (await server.http("GET", "/me", by="robot")).status_code == 401
    assert (
        await (await server.socket()).refused("hello", token=server.tokens["robot"])
        == "unauthorized"
    )
    assert len((await server.get("/ladders/token-battle-open"))["standings"]) == 1
    await server.admin("DELETE", "/accounts/cheat/ban")
    await server.connect("robot")
    assert len((await server.get("/ladders/token-battle-open"))["standings"]) == 2


async def test_a_reset_password_and_revoked_tokens_close_sockets(server):
    person, bot = await server.connect("person"), await server.bot("robot", owner="person")
    temporary = (await server.admin("POST", "/accounts/person/password"))["password"]
    assert await person.close_code() == 1008 and await bot.rest() == []
    assert (await sign_in(server, "person")).status_code == 401
    elsewhere = (await sign_in(server, "person", temporary)).json()["token"]
    server.tokens["person"] = (await sign_in(server, "person", temporary)).json()["token"]
    for old, status in [("a wrong guess", 403), (temporary, 204)]:
        change = {"password": old, "new_password": "my own again"}
        assert (
            await server.http("POST", "/me/password", change, by="person")
        ).status_code == status
    assert await (await server.socket()).refused("hello", token=elsewhere) == "unauthorized"
    assert (await server.get("/me", by="person")) and (
        await sign_in(server, "person", "my own again")
    ).is_success
    await server.admin("DELETE", "/accounts/robot/tokens")
    assert await bot.close_code() == 1008


async def test_a_benched_bot_is_told_the_operator_s_reason(server):
    bot = await server.bot("robot")
    await server.admin("PUT", "/accounts/robot/bench", REASON)
    assert (await bot.expect("notice", code="benched"))["message"].endswith(
        "lifts that: shared code"
    )
    (listed,) = [
        a
        for a in (await server.admin("GET", "/accounts?search=ROBOT"))["accounts"]
        if a["kind"] == "bot"
    ]
    assert listed["benched"] == {"reason": "shared code", "until": None}
    await bot.must("join_ladder", ladder="arcomage")
    for reader in (None, "robot-owner"):
        entries = await server.get("/ladders/arcomage/entries", by=reader)
        assert ("shared code" in str(entries)) == bool(reader)
    assert (await server.admin("GET", "/accounts?search=%25"))["accounts"] == []


async def test_operators_come_and_go_but_one_always_stays(server):
    await server.bot_account("robot", owner="deputy")
    for method, path in [
        ("DELETE", "boss/operator"),
        ("PUT", "boss/ban"),
        ("PUT", "robot/operator"),
    ]:
        assert (await server.try_admin(method, f"/accounts/{path}", REASON)).status_code == 403
    leaving = await server.http("POST", "/me/deletion", {"password": "long enough"}, by="boss")
    assert "only operator" in leaving.json()["message"]
    await server.admin("PUT", "/accounts/deputy/operator")
    assert (await server.get("/me", by="deputy"))["operator"]
    assert (await server.http("GET", "/admin/actions", by="robot")).status_code == 403
    await server.admin("DELETE", "/accounts/deputy/operator")
    assert (await server.http("GET", "/admin/actions", by="deputy")).status_code == 403
