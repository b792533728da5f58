"""A script that plays both sides of each game, in a process that cannot import the rules."""

import asyncio
import json
import random
import sys


async def play(url: str, tokens: list[str], games: list[str]) -> None:
    from duelhall import Client  # Only now that the rules are blocked.

    async def play_out(client: Client) -> None:
        async for message in client:
            if message["type"] != "state":
                continue
            if message["result"]:
                return
            if message["legal"]:
                move = random.choice(message["legal"])
                await client.move(message["match"], message["turn"], move)

    async with Client(url, tokens[0]) as one, Client(url, tokens[1]) as other:
        assert other.account
        for game in games:
            challenge = await one.challenge(other.account["name"], game, deck="random", rated=True)
            await other.accept(challenge)
            await asyncio.gather(play_out(one), play_out(other))


if __name__ == "__main__":
    job = json.loads(input())
    for package in job["blocked"]:
        sys.modules[package] = None  # type: ignore[assignment]  # Importing it now fails.
    asyncio.run(play(job["url"], job["tokens"], job["games"]))
