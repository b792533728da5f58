"""A script that plays every seat of each game, in a process that cannot import the rules."""

import asyncio
import json
import random
import sys
from contextlib import AsyncExitStack


async def play(url: str, tokens: list[str], games: dict[str, int]) -> None:
    from duelhall import Client  # Only now that the rules are blocked.

    async def play_out(client: Client) -> None:
        answered = -1  # Where seats move at once, one turn has several states.
        async for message in client:
            if message["type"] != "state":
                continue
            if message["result"]:
                return
            if message["legal"] and message["turn"] > answered:
                answered, move = message["turn"], random.choice(message["legal"])
                await client.move(message["match"], message["turn"], move)

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(url, token)) for token in tokens]
        for game, seats in games.items():
            first, *others = clients[:seats]
            names = [other.account["name"] for other in others if other.account]
            terms = {"opponents": names, "game": game, "deck": "random", "rated": True}
            offer = await first.request("challenge", **terms)
            for other in others:
                await other.accept(offer["challenge"])
            await asyncio.gather(*map(play_out, clients[:seats]))


if __name__ == "__main__":
    job = json.loads(input())
    for package in job["blocked"]:
        sys.modules[package] = None  # type: ignore[assignment]  # Importing it now fails.
    asyncio.run(play(job["url"], job["tokens"], job["games"]))
