"""Steps that the tests of several packages share."""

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


async def new_guest(server):
    """Create a guest's account and return its name."""
    guest = (await server.http("POST", "/guests")).json()
    server.tokens[guest["name"]] = guest["token"]
    return guest["name"]


async def connect_guest(server):
    return await server.connect(await new_guest(server))


async def sign_in(server, name, password="long enough"):
    """Return the answer to a sign-in."""
    return await server.http("POST", "/login", {"name": name, "password": password})


async def find_match_ids(server, query=""):
    """Return the ids of the finished matches that the query finds, newest first."""
    return [match["id"] for match in (await server.get(f"/matches?{query}"))["matches"]]
