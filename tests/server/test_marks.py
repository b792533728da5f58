"""A class's marks: who gets a place, what they show, and what can change them."""

import csv

import pytest

from tests.support.wire import from_now

ROSTER = b"name,id\nAda,1\nBen,2\nCyd,3\n"
STUDENTS = ("ada", "ben", "cyd")
WHY = {"reason": "a test"}


class Term:
    """A ladder for a class of three, on which the test decides each result."""

    def __init__(self, server):
        self.server = server

    async def open(self):
        server = self.server
        self.people = (await server.admin("POST", "/groups/cs101", content=ROSTER))["people"]
        for name, person in zip(STUDENTS, self.people, strict=True):
            await server.account(name)
            await server.http("POST", "/me/groups", {"invitation": person["invitation"]}, by=name)
        terms = {"name": "term", "game": "tic-tac-toe", "groups": ["cs101"], "entries_per_owner": 1}
        await server.admin("POST", "/ladders", terms)

    async def beats(self, winner, loser, times=1):
        """Each is a bot's name, which begins with its owner's. A label may follow a space."""
        bots = []
        for name, _, label in (each.partition(" ") for each in (winner, loser)):
            bots.append(await self.server.bot(name, name[:3], version=label))
            await bots[-1].must("join_ladder", ladder="term")
        for left in reversed(range(times)):
            match = (await bots[1].expect("state", result=None))["match"]
            for bot in bots if not left else ():
                await bot.must("leave_ladder", ladder="term")
            await bots[1].must("resign", match=match)

    async def withdraw(self, bot, by):
        answer = await self.server.http("DELETE", f"/ladders/term/entries/{bot}", by=by)
        answer.raise_for_status()

    async def delete(self, student):
        body = {"password": "long enough"}
        (await self.server.http("POST", "/me/deletion", body, by=student)).raise_for_status()

    async def marks(self, **query):
        """The teacher's sheet, by the roster's name."""
        query = {"fit": True, "latest_versions": True, "min_games": 4, **query}
        answer = await self.server.http("GET", "/ladders/term/export", by="boss", params=query)
        rows = csv.DictReader(answer.raise_for_status().text.lstrip("\ufeff").splitlines())
        return {row["roster_name"]: row for row in rows}


def columns(marks, *names):
    return {student: tuple(row[name] for name in names) for student, row in marks.items()}


def figures(marks):
    return columns(marks, "games", "rating", "low", "high")


@pytest.fixture
async def term(server):
    await (term := Term(server)).open()
    return term


@pytest.fixture
async def played(term):
    for winner, loser in [("ada-1", "ben-1"), ("ada-1", "cyd-1"), ("ben-1", "cyd-1")]:
        await term.beats(winner, loser, 3)
        await term.beats(loser, winner)
    return term


async def test_a_bot_with_too_few_games_has_no_place_however_well_it_did(term, server):
    await term.beats("ada-1", "ben-1", 12)
    await term.beats("ben-1", "ada-1", 8)
    await term.beats("cyd-1", "ada-1", 2)
    found = (await server.get("/ladders/term/analysis?latest_versions=true"))["standings"]
    assert [(row["place"], row["owner"], row["games"]) for row in found] == [
        (1, "ada", 22),
        (2, "ben", 20),
        (None, "cyd", 2),
    ]
    assert found[2]["rating"] > found[0]["rating"] and found[2]["nash"] == 0


async def test_a_new_entry_answers_for_the_games_of_those_that_it_replaced(term):
    await term.beats("ada-1", "ben-1", 3)
    await term.beats("ben-1", "ada-1", 2)
    for number in (1, 2, 3):
        await term.beats("ben-1", f"cyd-{number}", 2)
        if number == 2:
            await term.server.http("DELETE", "/bots/cyd-2", by="cyd")
        else:
            await term.withdraw(f"cyd-{number}", by="cyd")
    await term.beats("cyd-4", "ben-1", 2)
    marks = await term.marks(min_games=5)
    assert columns(marks, "place", "games", "discarded_games")["Cyd"] == ("3", "6", "2")
    assert marks["Cyd"]["discarded_entries"].startswith("cyd-1 cyd-3 deleted.")


async def test_a_label_with_few_games_or_an_old_label_changes_no_figure(played):
    term = played
    await term.beats("ben-1", "cyd-1 v2", 4)
    await term.beats("cyd-1", "ben-1", 4)
    await term.beats("cyd-1 v3", "ada-1")
    marks = await term.marks()
    assert figures(marks) == figures(await term.marks(latest_versions=False))
    assert columns(marks, "version", "discarded_versions")["Cyd"] == ("v3", "v2")


async def test_a_version_with_enough_games_of_its_own_is_marked_on_them(played):
    await played.beats("cyd-1 v2", "ada-1", 4)
    await played.beats("cyd-1 v2", "ben-1", 4)
    marks = columns(await played.marks(), "place", "games", "discarded_games")
    assert marks["Cyd"] == ("1", "8", "8")


@pytest.mark.parametrize("act", ["ban", "withdrawal", "deletion", "removal"])
async def test_whoever_leaves_during_the_term_has_no_place_and_changes_no_figure(played, act):
    term, server, before = played, played.server, figures(await played.marks())
    if act == "ban":
        await server.admin("PUT", "/accounts/ada/ban", WHY)
    elif act == "removal":
        await server.admin("DELETE", f"/groups/cs101/{term.people[0]['id']}")
    else:
        await (term.delete("ada") if act == "deletion" else term.withdraw("ada-1", by="ada"))
    for _ in ("in this season", "and once it is a past one"):
        after = await term.marks(season=1)
        assert columns(after, "place") == {"Ben": ("1",), "Cyd": ("2",)} | (
            {} if act == "removal" else {"Ada": ("",)}
        )
        assert all(figures(after)[name] == before[name] for name in ("Ben", "Cyd"))
        assert len((await server.get("/ladders/term?season=1"))["standings"]) == 2
        await server.admin("POST", "/ladders/term/seasons", {})


async def test_no_ban_deletion_or_new_season_changes_the_marks_of_a_deadline(played):
    term, server = played, played.server
    await server.admin("POST", "/ladders/term/close")
    marks, live = await term.marks(), await term.marks(fit=False)
    await server.admin("PUT", "/accounts/ben/ban", WHY)
    assert await term.marks() == marks
    await term.delete("ada")
    names = ("place", "games", "rating", "roster_reference")
    for _ in ("in this season", "and once it is a past one"):
        after = await term.marks(season=1)
        assert columns(after, *names, "low", "nash") == columns(marks, *names, "low", "nash")
        assert columns(await term.marks(season=1, fit=False), *names) == columns(live, *names)
        await server.admin("POST", "/ladders/term/seasons", {"ends_at": from_now(600)})
        await server.admin("PATCH", "/ladders/term", {"groups": [], "names": ["boss"]})


async def test_after_the_deadline_an_operator_disqualifies_by_an_act_that_says_so(played):
    term, server = played, played.server
    await server.admin("POST", "/ladders/term/close")
    before = figures(await term.marks())
    refused = await server.try_admin("PATCH", "/ladders/term", {"groups": [], "names": ["ada"]})
    assert "would change who is in its marks" in refused.json()["message"]
    await term.withdraw("ada-1", by="boss")
    await server.admin("DELETE", f"/groups/cs101/{term.people[1]['id']}")
    after = await term.marks()
    assert columns(after, "place") == {"Cyd": ("1",), "Ada": ("",)}
    assert figures(after)["Cyd"] == before["Cyd"]


async def test_a_ladder_or_a_season_cannot_begin_with_its_end_in_the_past(term, server):
    past = {"ends_at": from_now(-60)}
    new = {"name": "late", "game": "arcomage", **past}
    for path, body in [("/ladders", new), ("/ladders/term/seasons", past)]:
        assert "has passed" in (await server.try_admin("POST", path, body)).json()["message"]
    assert (await server.get("/ladders/term"))["status"] == "running"
