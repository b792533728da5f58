"""Sets up situations that tests of the server, the page and the commands all need."""

ROSTER = "name,email\nÉmilie du Châtelet,edc@example.org\nAda Lovelace,ada@example.org\n"


async def enrol(server):
    """Put `stu1` and `stu10` on a roster. Return the sockets of `zap`, a bot of stu1, and stu10."""
    people = (await server.admin("POST", "/groups/class", content=ROSTER.encode()))["people"]
    for name, person in zip(("stu1", "stu10"), people, strict=True):
        await server.account(name)
        await server.http("POST", "/me/groups", {"invitation": person["invitation"]}, by=name)
    return await server.bot("zap", owner="stu1"), await server.connect("stu10")


async def play_row_strike(server):
    """Finish a match in which the card `strike-row` is played first, and return its id."""
    deck = [["strike-row", "turret"], ["beacon", "boulder"], ["bonfire", "colossus"]]
    deck.append(["repeller", "shell"])
    one, two = await server.pair()
    offer = await one.must("challenge", opponent="two", game="token-battle", deck=deck)
    await two.must("accept", challenge=offer["challenge"], deck=deck)
    for socket in (one, two):
        state = await socket.expect("state", challenge=offer["challenge"])
        if state["legal"]:
            await socket.move(state)
    await one.must("resign", match=state["match"])
    return state["match"]
