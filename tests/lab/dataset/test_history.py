"""A dataset from a real server holds only what the asker may see."""

import asyncio

import pytest

from duelhall import DuelhallError, saved_tokens
from tests.support.wire import start_match


async def play_briefly(one, other, game="token-battle", *, resign=True, **terms):
    """Make a move from each seat. Return the match's id, and the seat of `one`."""
    sockets, states = await start_match(one, other, game, **terms)
    match, state = states[0]["match"], states[0]
    while not state["turn"] or state["to_move"] == 0:
        await sockets[0].move(state)
        state = await sockets[0].expect("state", match=match)
    await sockets[1].move(await sockets[1].expect("state", match=match, to_move=1))
    if resign:
        await other.must("resign", match=match)
        await one.ending(match)
    return match, sockets.index(one)


async def test_each_asker_gets_the_seats_that_they_may_see(server, dataset):
    async def rows_for(name, flags="token-battle"):
        with saved_tokens.edit_tokens(server.url) as tokens:
            tokens.person = name and saved_tokens.Person(name=name, token=server.tokens[name])
        return await asyncio.to_thread(dataset, f"{flags} --history --url {server.url}")

    def seen(rows):
        return {(row["match"], row["player"]) for row in rows}

    bot, person = await server.bot("robot", "ann"), await server.connect("bob")
    hidden, seat = await play_briefly(bot, person)
    public, _ = await play_briefly(bot, person, options={"stacks": "open"})
    running, running_seat = await play_briefly(bot, person, resign=False)
    for_anyone = {(public, "robot"), (public, "bob")}

    everything, _ = await rows_for(await server.operator())
    assert seen(everything) == for_anyone | {(hidden, "robot"), (hidden, "bob")}
    rows, skipped = await rows_for(None)
    assert seen(rows) == for_anyone and "hidden cards" in str(skipped)
    for asker, own in [("ann", "robot"), ("bob", "bob")]:
        allowed = for_anyone | {(hidden, own)}
        assert (await rows_for(asker))[0] == [row for row in everything if seen([row]) <= allowed]

    for asker, match, asked in [
        (None, hidden, seat),
        (None, hidden, 1 - seat),
        ("bob", hidden, seat),
        ("ann", hidden, 1 - seat),
        ("ann", running, running_seat),
    ]:
        answer = await server.http("GET", f"/matches/{match}/states?seat={asked}", by=asker)
        assert answer.status_code == 403

    await server.admin("PUT", "/registration", {"registration": "closed"})
    await server.restart(http_rate="6 per second")
    with pytest.raises(DuelhallError, match="not signed in"):
        await rows_for(None)
    assert seen((await rows_for("ann", "token-battle --player ROBOT"))[0]) == {
        (hidden, "robot"),
        (public, "robot"),
    }
