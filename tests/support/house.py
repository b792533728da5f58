"""A house bot to play against, and edited cards to play with."""

import asyncio
import copy
from contextlib import asynccontextmanager

from duelhall.online.runner import Runner
from duelhall_games import game_from_rules, load_game
from duelhall_server.accounts.house import fresh_house_token
from tests.support.wire import eventually, start_match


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
