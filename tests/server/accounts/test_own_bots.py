"""An owner renames and deletes their bots."""

import pytest

from tests.support.wire import concede, from_now, start_match

pytestmark = pytest.mark.on_nodes


def rename(server, name, new, by="maker"):
    return server.http("PATCH", f"/bots/{name}", {"name": new}, by=by)


async def test_a_renamed_bot_keeps_its_token_history_and_places_on_lists(server):
    bot = await server.bot("tpyo", owner="maker")
    match = await concede(await server.connect("rival"), bot)
    terms = {"game": "arcomage", "names": ["TPYO"]}
    await server.admin("POST", "/ladders", {"name": "club", **terms})
    await server.admin("POST", "/tournaments", {"name": "cup", "starts_at": from_now(600), **terms})

    assert (await rename(server, "tpyo", "typo")).json() == {"name": "typo", "kind": "bot"}
    assert await bot.close_code() == 1012
    server.tokens["typo"] = server.tokens.pop("tpyo")
    assert (await server.get("/me", by="typo"))["name"] == "typo"
    assert "typo" in (await server.get(f"/matches/{match}"))["players"]
    assert (await server.get("/ladders/club"))["names"] == ["typo"]
    bot, squatter = await server.connect("typo"), await server.bot("tpyo")
    for kind, contest in [("join_ladder", {"ladder": "club"}), ("check_in", {"tournament": "cup"})]:
        await bot.must(kind, **contest)
        assert await squatter.refused(kind, **contest) == "forbidden"


async def test_a_new_name_must_be_free_and_the_bot_one_s_own(server):
    await server.bot_account("robot", owner="maker")
    await server.account("rival")
    for new, status in [("Rival", 409), ("house-x", 403), ("no good", 400), ("Robot", 200)]:
        assert (await rename(server, "robot", new)).status_code == status
    assert (await rename(server, "robot", "mine", by="rival")).status_code == 404
    for caller in ("rival", "robot"):
        assert (await server.http("DELETE", "/bots/robot", by=caller)).status_code == 404
    assert [bot["name"] for bot in (await server.get("/bots", by="maker"))["bots"]] == ["Robot"]


async def test_a_deleted_bot_resigns_and_frees_its_name_and_its_owner_s_entry(server):
    club = {"name": "club", "game": "arcomage", "entries_per_owner": 1}
    await server.admin("POST", "/ladders", club)
    bot, rival = await server.bot("robot", owner="maker"), await server.connect("rival")
    await server.bot_account("sibling", owner="maker")
    await bot.must("join_ladder", ladder="club")
    _, (state, _) = await start_match(rival, bot)

    assert (await server.http("DELETE", "/bots/robot", by="maker")).status_code == 204
    assert await bot.close_code() == 1008
    assert (await rival.ending(state["match"]))["result"]["reason"] == "resignation"
    assert min((await server.get(f"/matches/{state['match']}"))["players"]).startswith("deleted.")
    assert (await server.http("GET", "/me", by="robot")).status_code == 401
    assert [bot["name"] for bot in (await server.get("/bots", by="maker"))["bots"]] == ["sibling"]
    await (await server.connect("sibling")).must("join_ladder", ladder="club")
    assert (await server.http("POST", "/bots", {"name": "robot"}, by="maker")).status_code == 201
