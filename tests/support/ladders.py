"""Puts bots on a ladder, and checks whether they are paired."""


async def join_bots(server, ladder, *names):
    """Connect bots with those names, join each to the ladder, and return their sockets."""
    bots = [await server.bot(name) for name in names]
    for bot in bots:
        await bot.must("join_ladder", ladder=ladder)
    return bots


async def gets_no_match(server, bot):
    """Run a round of pairing, and return whether the bot is still without a running match."""
    await server.application.scheduler.pairing.run_now()
    return not [m for m in await bot.rest() if m["type"] == "state" and not m["result"]]
