"""Uploads bots, and stands in for a runner through the HTTP API. It builds and runs nothing."""

import asyncio
import io
import secrets
import zipfile

from tests.support.wire import TIMEOUT_S, concede


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def files_in(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


async def enrol(server, name):
    """Sign a person up if need be, and put them on a roster, so that they may upload."""
    await server.account(name)
    if not (await server.get("/hosting", by=name))["may_upload"]:
        roster = f"name\nStudent {name}".encode()
        people = (await server.admin("POST", "/groups/students", content=roster))["people"]
        (code,) = (each["invitation"] for each in people if each["name"] == f"Student {name}")
        (await server.http("POST", "/me/groups", {"invitation": code}, by=name)).raise_for_status()


async def try_upload(server, bot, content=b"int main;", *, owner="ada", **query):
    query = {key: value for key, value in ({"filename": "bot.c"} | query).items() if value}
    return await server.http(
        "POST", f"/bots/{bot}/versions", by=owner, content=content, params=query
    )


async def upload(server, bot, content=b"int main;", *, owner="ada", **query):
    """Upload a file as a person on a roster, and return the new version."""
    await enrol(server, owner)
    answer = await try_upload(server, bot, content, owner=owner, **query)
    assert answer.status_code == 201, answer.text
    return answer.json()


async def hosting_of(server, bot, *, owner="ada"):
    return await server.get(f"/bots/{bot}/hosting", by=owner)


async def change(server, bot, *, owner="ada", **changes):
    answer = await server.http("PATCH", f"/bots/{bot}/hosting", changes, by=owner)
    assert answer.is_success, answer.text
    return answer.json()


class FakeRunner:
    """Polls only when it is told to, so use it with a lease that cannot lapse by itself."""

    def __init__(self, server, token, token_id, **capacity):
        self.server, self.token, self.token_id = server, token, token_id
        self.id = secrets.token_hex(8)
        self.capacity = {"build_slots": 2, "max_bots": 500} | capacity

    @classmethod
    async def start(cls, server, **capacity):
        made = await server.admin("POST", "/runner-tokens", {"name": "test"})
        runner = cls(server, made["token"], made["id"], **capacity)
        await runner.poll()
        return runner

    async def http(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        return await self.server.http(method, f"/runners/{self.id}{path}", body, headers=headers)

    async def must(self, method, path, body=None):
        answer = await self.http(method, path, body)
        assert answer.is_success, answer.text
        return answer

    async def poll(self, revision=None):
        body = {"name": "a machine", "revision": revision, **self.capacity}
        return (await self.must("POST", "/poll", body)).json()

    async def wait_for(self, pick):
        """Poll until `pick` finds something in the orders, and return that."""
        async with asyncio.timeout(TIMEOUT_S):
            orders = await self.poll()
            while not (found := pick(orders)):
                orders = await self.poll(orders["revision"])
        return found

    async def bots(self):
        return {bot["name"]: bot for bot in (await self.poll())["bots"]}

    async def assignment(self, name):
        return (await self.wait_for(lambda o: [b for b in o["bots"] if b["name"] == name]))[0]

    async def judge(self, bot, verdict="passed", *, which=0, **report):
        """Give a verdict on one of a bot's builds, by default the oldest."""
        builds = await self.wait_for(lambda o: [b for b in o["builds"] if b["bot"] == bot])
        await self.must("POST", f"/builds/{builds[which]['id']}", {"verdict": verdict, **report})

    async def host(self, bot, content=b"int main;", *, label=None, **arguments):
        """Upload a version and pass it."""
        await upload(self.server, bot, content, **arguments)
        await self.judge(bot, label=label)

    async def connect(self, name):
        """Connect a bot, and join its ladders and tournaments."""
        bot = await self.assignment(name)
        socket = await self.server.socket(name=name)
        await socket.must("hello", token=bot["token"], version=bot["version"])
        for ladder in bot["ladders"]:
            await socket.must("join_ladder", ladder=ladder)
        for tournament in bot["tournaments"]:
            await socket.must("check_in", tournament=tournament)
        return socket


async def play_a_hosted_match(server, runner, rival, bot="ant", *, owner="ada", **upload_terms):
    """Host a bot, let `rival` resign to it, and store its log. Return the match and its seat."""
    await runner.host(bot, owner=owner, **upload_terms)
    match = await concede(rival, await runner.connect(bot), "tic-tac-toe")
    seat = (await server.get(f"/matches/{match}"))["players"].index(bot)
    await runner.must("PUT", f"/logs/{match}/{seat}", {"log": "thinking"})
    return match, seat
