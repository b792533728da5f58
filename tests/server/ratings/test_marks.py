"""A class's marks: who gets a place, what they show, and what can change them."""

import pytest

from benchmarks.season import Season
from tests.support.term import Term
from tests.support.wire import from_now

REASON = {"reason": "a test"}


def columns(marks, *names):
    return {student: tuple(row[name] for name in names) for student, row in marks.items()}


def figures(marks):
    return columns(marks, "games", "rating", "low", "high")


@pytest.fixture
async def term(server):
    await (term := Term(server)).open()
    return term


@pytest.fixture
async def played_term(term):
    """A term in which Ada has beaten Ben and Cyd, and Ben has beaten Cyd, each by 3 to 1."""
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


async def test_a_label_with_few_games_or_an_old_label_changes_no_figure(played_term):
    term = played_term
    await term.beats("ben-1", "cyd-1 v2", 4)
    await term.beats("cyd-1", "ben-1", 4)
    await term.beats("cyd-1 v3", "ada-1")
    marks = await term.marks()
    assert figures(marks) == figures(await term.marks(latest_versions=False))
    assert columns(marks, "version", "discarded_versions")["Cyd"] == ("v3", "v2")


async def test_a_version_with_enough_games_of_its_own_is_marked_on_them(played_term):
    await played_term.beats("cyd-1 v2", "ada-1", 4)
    await played_term.beats("cyd-1 v2", "ben-1", 4)
    marks = columns(await played_term.marks(), "place", "games", "discarded_games")
    assert marks["Cyd"] == ("1", "8", "8")


def test_weeks_of_a_weak_version_do_not_outweigh_400_games_of_a_strong_one():
    season = Season(seed=1)
    student, rival = season.enter(owner=1, strength=-200), season.enter(owner=2, strength=0)
    for number in range(2000):
        if number == 1600:
            student.label, student.strength = "v2", 200
        season.play_round()
    mine, theirs = (season.marks()[bot.participant.name] for bot in (student, rival))
    assert (mine.place, mine.games, mine.discarded_games) == (1, 400, 1600)
    assert mine.rating - theirs.rating == pytest.approx(200, abs=60)


@pytest.mark.parametrize("act", ["ban", "withdrawal", "deletion", "removal"])
async def test_whoever_leaves_during_the_term_has_no_place_and_changes_no_figure(played_term, act):
    term, server, before = played_term, played_term.server, figures(await played_term.marks())
    if act == "ban":
        await server.admin("PUT", "/accounts/ada/ban", REASON)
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


async def test_no_ban_deletion_or_new_season_changes_the_marks_of_a_deadline(played_term):
    term, server = played_term, played_term.server
    await server.admin("POST", "/ladders/term/close")
    marks, live = await term.marks(), await term.marks(fit=False)
    await server.admin("PUT", "/accounts/ben/ban", REASON)
    assert await term.marks() == marks
    await term.delete("ada")
    names = ("place", "games", "rating", "roster_reference")
    for _ in ("in this season", "and once it is a past one"):
        after = await term.marks(season=1)
        assert columns(after, *names, "low", "nash") == columns(marks, *names, "low", "nash")
        assert columns(await term.marks(season=1, fit=False), *names) == columns(live, *names)
        await server.admin("POST", "/ladders/term/seasons", {"ends_at": from_now(600)})
        await server.admin("PATCH", "/ladders/term", {"groups": [], "names": ["boss"]})


async def test_after_the_deadline_an_operator_disqualifies_by_an_act_that_says_so(played_term):
    term, server = played_term, played_term.server
    await server.admin("POST", "/ladders/term/close")
    before = figures(await term.marks())
    refused = await server.try_admin("PATCH", "/ladders/term", {"groups": [], "names": ["ada"]})
    assert "would change who is in its marks" in refused.json()["message"]
    await term.withdraw("ada-1", by="boss")
    await server.admin("DELETE", f"/groups/cs101/{term.people[1]['id']}")
    after = await term.marks()
    assert columns(after, "place") == {"Cyd": ("1",), "Ada": ("",)}
    assert figures(after)["Cyd"] == before["Cyd"]


async def test_deleting_a_bot_after_the_deadline_does_not_save_it_from_disqualification(
    played_term,
):
    term, server = played_term, played_term.server
    await server.admin("POST", "/ladders/term/close")
    await server.http("DELETE", "/bots/ada-1", by="ada")
    listed = (await term.marks())["Ada"]
    assert listed["place"] == "1" and listed["name"].startswith("deleted.")
    await term.withdraw(listed["name"], by="boss")
    assert columns(await term.marks(), "place") == {"Ben": ("1",), "Cyd": ("2",), "Ada": ("",)}


async def test_a_ladder_or_a_season_cannot_begin_with_its_end_in_the_past(term, server):
    past = {"ends_at": from_now(-60)}
    new = {"name": "late", "game": "arcomage", **past}
    for path, body in [("/ladders", new), ("/ladders/term/seasons", past)]:
        assert "has passed" in (await server.try_admin("POST", path, body)).json()["message"]
    assert (await server.get("/ladders/term"))["status"] == "running"
