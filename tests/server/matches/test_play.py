"""Matches over real sockets."""

import asyncio

import pytest

from duelhall_protocol import commitment
from tests.support.wire import GAMES, Socket, concede, play_match, start_match

pytestmark = pytest.mark.on_nodes

ONE_SECOND_CLOCK = {"initial_ms": 1000, "increment_ms": 0}


@pytest.mark.parametrize("codec", ["json", "msgpack"])
@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_match(server, game, codec):
    seats = await play_match(*await server.pair(codec), game)
    for seat, states in enumerate(seats):
        assert [state["turn"] for state in states] == list(range(len(states)))
        assert sorted({state["seq"] for state in states}) == [state["seq"] for state in states]
        assert all(state["seat"] == seat for state in states)
        assert all(bool(state["legal"]) == (state["to_move"] == seat) for state in states[:-1])
        assert all(state["last"]["events"] for state in states[1:])
    first, last = seats[0][0], seats[0][-1]
    assert first["last"] is None and first["clocks"] == pytest.approx([600_000] * 2, abs=5000)
    assert last["legal"] == [] and last["result"] == seats[1][-1]["result"]
    stored = await server.get(f"/matches/{last['match']}")
    assert stored["moves"] == [state["last"]["move"] for state in seats[0][1:]]
    assert (stored["result"], stored["players"]) == (last["result"], last["players"])


async def test_seeds_differ_stay_secret_until_the_end_and_fit_their_commitments(server):
    players, seeds = await server.pair(), set()
    for game in GAMES:
        (*earlier, last), _ = await play_match(*players, game)
        assert last["seed"] not in str(earlier) and len(last["seed"]) == 64
        expected = commitment(last["seed"], last["match"], last["rules"], last["options"])
        assert expected == earlier[0]["commitment"]
        seeds.add(last["seed"])
    assert len(seeds) == len(GAMES)


async def test_many_matches_share_one_connection(server):
    one, two = await server.pair()
    games = [await start_match(one, two) for _ in range(5)]
    for (mover, _), (state, _) in games:
        await mover.move(state)
    assert len({m["match"] for m in await one.rest() if m["turn"] == 1}) == 5
    tab = await server.connect("two")
    assert [state["turn"] for state in await tab.rest()] == [1] * 5


async def test_a_spectator_gets_every_state_and_no_secret(server):
    sockets, states = await start_match(*await server.pair(), "arcomage")
    spectator = await server.connect()
    await spectator.must("watch", match=states[0]["match"])
    played, _ = await asyncio.gather(*map(Socket.play_out, sockets, states))
    watched = await spectator.rest()
    assert [state["seq"] for state in watched] == [state["seq"] for state in played]
    assert all((state["seat"], state["legal"]) == (None, []) for state in watched)
    assert "'hand'" not in str(watched) and "'deck'" not in str(watched)
    await spectator.must("watch", match=states[0]["match"])
    assert await spectator.rest() == watched[-1:]


async def test_unwatch_stops_the_states(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    spectator = await server.connect()
    await spectator.must("watch", match=state["match"])
    await spectator.must("unwatch", match=state["match"])
    await mover.move(state)
    assert [message["turn"] for message in await spectator.rest()] == [0]


async def test_a_retry_gets_ok_and_nothing_else_at_any_time(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    await mover.move(state)

    async def retry(socket):
        await socket.rest()
        await socket.move(state)
        assert await socket.rest() == []

    await retry(mover)
    await server.restart()
    await retry(mover := await server.connect(mover.name))
    await (await server.connect(other.name)).must("resign", match=state["match"])
    await retry(mover)
    assert (await server.get(f"/matches/{state['match']}"))["moves"] == state["legal"][:1]


async def test_the_same_move_from_two_tabs_at_once_is_made_once(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    tab = await server.connect(mover.name)
    await asyncio.gather(mover.move(state), tab.move(state))
    assert [message["turn"] for message in await other.rest()] == [1]


async def test_only_its_players_move_in_a_match_running_or_finished(server):
    players, outsider = await server.pair(), await server.connect("outsider")
    running = (await start_match(*players))[1][0]["match"]
    finished = await concede(*players)
    for match, code in [(running, "forbidden"), (finished, "forbidden"), ("none", "not_found")]:
        assert await outsider.refused("move", match=match, turn=0, move="1:a1") == code
        assert await outsider.refused("resign", match=match) == code


async def test_the_clock_runs_while_a_player_is_away_and_loses_the_match(server):
    (mover, other), (state, _) = await start_match(*await server.pair(), clock=ONE_SECOND_CLOCK)
    await mover.socket.close()
    last = await other.ending(state["match"])
    assert last["result"] == {"winner": 1, "reason": "timeout", "ranks": [2, 1]}
    assert (last["turn"], last["clocks"]) == (0, [0, 1000]) and last["seq"] > state["seq"]


async def test_absence_loses_an_untimed_match(start_server):
    server = await start_server(absence_ms=100)
    (mover, other), (state, _) = await start_match(*await server.pair(), clock=None)
    assert state["clocks"] is None
    await other.socket.close()
    assert (await mover.ending(state["match"]))["result"] == {
        "winner": 0,
        "reason": "timeout",
        "ranks": [1, 2],
    }


async def test_open_stacks_show_both_decks(server):
    _, states = await start_match(*await server.pair(), options={"stacks": "open"})
    assert states[0]["view"] == states[1]["view"] and all(states[0]["view"]["stacks"])


async def test_a_note_is_private_until_the_end_and_then_its_owner_s_to_publish(server):
    bots = [await server.bot("first"), await server.bot("second")]
    (mover, other), (state, _) = await start_match(*bots)
    path, owner = f"/matches/{state['match']}", f"{mover.name}-owner"
    notes = [{"turn": 0, "seat": 0, "text": "my plan"}]

    async def publish(choice):
        await server.http("PATCH", "/settings", {"publish_notes": choice}, by=owner)

    await publish(True)
    await mover.move(state, note="my plan")
    assert "my plan" not in str([await other.rest(), await server.get(path, by=other.name)])
    await other.must("resign", match=state["match"])
    assert (await server.get(path))["notes"] == notes
    await publish(False)
    assert (await server.get(path, by=other.name))["notes"] == []
    assert (await server.get(path, by=owner))["notes"] == notes
