"""Ladders and tournaments start no more matches than a shared machine has seats for."""

import pytest

from tests.support.wire import eventually, from_now

pytestmark = pytest.mark.on_nodes

NAMES = ["aaa", "bbb", "ccc", "ddd"]


async def share_a_machine(server):
    for name in NAMES:
        await server.bot_account(name)
    return {name: await server.connect(name, machine={"id": "m", "seats": 2}) for name in NAMES}


async def players_of_the_only_match(server, bots, periodic_task):
    """Wait for a match, check that no second one starts, end it, and return its players."""

    async def running():
        await periodic_task.run_now()
        await periodic_task.run_now()
        return list(server.application.scheduler.starter.directory.newest_first())

    (match,) = await eventually(running)
    await bots[match.names[0]].expect("state", match=match.id)
    await bots[match.names[0]].must("resign", match=match.id)
    await bots[match.names[0]].ending(match.id)
    await bots[match.names[0]].settle()
    return match.names


async def test_ladders_take_turns_at_the_seats(server):
    bots = await share_a_machine(server)
    for name, ladder in zip(NAMES, ["arcomage"] * 2 + ["checkers"] * 2, strict=True):
        await bots[name].must("join_ladder", ladder=ladder)
    pairing = server.application.scheduler.pairing
    played = [await players_of_the_only_match(server, bots, pairing) for _ in range(2)]
    assert sorted(played[0] + played[1]) == NAMES


async def test_a_tournament_waits_for_seats_and_nobody_forfeits(server):
    bots = await share_a_machine(server)
    cup = {"name": "cup", "game": "tic-tac-toe", "starts_at": from_now(3000), "games": 1}
    await server.admin("POST", "/tournaments", cup)
    for bot in bots.values():
        await bot.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    directing = server.application.director.directing
    played = [await players_of_the_only_match(server, bots, directing) for _ in range(6)]
    assert len(set(map(frozenset, played))) == 6
