"""What an operator does to accounts and matches, and what a person does to their own."""

import json

from tests.support.wire import concede, start_match

WHY = {"reason": "shared code"}


async def sign_in(server, name, password="long enough"):
    return await server.http("POST", "/login", {"name": name, "password": password})


async def test_a_ban_shuts_a_person_and_their_bots_out_until_it_is_lifted(server):
    bot, rival = await server.bot("robot", owner="cheat"), await server.connect("rival")
    await concede(rival, bot, rated=True)
    _, (running, _) = await start_match(rival, bot)
    await server.admin("PUT", "/accounts/CHEAT/ban", WHY)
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
    await server.admin("PUT", "/accounts/robot/bench", WHY)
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


async def test_an_aborted_match_has_no_winner_and_no_rating(server):
    (one, _), (state, _) = await start_match(*await server.pair(), rated=True)
    path = f"/matches/{state['match']}"
    assert "abort it" in (await server.try_admin("POST", f"{path}/void", WHY)).json()["message"]
    await server.admin("POST", f"{path}/abort", WHY)
    assert (await one.ending(state["match"]))["result"] == {"winner": None, "reason": "aborted"}
    assert (await server.get("/ladders/token-battle-open"))["standings"] == []
    assert "void it" in (await server.try_admin("POST", f"{path}/abort", WHY)).json()["message"]


async def test_operators_come_and_go_but_one_always_stays(server):
    await server.bot_account("robot", owner="deputy")
    for method, path in [
        ("DELETE", "boss/operator"),
        ("PUT", "boss/ban"),
        ("PUT", "robot/operator"),
    ]:
        assert (await server.try_admin(method, f"/accounts/{path}", WHY)).status_code == 403
    leaving = await server.http("POST", "/me/deletion", {"password": "long enough"}, by="boss")
    assert "only operator" in leaving.json()["message"]
    await server.admin("PUT", "/accounts/deputy/operator")
    assert (await server.get("/me", by="deputy"))["operator"]
    assert (await server.http("GET", "/admin/actions", by="robot")).status_code == 403
    await server.admin("DELETE", "/accounts/deputy/operator")
    assert (await server.http("GET", "/admin/actions", by="deputy")).status_code == 403


async def test_actions_are_logged_in_pages_and_without_secrets(server):
    await server.account("person")
    password = (await server.admin("POST", "/accounts/person/password"))["password"]
    await server.admin("PUT", "/accounts/person/ban", WHY)
    first = await server.admin("GET", "/actions?limit=1")
    second = await server.admin("GET", f"/actions?limit=1&cursor={first['next']}")
    told = [
        (a["operator"], a["action"], a["subject"], a["details"])
        for a in first["actions"] + second["actions"]
    ]
    assert told == [("boss", "ban", "person", WHY), ("boss", "reset password", "person", {})]
    assert second["next"] is None and password not in str(server.sql("SELECT * FROM actions"))
    assert (await server.admin("GET", f"/actions?cursor={'9' * 18}"))["actions"]


async def test_a_person_exports_all_that_is_theirs_and_nothing_of_another_s(server):
    sockets, states = await start_match(
        await server.bot("robot", owner="maker"), await server.connect("rival")
    )
    for turn in range(4):
        seat = states[0]["to_move"]
        await sockets[seat].move(states[seat], note=f"{sockets[seat].name} thinks")
        states = [await socket.expect("state", turn=turn + 1) for socket in sockets]
    await sockets[0].must("resign", match=states[0]["match"])
    text = (await server.http("GET", "/me/export", by="maker")).text
    maker, robot, match = map(json.loads, text.splitlines())
    assert [maker["account"]["name"], robot["account"]["name"]] == ["maker", "robot"]
    assert maker["decks"][0]["name"] == "Starter" and len(match["moves"]) == 4
    assert [deck is not None for deck in match["decks"]] == [
        name == "robot" for name in match["players"]
    ]
    assert "robot thinks" in text and "rival thinks" not in text and "argon2" not in text


async def test_a_deleted_account_leaves_its_opponents_history_whole(server):
    roster = await server.admin("POST", "/groups/club", content=b"name\nLeaver Person")
    bot, rival = await server.bot("leaver-bot", owner="leaver"), await server.connect("rival")
    await server.http(
        "POST", "/me/groups", {"invitation": roster["people"][0]["invitation"]}, by="leaver"
    )
    await server.admin(
        "POST", "/ladders", {"name": "club", "game": "arcomage", "names": ["Leaver"]}
    )
    await server.admin("PUT", "/accounts/leaver-bot/bench", WHY)
    (mover, _), (state, _) = await start_match(bot, rival, rated=True)
    await mover.move(state, note=f"{mover.name} plans")
    await rival.must("resign", match=state["match"])
    _, (running, _) = await start_match(bot, rival)
    before = await server.get(f"/matches/{state['match']}", by="rival")

    for password, status in [("a wrong guess", 403), ("long enough", 204)]:
        answer = await server.http("POST", "/me/deletion", {"password": password}, by="leaver")
        assert answer.status_code == status
    assert await bot.close_code() == 1008 and await rival.ending(running["match"])
    after = await server.get(f"/matches/{state['match']}", by="rival")
    (ghost,) = set(after["players"]) - {"rival"}
    assert ghost.startswith("deleted.") and str(after) == str(before).replace("leaver-bot", ghost)
    assert (await server.get(f"/matches/{state['match']}/states"))["states"][-1]["result"]
    assert (await server.get("/players/rival"))["records"][0]["losses"] == 1
    for table in ("accounts", "moves", "actions", "decks"):
        assert "leaver" not in str(server.sql(f"SELECT * FROM {table}")).lower(), table
    assert server.sql("SELECT name FROM roster") == [("Leaver Person",)]  # It is the teacher's.
    assert (await sign_in(server, "leaver")).status_code == 401
    del server.tokens["leaver"]
    await server.account("leaver")
    assert (await server.get("/matches?player=leaver"))["matches"] == []


async def test_whoever_takes_a_deleted_name_does_not_get_its_place_on_a_list(server):
    await server.account("member")
    await server.admin(
        "POST", "/ladders", {"name": "club", "game": "arcomage", "names": ["Member"]}
    )
    await server.http("POST", "/me/deletion", {"password": "long enough"}, by="member")
    del server.tokens["member"]
    assert (
        await (await server.bot("robot", owner="member")).refused("join_ladder", ladder="club")
        == "forbidden"
    )
