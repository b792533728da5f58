"""House bots to play against, and edited cards to play with."""

import asyncio
import copy
from contextlib import asynccontextmanager

from sqlalchemy import update

from duelhall.online.runner import Runner
from duelhall_games import game_from_rules, load_game
from duelhall_ops.serve.house import BOTS
from duelhall_server.accounts.house import fresh_house_token
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve
from duelhall_server.db.schema import accounts
from tests.support.wire import GAMES, eventually, house_has_played, start_match


@asynccontextmanager
async def house_bot(server, name="novice", deck="random"):
    """Run one house bot, without the other bots' ladder matches."""
    token = await server.application.database.write(fresh_house_token, name)
    running = asyncio.create_task(Runner(name, server.url, token, deck=deck).run())

    async def online():
        return (await server.get("/lobby"))["house"]

    try:
        await eventually(online)
        yield
    finally:
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)


def ban_house_bots(engine, except_for=("random", "greedy")):
    """Ban most of the house. Each bot takes a process, and plays a few matches on every ladder."""
    with for_writing(engine).begin() as db:
        for bot in (bot for bot in BOTS if bot not in except_for):
            fresh_house_token(db, bot)  # This makes the account.
            db.execute(update(accounts).filter_by(name=f"house-{bot}").values(ban_reason="unused"))


def prepare_small_house(folder, **arguments):
    """Make the database that `up` opens in this folder, with most of the house banned."""
    with open_to_serve(f"sqlite:///{folder}/duelhall.db") as engine:
        ban_house_bots(engine, **arguments)


async def check_that_the_house_plays(site):
    """Check that it plays rated matches of every game, each to its end."""
    matches = await house_has_played(site)
    assert {match["game"] for match in matches} >= set(GAMES)
    assert all(m["rated"] and m["players"][0].startswith("house-") for m in matches)
    assert not {m["result"]["reason"] for m in matches} & {"resignation", "timeout", "aborted"}


def edited_games(change=lambda card: {}):
    """Return games with changed and new cards, placed where a first move meets them."""
    battle = copy.deepcopy(load_game("token-battle").rules)
    next(card for card in battle["cards"] if card["id"] == "spawn-row").update(
        area="cross", value=7
    )
    new = {"id": "titan", "name": "<b>Titan</b>", "value": 12, "kind": "shell", "opener": False}
    battle["cards"].append({**new, "ability": "none", "area": "none"})
    battle["starter_deck"][1][0] = "titan"

    # Seven of each, so that nearly any hand holds both. A test deals again until one does.
    arcomage = copy.deepcopy(load_game("arcomage").rules)
    orc = next(card for card in arcomage["cards"] if card["id"] == "orc")
    expensive = {**orc, "cost": 90, "effect": "enemy damage 13", "copies": 7}
    free = {**orc, "id": "gift", "name": "[b]Gift[/b]", "cost": 0, "copies": 7}
    arcomage["cards"] = [expensive, {**free, "effect": "self.tower +9; enemy.wall -2"}]
    for card in arcomage["cards"]:
        card.update(change(card["id"]))
    return [game_from_rules(battle), game_from_rules(arcomage)]


async def start_with_orc_and_gift(player, rival):
    """Start an Arcomage match in which `player` is to move, with an Orc and a Gift in hand."""
    while True:
        sockets, (state, _) = await start_match(player, rival, "arcomage", clock=None)
        if sockets[0] is player and len(set(state["view"]["players"][0]["hand"])) == 2:
            return state["match"]
        await rival.must("resign", match=state["match"])
