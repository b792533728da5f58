"""What an operator finds by a roster's name, and what the log says."""

import pytest

from duelhall_server.accounts.operator_log_text import sentence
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


async def log(server):
    return [entry["sentence"] for entry in (await server.admin("GET", "/actions"))["actions"]]


async def test_an_unban_that_would_change_nothing_says_why_and_is_not_logged(server):
    await server.bot_account("robot", owner="maker")
    await server.admin("PUT", "/accounts/maker/ban", {"reason": "shared code"})
    refusal = await server.try_admin("DELETE", "/accounts/robot/ban")
    assert refusal.status_code == 403 and "its owner maker is banned" in refusal.text
    for name in ("maker", "maker", "robot"):
        await server.admin("DELETE", f"/accounts/{name}/ban")
    await server.admin("DELETE", "/accounts/robot/bench")
    assert await log(server) == [
        "boss lifted the ban on maker.",
        "boss banned maker. Reason: shared code.",
    ]


async def test_the_log_gives_a_contest_s_terms_in_words(server):
    terms = {"game": "checkers", "options": {"forced_capture": False}}
    terms |= {"clock": {"initial_ms": 180_000, "increment_ms": 500}}
    await server.admin("POST", "/ladders", {"name": "term", "ends_at": None, "names": [], **terms})
    changes = {"ends_at": "2999-01-01T12:00:00+01:00", "entries_per_owner": None, "paused": True}
    await server.admin("PATCH", "/ladders/term", changes)
    changed, created = await log(server)
    assert changed == (
        "boss changed the ladder term. End: 2999-01-01 11:00:00 UTC. "
        "Entries for each owner: no limit. Paused: yes."
    )
    assert created == (
        "boss created the ladder term for checkers. "
        "Options: forced capture no. Clock: 3 min + 0.5 s a move."
    )


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ((None, "appoint operator", "ann", {}), "A command on the database made ann an operator."),
        (
            ("ann", "bench", "zap", {"reason": "{slow}!", "until": None}),
            "ann benched zap. Reason: {slow}!",
        ),
        (("ann", "polish", "cup", {"done_at": "noon"}), "ann did “polish” to cup. Done at: noon."),
        (("ann", "withdraw", "zap", {}), "ann did “withdraw” to zap."),
    ],
)
def test_any_entry_is_a_sentence(entry, told):
    assert sentence(*entry) == told
