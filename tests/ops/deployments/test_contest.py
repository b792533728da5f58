"""A teacher's term, in the commands of docs/operators/contest.md."""

import asyncio
import csv
import json
import shlex
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.commands import Commands
from tests.support.wire import Site, eventually, from_now

pytestmark = pytest.mark.slow

ROSTER = """Bots 101;;
Student ID;Name;E-mail
001;Élève Un;one@example.org
002;=Student Two;two@example.org
003;Student Three;three@example.org
004;Never Came;four@example.org
"""
RESIGNS = """from duelhall import Bot, Resign
class Mine(Bot):
    def choose(self, turn):
        return Resign()
"""
PASSWORD = "long enough\n"


class Person(Commands):
    """Someone at a machine of their own, in a zone that is not the server's."""

    def __init__(self, folder, url, db):
        folder.mkdir()
        super().__init__(folder)
        self.folder = folder
        self.env = {"DUELHALL_URL": url, "DUELHALL_DB": db, "TZ": "EST5"}

    async def succeeds(self, line, stdin=""):
        done = await asyncio.to_thread(self.run, *shlex.split(line), stdin=stdin, env=self.env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    async def is_refused(self, line, stdin=""):
        return await self.fails(*shlex.split(line), stdin=stdin, env=self.env)

    def starts(self, line):
        return self.start(*shlex.split(line), env=self.env)


def read_csv(text):
    return list(csv.DictReader(text.lstrip("\ufeff").splitlines()))


@pytest.mark.long
async def test_from_the_roster_to_the_marks(commands, tmp_path, db_url, exits):
    url = await commands.start("serve", "--port", 0, "--db", db_url).url()
    site = await exits.enter_async_context(Site(url))
    teacher, *students = [
        exits.enter_context(Person(tmp_path / name, url, db_url))
        for name in ("teacher", "a", "b", "c")
    ]

    # The first operator, whose name a prankster has taken.
    await site.account("teacher")
    await teacher.succeeds("db operator teacher", "the real one\n")
    assert (await site.http("GET", "/admin/actions", by="teacher")).status_code == 401
    assert "duelhall login" in await teacher.is_refused("admin registration invitation")
    await teacher.succeeds("login teacher", "the real one\n")
    await teacher.succeeds("admin registration invitation")
    assert "duelhall login" in await students[0].is_refused("standings arcomage")
    login = await site.http("POST", "/login", {"name": "teacher", "password": "the real one"})
    site.tokens["teacher"] = login.json()["token"]

    # The roster and its invitations.
    (teacher.folder / "class.csv").write_text(ROSTER, "utf-8-sig")
    invited = read_csv(await teacher.succeeds("admin roster import cs101 class.csv --format csv"))
    await teacher.succeeds(
        "admin ladder create term --game arcomage --group cs101 --entries-per-owner 1 "
        "--clock 30+1 --option tavern=capital --ends 2999-06-01"
    )
    assert (await site.get("/ladders/term", by="teacher"))["ends_at"] == "2999-06-02T05:00:00Z"
    assert "invitation only" in await students[0].is_refused(
        "login gatecrasher --register", PASSWORD
    )

    # The entries.
    (students[2].folder / "mine.py").write_text(RESIGNS)
    bots = []
    for number, (student, bot) in enumerate(
        zip(students, ["greedy", "random", "mine.py"], strict=True)
    ):
        await student.succeeds(
            f"login student{number} --invitation {invited[number]['link']}", PASSWORD
        )
        await student.succeeds(f"bot create bot{number}")
        bots.append(student.starts(f"bot run {bot} --ladder term --bot-version v1"))
    await students[0].succeeds("bot create spare")
    assert "yours has bot0" in await students[0].is_refused(
        "bot run random --as spare --ladder term"
    )
    assert "for operators" in await students[0].is_refused("admin ladder close term")
    assert "Never Came" in await teacher.succeeds("admin roster show cs101")
    assert (await teacher.succeeds("admin ladder entries term")).count("yes") == 3

    async def all_have_met():
        analysis = await site.get("/ladders/term/analysis", by="teacher")
        await asyncio.sleep(0.2)  # Polls must keep to the rate limit.
        have_played = all(row["games"] > 20 for row in analysis["standings"])
        return len(analysis["head_to_head"]) == 3 and have_played

    await eventually(all_have_met)

    # The deadline, typed in the teacher's own zone.
    midterm = from_now(0)
    await teacher.succeeds("admin ladder change term --ends 2998-12-31T21:30:15")
    assert (await site.get("/ladders/term", by="teacher"))["ends_at"] == "2999-01-01T02:30:15Z"

    async def bring_the_deadline_near():
        """Over HTTP and until it works: a command could take so long that the time has passed."""
        ends_at = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3)
        body = {"ends_at": ends_at.isoformat()}
        changed = await site.http("PATCH", "/admin/ladders/term", body, by="teacher")
        assert changed.is_success or "has passed" in changed.text, changed.text
        return changed.is_success and ends_at

    deadline = await eventually(bring_the_deadline_near)

    async def is_over():
        closed = (await site.get("/ladders/term", by="teacher"))["status"] == "closed"
        return closed and not (await site.get("/lobby", by="teacher"))["matches"]

    await eventually(is_over)
    played = read_csv(await teacher.succeeds("history --ladder term --format csv --decks --moves"))
    assert max(datetime.fromisoformat(row["started_at"]) for row in played) < deadline

    # A dispute.
    disputed = json.loads(
        await teacher.succeeds("history --player bot1 --result loss --limit 1 --json")
    )["matches"][0]["id"]
    await teacher.succeeds(f"admin match void {disputed} --reason 'the lab lost power'")
    assert "the lab lost power" in await teacher.succeeds("admin log")

    # The standings and the export.
    marks = read_csv(await teacher.succeeds("standings term --latest-versions --format csv"))
    assert [
        (row["place"], row["owner"], row["roster_name"], row["roster_reference"]) for row in marks
    ] == [
        ("1", "student0", "Élève Un", "001"),
        ("2", "student1", "'=Student Two", "002"),
        ("3", "student2", "Student Three", "003"),
        ("", "", "Never Came", "004"),
    ]
    assert sum(int(row["games"]) for row in marks[:3]) == 2 * (len(played) - 1)
    assert "example.org" not in await students[0].succeeds("standings term --format csv")
    earlier = json.loads(await teacher.succeeds(f"standings term --until {midterm} --json"))[
        "standings"
    ]
    assert 0 < sum(row["games"] for row in earlier) < 2 * (len(played) - 1)
    assert "bot0" in (await teacher.succeeds("standings term --fit")).splitlines()[1]
    assert "resignation" in await teacher.succeeds("history --ladder term --summary")
    await teacher.succeeds("history --ladder term --limit 5 --replays replays")
    assert len((await teacher.succeeds("replay replays")).splitlines()) == 5

    # After the term.
    await teacher.succeeds("db backup term.db")
    await teacher.succeeds("db restore term.db --db sqlite:///copy.db")
    assert f"{len(played)} matches" in await teacher.succeeds(
        "db prune --days 0 --db sqlite:///copy.db"
    )
    assert "student2" in await students[2].succeeds("account export")
    await students[2].succeeds("account delete", PASSWORD)
    assert await bots[2].wait_for_exit() == 1
    assert len(read_csv(await teacher.succeeds("history --ladder term --format csv"))) == len(
        played
    )
