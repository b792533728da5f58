"""An operator finds accounts and matches by the names on a roster."""

from tests.support.scenarios import enrol
from tests.support.wire import concede, start_match


async def test_accounts_are_found_and_named_by_the_roster(server):
    await enrol(server)
    for text in ("émilie", "Chatelet, Emilie", "EDC@"):
        found = (await server.admin("GET", "/accounts", params={"search": text}))["accounts"]
        assert {each["name"]: each["roster_name"] for each in found} == dict.fromkeys(
            ["zap", "stu1"], "Émilie du Châtelet"
        )


async def test_matches_are_found_and_named_by_the_roster(server):
    bot, ada = await enrol(server)
    rival = await server.connect("rival")
    hers = [await concede(bot, rival), await concede(await server.connect("stu1"), bot)][::-1]
    adas = await concede(ada, rival)
    _, (running, _) = await start_match(bot, rival)

    async def find(text, **more):
        page = await server.admin("GET", "/matches", params={"search": text, **more})
        return page | {kind: [m["id"] for m in page[kind]] for kind in ("running", "matches")}

    for text in ("Émilie du Châtelet", "stu1"):
        page = await find(text)
        assert (page["running"], page["matches"]) == ([running["match"]], hers)
        assert page["roster_names"] == dict.fromkeys(["zap", "stu1"], "Émilie du Châtelet")
    first = await find("emilie", limit=1)
    assert first["matches"] + (await find("emilie", cursor=first["next"]))["matches"] == hers
    assert (await find("lovelace"))["matches"] == (await find(adas))["matches"] == [adas]
    assert (await find(""))["matches"] == [adas, *hers]
    assert (await find("nobody"))["running"] == []
