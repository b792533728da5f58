"""A ladder for a school term, with three students, on which a test decides each result."""

import csv

ROSTER = b"name,id\nAda,1\nBen,2\nCyd,3\n"
STUDENTS = ("ada", "ben", "cyd")


class Term:
    """A ladder called `term`, for a class of three students who may each enter one bot."""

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
        """Have one bot beat another.

        Each is given by its name, which begins with its owner's. A version label may follow a
        space.
        """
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
        """Return the rows of the teacher's export, by each student's name on the roster."""
        query = {"fit": True, "latest_versions": True, "min_games": 4, **query}
        answer = await self.server.http("GET", "/ladders/term/export", by="boss", params=query)
        rows = csv.DictReader(answer.raise_for_status().text.lstrip("\ufeff").splitlines())
        return {row["roster_name"]: row for row in rows}
