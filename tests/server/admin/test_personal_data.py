"""A person can export or delete their own data, without touching anyone else's."""

import json

from tests.support.scenarios import sign_in
from tests.support.wire import start_match

REASON = {"reason": "shared code"}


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
    await server.admin("PUT", "/accounts/leaver-bot/bench", REASON)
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
    (deleted_name,) = set(after["players"]) - {"rival"}
    assert deleted_name.startswith("deleted.") and str(after) == str(before).replace(
        "leaver-bot", deleted_name
    )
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
