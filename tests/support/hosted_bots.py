"""Small bots to upload, and the steps that tests of the runner share."""

from duelhall_protocol.bot_archives import write_archive
from tests.support.wire import eventually

_FIRST_LEGAL = """
import json, sys
for line in sys.stdin:
    state = json.loads(line)
    if state["legal"]:
        {before_move}
        print("{label} moves", file=sys.stderr, flush=True)
        print(state["legal"][0], flush=True)
"""


def bot_files(label="v1", before_move="pass", manifest='games = ["tic-tac-toe"]'):
    """Return a program that plays the first legal move, and logs its label each time."""
    return {
        "bot.toml": f'run = "python -S bot.py"\nversion = "{label}"\n{manifest}\n'.encode(),
        "bot.py": _FIRST_LEGAL.format(label=label, before_move=before_move).encode(),
    }


async def upload(site, name, files=None, ladder="tic-tac-toe"):
    """Upload a version as the owner `NAME-owner`, and return it once it has its verdict."""
    await site.account(owner := f"{name}-owner")
    path, archive = f"/bots/{name}/versions", write_archive(files or bot_files())
    query = {"ladder": ladder} if ladder else {}
    answer = await site.http("POST", path, by=owner, params=query, content=archive)
    number = answer.raise_for_status().json()["number"]

    async def judged():
        version = await site.get(f"{path}/{number}", by=owner)
        return version["status"] in ("passed", "rejected") and version

    return await eventually(judged)


async def hosting_once(site, name, condition):
    """Wait until a bot's hosting meets the condition, and return it."""

    async def found():
        hosting = await site.get(f"/bots/{name}/hosting", by=f"{name}-owner")
        return condition(hosting) and hosting

    return await eventually(found)


async def wait_until_online(site, name):
    await hosting_once(site, name, lambda hosting: hosting["status"] == "online")


async def challenge(player, name, **terms):
    """Challenge a bot at tic-tac-toe. Return the first state, or the message that declines."""
    offer = await player.must("challenge", opponent=name, game="tic-tac-toe", **terms)
    return await player._first(lambda m: m.get("challenge") == offer["challenge"] and "id" not in m)


async def after_the_bot_has_moved(player, state):
    """Play until the bot has made a move, and return the state in which `player` is to move."""
    while state["turn"] == 0 or not state["legal"]:
        if state["legal"]:
            await player.move(state)
        state = await player.expect("state", match=state["match"])
    return state


async def match_log(site, name, match):
    async def stored():
        answer = await site.http("GET", f"/bots/{name}/logs/{match}", by=f"{name}-owner")
        return answer.is_success and answer.json()

    return (await eventually(stored))["log"]
