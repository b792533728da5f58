"""A hint comes from the player's own state, and only where it can help in no rated match."""

import asyncio

import pytest

from tests.support.reviews import HeldJudge, make_moves
from tests.support.scenarios import connect_guest
from tests.support.wire import start_match, until


async def at_own_turn(person, rival, game, **terms):
    """Start a match, and return the first state in which `person` is to move."""
    sockets, states = await start_match(person, rival, game, **terms)
    seat = sockets.index(person)
    while not states[seat]["legal"]:
        states = await make_moves(sockets, states, [None])
    return states[seat]


def ask(socket, state, **changes):
    return socket.ask("hint", **{"match": state["match"], "turn": state["turn"], **changes})


@pytest.mark.on_nodes
async def test_hints_are_for_the_mover_in_an_unrated_match_against_a_bot(start_server):
    judge = HeldJudge()
    server = await start_server(judge=judge, hint_rate="8 per hour")
    person, other = await server.pair()
    bot = await server.bot("bot")
    state = await at_own_turn(person, bot, "arcomage")
    assert (await ask(person, state))["move"] == max(state["legal"])
    (given,) = judge.asked
    assert given["view"] == state["view"] and "seed" not in given
    assert (await ask(person, state, turn=99))["code"] == "stale_turn"
    for socket in (other, bot):
        assert (await ask(socket, state))["code"] == "forbidden"
    assert (await ask(await server.connect(), state))["code"] == "unauthorized"
    friendly = await at_own_turn(person, other, "checkers")
    assert "against bots" in (await ask(person, friendly))["message"]

    rated = await at_own_turn(person, bot, "checkers", rated=True)
    assert "unrated" in (await ask(person, rated))["message"]
    assert "while you are playing a rated" in (await ask(person, state))["message"]
    await person.must("resign", match=rated["match"])
    await start_match(person, other, "checkers", rated=True, clock={"days": 3})
    assert "move" in await ask(person, state)
    await start_match(person, other, "arcomage", rated=True, clock={"days": 3})
    assert "while you are playing a rated" in (await ask(person, state))["message"]

    await person.must("resign", match=state["match"])
    assert (await ask(person, state))["code"] == "match_over"
    assert (await ask(person, state))["code"] == "rate_limited"
    assert len(judge.asked) == 2


async def test_the_guests_of_one_address_take_one_place_in_the_line(start_server, monkeypatch):
    monkeypatch.setattr("duelhall_server.core.limiter._WAITING_HINTS", 2)
    judge = HeldJudge()
    server = await start_server(judge=judge)
    bot, member = await server.bot("bot"), await server.connect("member")
    people = [*[await connect_guest(server) for _ in range(3)], member]
    states = [await at_own_turn(person, bot, "tic-tac-toe") for person in people]
    judge.is_free.clear()
    guests = [asyncio.create_task(ask(*each)) for each in zip(people[:3], states, strict=False)]
    assert "one address's guests" in (await next(asyncio.as_completed(guests)))["message"]
    own = asyncio.create_task(ask(member, states[3]))
    line = server.application.limiter.hinting._waiting.held
    await until(lambda: line[""] == 2)
    judge.is_free.set()
    assert sum("move" in each for each in await asyncio.gather(*guests)) == 2
    assert "move" in await own
