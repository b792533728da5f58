"""The queue pairs waiting players of similar rating, each once."""

import asyncio
from types import SimpleNamespace

import pytest

from duelhall_server.core.account import Account
from duelhall_server.lobby.queue import Seeker, next_group

pytestmark = pytest.mark.on_nodes


async def test_simultaneous_queueing_gives_each_one_rated_match(server):
    sockets = [await server.connect(f"player{number}") for number in range(6)]
    await asyncio.gather(*(socket.must("queue", game="token-battle") for socket in sockets))
    states = [await socket.expect("state", ladder="token-battle-open") for socket in sockets]
    assert len({state["match"] for state in states}) == 3
    assert [await socket.rest() for socket in sockets] == [[]] * 6


async def test_the_queue_pairs_nobody_with_themselves_their_bot_or_one_who_left(server):
    family = [await server.connect("one"), await server.connect("one")]
    family.append(await server.bot("mine", owner="one"))
    left = await server.connect("left")
    await left.must("queue", game="arcomage")
    await left.must("leave_queue", game="arcomage")
    await left.must("queue", game="token-battle")
    for socket in family:
        await socket.must("queue", game="arcomage")
    await (two := await server.connect("two")).must("queue", game="arcomage")
    assert sorted((await two.expect("state"))["players"]) == ["one", "two"]
    assert await family[2].rest() == await left.rest() == []


def seeker(number, rating, seats=2, owner=None):
    entrant = SimpleNamespace(account=Account(number, "", "bot", owner))
    return Seeker(entrant, seats, rating, since=number)


def test_a_group_has_one_number_of_seats_and_one_bot_of_each_owner():
    first, pair, far = seeker(1, 1500, 3), seeker(2, 1500), seeker(3, 2100, 3)
    twin, nearer_twin = seeker(4, 1600, 3, owner=9), seeker(5, 1550, 3, owner=9)
    assert next_group([first, pair, far, twin, nearer_twin], now=10) is None
    assert next_group([first, pair, far, twin, nearer_twin], now=5000) == [first, nearer_twin, far]


def test_the_queue_prefers_a_near_rating_and_reaches_further_with_time():
    first, far, near = seeker(1, 1500), seeker(2, 2100), seeker(3, 1650)
    assert next_group([far, near, first], now=10) == [first, near]
    assert next_group([first, far], now=3000) is None
    assert next_group([first, far], now=5000) == [first, far]


async def test_no_match_begins_after_leaving_the_queue(server):
    one, two = await server.pair()
    for _ in range(5):
        await one.must("queue", game="arcomage")
        await two.must("queue", game="arcomage")
        await two.must("leave_queue", game="arcomage")
        two.unread.clear()
        await server.application.queue.pairing.wait_idle()
        assert await two.rest() == []
