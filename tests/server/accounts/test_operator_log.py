"""The log records what operators do, in sentences and without secrets."""

import pytest

from duelhall_server.accounts.operator_log_text import sentence

REASON = {"reason": "shared code"}


async def logged_sentences(server):
    return [entry["sentence"] for entry in (await server.admin("GET", "/actions"))["actions"]]


async def test_an_unban_that_would_change_nothing_says_why_and_is_not_logged(server):
    await server.bot_account("robot", owner="maker")
    await server.admin("PUT", "/accounts/maker/ban", {"reason": "shared code"})
    refusal = await server.try_admin("DELETE", "/accounts/robot/ban")
    assert refusal.status_code == 403 and "its owner maker is banned" in refusal.text
    for name in ("maker", "maker", "robot"):
        await server.admin("DELETE", f"/accounts/{name}/ban")
    await server.admin("DELETE", "/accounts/robot/bench")
    assert await logged_sentences(server) == [
        "boss lifted the ban on maker.",
        "boss banned maker. Reason: shared code.",
    ]


async def test_the_log_gives_a_contest_s_terms_in_words(server):
    terms = {"game": "checkers", "options": {"forced_capture": False}}
    terms |= {"clock": {"initial_ms": 180_000, "increment_ms": 500}}
    await server.admin("POST", "/ladders", {"name": "term", "ends_at": None, "names": [], **terms})
    changes = {"ends_at": "2999-01-01T12:00:00+01:00", "entries_per_owner": None, "paused": True}
    await server.admin("PATCH", "/ladders/term", changes)
    changed, created = await logged_sentences(server)
    assert changed == (
        "boss changed the ladder term. End: 2999-01-01 11:00:00 UTC. "
        "Entries for each owner: no limit. Paused: yes."
    )
    assert created == (
        "boss created the ladder term for checkers. "
        "Options: forced capture no. Clock: 3 min + 0.5 s a move."
    )


@pytest.mark.parametrize(
    ("entry", "expected"),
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
def test_any_entry_is_a_sentence(entry, expected):
    assert sentence(*entry) == expected


async def test_actions_are_logged_in_pages_and_without_secrets(server):
    await server.account("person")
    password = (await server.admin("POST", "/accounts/person/password"))["password"]
    await server.admin("PUT", "/accounts/person/ban", REASON)
    first = await server.admin("GET", "/actions?limit=1")
    second = await server.admin("GET", f"/actions?limit=1&cursor={first['next']}")
    logged = [
        (a["operator"], a["action"], a["subject"], a["details"])
        for a in first["actions"] + second["actions"]
    ]
    assert logged == [("boss", "ban", "person", REASON), ("boss", "reset password", "person", {})]
    assert second["next"] is None and password not in str(server.sql("SELECT * FROM actions"))
    assert (await server.admin("GET", f"/actions?cursor={'9' * 18}"))["actions"]
